//! The README's pictures are real output. `INSTA_UPDATE=always` draws them again.

use std::{env, fs};

use toolpact_contract::{Source, load};

use crate::{Project, checkout};

const CONTRACT: &str = "\
tools:
  - name: get_forecast
    description: Gives the weather forecast for a city.
    args:
      days:
        type: integer
        maximum: 7
        description: How far ahead.
";

fn assert_picture(name: &str, terminal_text: &str) {
    let path = checkout().join("docs/images").join(name);
    let svg = anstyle_svg::Term::new().render_svg(terminal_text);
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &svg).unwrap();
    }
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        svg,
        "{name} is out of date"
    );
}

#[test]
fn a_diagnostic() {
    let source = Source::new("tools.yaml", CONTRACT.replace("maximum", "maximun"));
    let diagnostic = load(&source).diagnostics[0].render(true);
    assert_picture("check.svg", &format!("$ toolpact check\n{diagnostic}"));
}

#[test]
fn a_diff_report() {
    let new = CONTRACT
        .replace("maximum: 7", "maximum: 5")
        .replace("a city", "one city");
    let command = "diff old.yaml tools.yaml";
    let report = Project::with("old.yaml", CONTRACT)
        .and("tools.yaml", new)
        .run(command)
        .exits(1)
        .out;
    assert_picture(
        "diff.svg",
        &format!("$ toolpact {command}\n{}", report.trim_end()),
    );
}
