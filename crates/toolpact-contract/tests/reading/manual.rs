//! The contract reference tells the truth.

use toolpact_contract::{codes, keywords::KEYWORDS};

const MANUAL: &str = include_str!("../../../../docs/contract.md");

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
    let keywords = KEYWORDS.iter().map(|keyword| &keyword.name);
    for name in keywords.chain(codes::ERRORS).chain(codes::LINTS) {
        assert!(
            MANUAL.contains(&format!("`{name}`")),
            "docs/contract.md lacks `{name}`"
        );
    }
}
