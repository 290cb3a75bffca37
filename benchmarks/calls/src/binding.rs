//! Binding variables and declaring 100 tools, beside copying and parsing their declarations.

use std::{hint::black_box, time::Duration};

use serde_json::{Value, from_str};
use toolpact::{Provider, Registry};

use crate::timing::{Batch, race, ratio, repeat, shown};

mod tools {
    toolpact::include_tools!("hundred");
}

struct NoHandler;

impl tools::Handler for NoHandler {
    type Context = ();
}

pub fn print_table(is_timed: bool) {
    let registry = Registry::new()
        .with(tools::Tools(NoHandler))
        .expect("its names are distinct");
    let declare = || {
        let projects = ["WEB", "API", "OPS"].map(String::from).into();
        let bound = registry.bind(tools::Variables {
            today: "2027-03-01".into(),
            projects,
        });
        bound
            .and_then(|bound| bound.declarations(Provider::OpenAi))
            .expect("the values are small")
    };
    let text = declare().to_string();
    assert_eq!(text.matches(r#""enum":["WEB","API","OPS"]"#).count(), 100);
    if is_timed {
        let mut batches: [Batch<'_>; 2] = [
            Box::new(|calls| repeat(calls, || from_str::<Value>(&black_box(text.clone())).ok())),
            Box::new(|calls| repeat(calls, declare)),
        ];
        let times = race(&mut batches, 201, Duration::from_millis(3));
        println!("\n| Work | Copy and parse | Bind and declare |\n|---|--:|--:|");
        println!(
            "| 100 tools, 10 with variables | {} | {:.2}x |",
            shown(&times[0]),
            ratio(&times[1], &times[0])
        );
    }
}
