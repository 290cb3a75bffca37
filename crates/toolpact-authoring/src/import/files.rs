//! Splits a contract into a main file, its types, and a file for each group of tools.

use std::collections::HashMap;

use indexmap::IndexMap;
use toolpact_schema::{Json, Map, start_of};

use super::{
    entries::{Entries, name_of},
    names::{joined_words, words},
    yaml::to_yaml,
};

/// Words of a name or a path that do not say what a tool is about.
const GENERAL_WORDS: &str = "add all api by create delete for from get in list of read remove search set to update v1 v2 v3 write";

/// Windows has no files of these names, with or without a digit after them.
const DEVICE_NAMES: [&str; 6] = ["aux", "com", "con", "lpt", "nul", "prn"];

pub(super) fn split(settings: &Map, entries: &Entries) -> Vec<(String, String)> {
    let file = |key: &str, value: Json| to_yaml(&Map::from_iter([(key.to_owned(), value)]));
    let mut files = Vec::new();
    if !entries.types.is_empty() {
        let text = file("types", entries.types_by_name().into());
        files.push(("types.yaml".to_owned(), text));
    }
    for (group, tools) in groups(&entries.tools) {
        files.push((format!("tools/{group}.yaml"), file("tools", tools.into())));
    }
    let mut main = settings.clone();
    let paths = files.iter().map(|(path, _)| path.as_str());
    main.insert("include".into(), Json::array(paths));
    files.push(("tools.yaml".to_owned(), to_yaml(&main)));
    files
}

/// A tool's group is its first tag, or else the first subject that it shares with another tool.
fn groups(tools: &[Json]) -> IndexMap<String, Vec<Json>> {
    let mut counts = HashMap::<_, usize>::new();
    for subject in tools.iter().flat_map(subjects) {
        *counts.entry(subject).or_default() += 1;
    }
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for tool in tools {
        let tag = tool.pointer("/tags/0").and_then(Json::as_str);
        let subjects = subjects(tool);
        let shared = subjects.iter().find(|subject| counts[*subject] > 1);
        let group = file_stem(tag.or(shared.map(String::as_str)).unwrap_or_default());
        groups.entry(group).or_default().push(tool.clone());
    }
    groups
}

/// The telling words of a tool's path, or else of its name.
fn subjects(tool: &Json) -> Vec<String> {
    let text = tool.str_at("x-path").unwrap_or(name_of(tool));
    let lower_case = heck::AsSnakeCase(text).to_string();
    let telling = words(&lower_case).filter(|word| {
        word.parse::<u32>().is_err() && !GENERAL_WORDS.split(' ').any(|general| general == *word)
    });
    telling.map(str::to_owned).collect()
}

fn file_stem(group: &str) -> String {
    let stem = joined_words(&group.to_lowercase(), char::is_alphanumeric);
    match start_of(&stem, 60) {
        "" => "other".to_owned(),
        stem if DEVICE_NAMES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit())) => {
            format!("{stem}_tools")
        }
        stem => stem.to_owned(),
    }
}
