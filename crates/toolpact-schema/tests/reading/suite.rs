//! The official JSON Schema Test Suite, from `$TOOLPACT_CORPUS/suite`.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use toolpact_schema::{Format, Json, Schema};

use crate::support::{is_tidied, json};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder:?}: {error}"));
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Whether `test` holds for a member at any depth.
fn has_member(value: &Json, test: &dyn Fn(&str, &Json) -> bool) -> bool {
    match value {
        Json::Array(items) => items.iter().any(|item| has_member(item, test)),
        Json::Object(members) => members
            .iter()
            .any(|(key, value)| test(key, value) || has_member(value, test)),
        _ => false,
    }
}

fn reason_to_skip(document: &Json) -> Option<&'static str> {
    let refusals = Schema::compile(document).err().unwrap_or_default();
    let is_refused_as = |words| refusals.iter().any(|error| error.message.contains(words));
    let has_nested_id = has_member(document, &|_, inner| inner.get("$id").is_some());
    if has_member(document, &|key, _| key.starts_with("unevaluated")) {
        Some("skipped: unevaluated keywords")
    } else if has_member(document, &|key, _| key.starts_with("$dynamic")) {
        Some("skipped: dynamic reference")
    } else if is_refused_as("nested `$id`")
        || (has_nested_id && is_refused_as("leaves this schema"))
    {
        Some("skipped: nested $id")
    } else if is_refused_as("leaves this schema") {
        Some("skipped: remote reference")
    } else {
        None
    }
}

/// The same schema to JSON Schema, and one without closed objects to the reader.
fn opened(schema: &Json) -> Json {
    match schema {
        Json::Array(items) => Json::array(items.iter().map(opened)),
        Json::Object(members) => {
            let open = ("additionalProperties", Json::Bool(true));
            let open = members.contains_key("properties").then_some(open);
            let written = members
                .iter()
                .map(|(key, value)| (key.as_str(), opened(value)));
            Json::object(open.into_iter().chain(written))
        }
        _ => schema.clone(),
    }
}

/// How the reader's verdict stands to the suite's; `None` when nothing explains a difference.
fn reading(document: &Json, data: &Json, valid: bool) -> Option<&'static str> {
    let read = |document| Schema::compile(document).unwrap().read_value(data, true);
    let is_wide = |number: f64| number.abs() >= 2f64.powi(53);
    match read(document) {
        outcome if outcome.is_ok() == valid => Some("read alike"),
        _ if read(&opened(document)).is_ok() == valid => Some("departs: closed object"),
        Err(error) if data.as_f64().is_some_and(is_wide) && error.to_string().contains("64") => {
            Some("departs: integer past 64 bits")
        }
        Ok(accepted) if accepted.arguments != *data && is_tidied(data, &accepted.arguments) => {
            let conforms = Schema::compile(document)
                .unwrap()
                .conforms(0, &accepted.arguments);
            let is_case = !accepted.repairs.is_empty();
            conforms.then_some(if is_case {
                "departs: enum case"
            } else {
                "departs: null as absent"
            })
        }
        _ => None,
    }
}

#[test]
#[ignore = "needs the corpus: set TOOLPACT_CORPUS to its folder"]
fn suite() {
    let corpus = std::env::var_os("TOOLPACT_CORPUS").expect("TOOLPACT_CORPUS names the corpus");
    let mut counts = BTreeMap::<_, usize>::new();
    let mut failures = Vec::new();
    for file in files(&Path::new(&corpus).join("suite")) {
        let groups = json(&fs::read_to_string(&file).unwrap());
        for group in groups.as_array().unwrap() {
            let document = group.get("schema").unwrap();
            let cases = group.get("tests").unwrap();
            let skip = reason_to_skip(document);
            let format = document
                .get("format")
                .and_then(Json::as_str)
                .and_then(Format::named);
            for case in cases.as_array().unwrap() {
                let data = case.get("data").unwrap();
                let valid = case.get("valid").and_then(Json::as_bool).unwrap();
                // Outside the optional folder, the suite takes formats for annotations.
                let annotates = file.ends_with("suite/format.json")
                    && format.is_some()
                    && data.as_str().is_some();
                let verdict = skip
                    .or(annotates.then_some("skipped: format as annotation"))
                    .or_else(|| {
                        let is_duration = format == Some(Format::Duration) && !valid;
                        let is_taken = || Schema::compile(document).unwrap().conforms(0, data);
                        (is_duration && is_taken()).then_some("departs: ISO 8601 duration")
                    })
                    .or_else(|| {
                        let schema = Schema::compile(document).ok()?;
                        (schema.conforms(0, data) == valid)
                            .then(|| reading(document, data, valid))?
                    });
                match verdict {
                    Some(verdict) => *counts.entry(verdict).or_default() += 1,
                    None => failures.push(format!("{file:?}: {document} {case}")),
                }
            }
        }
    }
    println!("{counts:#?}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert_eq!(
        Vec::from_iter(counts),
        [
            ("departs: ISO 8601 duration", 4),
            ("departs: closed object", 5),
            ("departs: integer past 64 bits", 4),
            ("read alike", 1516),
            ("skipped: format as annotation", 10),
            ("skipped: nested $id", 30),
            ("skipped: remote reference", 4),
            ("skipped: unevaluated keywords", 203)
        ]
    );
}
