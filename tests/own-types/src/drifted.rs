//! Types that would drop or round an argument.

use serde::Deserialize;

pub mod tools {
    toolpact::include_tools!("drifted");
}

#[derive(Debug, Deserialize)]
pub struct Purge {
    pub table: String,
    pub note: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Destination {
    Home { street: String, floor: Option<i64> },
    Store,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Colour {
    Shaded { name: String, shade: i64 },
    Plain { name: String },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Step {
    Archive {
        dry_run: Option<bool>,
        share: Option<f32>,
    },
    Delete {},
}

#[derive(Debug, Deserialize)]
pub struct Bill {
    pub amount: rust_decimal::Decimal,
}
