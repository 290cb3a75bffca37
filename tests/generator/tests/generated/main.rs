//! Calls the code that `build.rs` generated, and drives the generator itself.

mod diagnostics;
mod faults;
mod mocks;
mod names;
mod prose;
mod random;
#[expect(dead_code, reason = "only build.rs takes the calls")]
#[path = "../../random/contracts.rs"]
mod random_contracts;
#[path = "../../../../crates/toolpact/tests/reading/random_schemas.rs"]
mod random_schemas;
#[allow(dead_code)]
#[path = "../../../../crates/toolpact/tests/reading/random_values.rs"]
mod random_values;
mod shapes;
mod support;
mod user_crate;
