//! The contract reference tells the truth.

use toolpact_contract::EDITOR_SCHEMA;
use toolpact_schema::{Format, Json, Keyword, Schema};

const MANUAL: &str = concat!(
    include_str!("../../../../docs/contract.md"),
    include_str!("../../../../docs/diagnostics.md")
);

pub fn contracts() -> Vec<String> {
    let blocks = MANUAL.split("```yaml").skip(1);
    blocks
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect()
}

#[test]
fn every_example_is_a_clean_contract() {
    let tools: usize = contracts()
        .iter()
        .map(|text| crate::clean(text).tools.len())
        .sum();
    assert!(tools >= 5);
}

#[test]
fn every_keyword_and_code_is_listed() {
    let keywords = Keyword::ALL.iter().map(|keyword| keyword.name());
    for name in keywords.chain(crate::all_codes()) {
        assert!(
            MANUAL.contains(&format!("`{name}`")),
            "the manual lacks `{name}`"
        );
    }
}

#[test]
fn the_editors_schema_takes_every_example() {
    let validator = jsonschema::draft7::new(&serde_json::from_str(EDITOR_SCHEMA).unwrap()).unwrap();
    let root = include_str!("../../../../tools.yaml").to_owned();
    for text in contracts().into_iter().chain([root]) {
        let mut contract: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
        contract.apply_merge().unwrap();
        let contract = serde_json::to_value(contract).unwrap();
        assert!(validator.is_valid(&contract), "{text}");
    }
}

#[test]
fn the_table_of_formats_is_what_is_enforced() {
    let passes = |schema: Json, value: Json| {
        Schema::compile(&schema)
            .unwrap()
            .check_at("", &value)
            .is_ok()
    };
    let section = MANUAL.split("### Formats").nth(1).unwrap();
    let section = section.split("\n#").next().unwrap();
    let mut listed = Vec::new();
    for row in section.lines().filter(|line| line.starts_with("| `")) {
        let ticked = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>();
        let cells: Vec<_> = row.split('|').map(ticked).collect();
        let name = cells[1][0];
        for (texts, is_taken) in [(&cells[2], true), (&cells[3], false)] {
            for &text in texts {
                let schema = Json::object([("format", name.into())]);
                assert_eq!(passes(schema, text.into()), is_taken, "{name}: {text}");
            }
        }
        listed.push(name);
    }
    assert_eq!(listed, Vec::from_iter(Format::all().map(Format::name)));
    let int32 = Json::object([("format", "int32".into())]);
    assert!(!passes(int32, Json::Integer(1 << 40)));
}
