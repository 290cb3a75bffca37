//! Short ways to read a call and to generate from text.

use toolpact::ArgumentError;
use toolpact_build::__private::generate;
use toolpact_contract::{Contract, Source, load};

/// The arguments of a call that must be valid.
macro_rules! parsed {
    ($call:ident::$variant:ident, $tool:literal, $arguments:expr) => {
        match $call::parse($tool, $arguments).unwrap() {
            $call::$variant(arguments) => arguments,
            #[allow(unreachable_patterns)]
            other => panic!("{other:?}"),
        }
    };
}
pub(crate) use parsed;

/// The value serializes as this text, key order included.
macro_rules! assert_json {
    ($value:expr, $text:expr) => {
        assert_eq!(serde_json::to_string(&$value).unwrap(), $text)
    };
}
pub(crate) use assert_json;

/// Where a call that must be refused is at fault.
pub fn faults<T: std::fmt::Debug>(parsed: Result<T, ArgumentError>) -> Vec<String> {
    let error = parsed.unwrap_err();
    error
        .faults()
        .iter()
        .map(|fault| fault.path().to_owned())
        .collect()
}

pub fn contract(text: &str) -> Contract {
    let checked = load(&Source::new("tools.yaml", text));
    checked
        .contract
        .unwrap_or_else(|| panic!("{:?}", checked.diagnostics))
}

/// The generated file of this name.
pub fn generated(text: &str, name: &str) -> String {
    let mut files = generate(&contract(text), "tools").unwrap().into_iter();
    files.find(|(file, _)| file == name).unwrap().1
}

/// The items that `include_tools!` would include.
pub fn rust(text: &str) -> String {
    generated(text, "tools.items.rs")
}
