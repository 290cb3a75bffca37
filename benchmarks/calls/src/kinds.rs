//! Own types, a tagged union and a repair, each beside `from_str` of the clean call.

use std::{hint::black_box, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{from_str, to_value};
use url::Url;

use crate::timing::{Batch, race, ratio, repeat, shown};

mod tools {
    toolpact::include_tools!("kinds");
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    Low,
    Normal,
    High,
}

#[derive(Deserialize, Serialize)]
pub struct Money {
    cents: u32,
    currency: String,
}

#[derive(Deserialize, Serialize)]
struct LogTime {
    minutes: u32,
    priority: Priority,
    link: Url,
    cost: Money,
}

#[derive(Deserialize, Serialize)]
struct Pay {
    cost: Money,
}

#[derive(Deserialize, Serialize)]
struct SetPriority {
    id: u64,
    priority: Priority,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Deliver {
    Home { street: String, city: String },
    Locker { locker_number: i64 },
}

#[derive(Deserialize, Serialize)]
struct Search {
    query: String,
    status: Status,
    limit: i64,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Shipped,
}

pub fn print_table(is_timed: bool) {
    let cost = r#"{"cost": {"cents": 12000, "currency": "EUR"}}"#;
    let own = r#"{"minutes": 90, "priority": "high", "link": "https://example.com/issues/4211", "cost": {"cents": 12000, "currency": "EUR"}}"#;
    let small = r#"{"id": 4211, "priority": "high"}"#;
    let union = r#"{"kind": "home", "street": "Bergstraße 12", "city": "München"}"#;
    let clean = r#"{"query": "red shoes", "status": "open", "limit": 5}"#;
    let slip = clean.replace('5', "\"5\"");
    let rows = [
        (
            "Four own types, with a URL and a struct",
            batches::<LogTime>("log_time", own, own),
        ),
        ("One own struct", batches::<Pay>("pay", cost, cost)),
        (
            "Two own types, a number and an enum",
            batches::<SetPriority>("set_priority", small, small),
        ),
        (
            "A tagged union",
            batches::<Deliver>("deliver", union, union),
        ),
        ("One repair", batches::<Search>("search", clean, &slip)),
    ];
    if is_timed {
        println!("\n| Arguments | `from_str` | `Call::parse` |\n|---|--:|--:|");
        for (name, mut batches) in rows {
            let times = race(&mut batches, 501, Duration::from_micros(300));
            println!(
                "| {name} | {} | {:.2}x |",
                shown(&times[0]),
                ratio(&times[1], &times[0])
            );
        }
    }
}

/// `from_str` of the `clean` text and toolpact's reading of the `sent` one, which must agree.
fn batches<'a, T: DeserializeOwned + Serialize>(
    tool: &'a str,
    clean: &'a str,
    sent: &'a str,
) -> [Batch<'a>; 2] {
    let expected = from_str::<T>(clean)
        .and_then(to_value)
        .expect("the sample is valid");
    let call = tools::Call::parse(tool, sent).expect("the sample is valid");
    assert_eq!(
        to_value(call).expect("a call serializes")["arguments"],
        expected
    );
    [
        Box::new(move |calls| repeat(calls, || from_str::<T>(black_box(clean)).ok())),
        Box::new(move |calls| {
            repeat(calls, || {
                tools::Call::parse(black_box(tool), black_box(sent)).ok()
            })
        }),
    ]
}
