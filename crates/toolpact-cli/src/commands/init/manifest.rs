//! Adds to Cargo.toml what it lacks.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::{
    origin::{Origin, OriginFlags},
    package::Package,
    plan::{self, Plan},
};
use crate::exit::Failure;

/// Each crate, after the table that it belongs in.
const NEEDED: &[(&str, &str)] = &[
    ("dependencies", "toolpact"),
    ("build-dependencies", "toolpact-build"),
    ("dev-dependencies", "insta"),
];

/// `test` is the name of a test file that is being added.
pub fn edit(
    package: &Package,
    flags: &OriginFlags,
    test: Option<&str>,
    plan: &mut Plan,
) -> Result<(), Failure> {
    let mut manifest = package.manifest.clone();
    let mut origin = None;
    for &(table, name) in NEEDED {
        let table = spelt_as_in(&manifest, table);
        let has = |table: &str| manifest.get(table).and_then(|all| all.get(name)).is_some();
        if has(&table) || (name == "insta" && has("dependencies")) {
            continue;
        }
        let requirement = if package.shared(name).is_some() {
            InlineTable::from_iter([("workspace", true)]).into()
        } else if name == "insta" {
            Value::from("1")
        } else {
            let origin: &Origin = match &origin {
                Some(origin) => origin,
                None => origin.insert(Origin::choose(flags, package, plan)?),
            };
            origin.requirement(name)
        };
        let table = manifest.entry(&table).or_insert_with(toml_edit::table);
        table[name] = requirement.into();
    }
    if let Some(name) = test.filter(|_| package.manifest_says_false("autotests")) {
        let tests = manifest.entry("test");
        match tests.or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tests) => tests.push(Table::from_iter([("name", name)])),
            Item::Value(Value::Array(tests)) => {
                tests.push(InlineTable::from_iter([("name", name)]))
            }
            _ => unreachable!("Cargo has read the manifest"),
        }
    }

    let text = manifest.to_string();
    if text != package.manifest.to_string() {
        let path = package.folder.join("Cargo.toml");
        let old = plan::read(&path)?;
        plan.edit(&path, &old, plan::with_endings_of(&old, &text));
    }
    Ok(())
}

/// Edition 2021 takes `dev_dependencies` too, and ignores it beside the other spelling.
fn spelt_as_in(manifest: &DocumentMut, table: &str) -> String {
    let old = table.replace('-', "_");
    let has_only_old = manifest.contains_key(&old) && !manifest.contains_key(table);
    if has_only_old { old } else { table.to_owned() }
}
