use std::{env, fs, path::Path};

fn main() {
    toolpact_build::compile("tools.yaml");
    toolpact_build::compile("kinds.yaml");

    let path = Path::new(&env::var("OUT_DIR").expect("Cargo sets it")).join("hundred.yaml");
    // A newer file would make Cargo run this script again.
    if fs::read_to_string(&path).ok() != Some(hundred_tools()) {
        fs::write(&path, hundred_tools()).expect("the folder can be written");
    }
    toolpact_build::compile(path);
}

/// Every tenth tool has variables.
fn hundred_tools() -> String {
    let tools = (0..100).map(|number| {
        let (date, values) = match number % 10 {
            0 => (" Today is {{today}}.", "enum_from: projects"),
            _ => ("", "enum: [WEB, API, OPS]"),
        };
        format!(
            "
  - name: tool_{number}
    description: Finds the issues of kind {number}.{date}
    declaration_only: true
    args:
      query: {{type: string, minLength: 1, description: Words from the title.}}
      project: {{{values}, description: Where to look.}}
      limit: {{type: integer, minimum: 1, maximum: 50, default: 10, description: Most issues to return.}}"
        )
    });
    let settings = "lints: {similar-descriptions: allow}\nvariables: {today: {example: Monday}, projects: {example: [WEB]}}";
    format!("{settings}\ntools:{}\n", String::from_iter(tools))
}
