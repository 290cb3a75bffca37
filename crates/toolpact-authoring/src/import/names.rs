//! Gives distinct names to tools, types and keys.

use std::collections::{HashMap, HashSet};

use toolpact_contract::MAX_NAME_LENGTH;
use toolpact_schema::{JSON_TYPES, Map, start_of};

/// What the generated module defines besides the contract's types.
const GENERATED_NAMES: [&str; 5] = ["Call", "Handler", "Tools", "Variables", "errors"];

/// `key`, or else the first of `key_2`, `key_3` and so on that `members` lacks.
pub(super) fn free_key(members: &Map, key: &str) -> String {
    let mut candidate = key.to_owned();
    let mut number = 1;
    while members.contains_key(&candidate) {
        number += 1;
        candidate = format!("{key}_{number}");
    }
    candidate
}

/// Whether the name of a tool, an argument or a type can have this character.
pub(super) fn is_legal(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-.".contains(character)
}

/// The names that are in use.
#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    /// The last number that each wanted name got, so that many repeats take linear time.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub(super) fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is free and short enough for every provider.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let number = self.numbers.entry(name.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *number += 1;
            let ending = format!("_{number}");
            name = start_of(wanted, MAX_NAME_LENGTH - ending.len()).to_owned() + &ending;
        }
        name
    }
}

/// The names of types, which must also differ in Rust.
pub(super) struct TypeNames {
    reserved: HashSet<String>,
    claimed: Names,
}

/// What is left of a name when spellings that are the same in Rust are made equal.
pub(super) fn letters(name: &str) -> String {
    String::from_iter(words(name)).to_lowercase()
}

impl TypeNames {
    pub(super) fn beside<'a>(tools: impl IntoIterator<Item = &'a str>) -> Self {
        let built_in = JSON_TYPES.iter().chain(&GENERATED_NAMES);
        let mut reserved = HashSet::from_iter(built_in.map(|name| letters(name)));
        for tool in tools {
            reserved.extend([letters(tool) + "args", letters(tool) + "result"]);
        }
        let claimed = Names::default();
        Self { reserved, claimed }
    }

    /// A legal name that is as near to `wanted` as it can be.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let mut stem = wanted.replace(|c| !is_legal(c), "_");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert_str(0, "Type");
        }
        if self.reserved.contains(&letters(&stem)) {
            stem += "Type";
        }
        let mut name = stem.clone();
        let number = self.claimed.numbers.entry(letters(&stem)).or_insert(1);
        while !self.claimed.taken.insert(letters(&name)) {
            *number += 1;
            name = format!("{stem}{number}");
        }
        name
    }
}

/// The runs of ASCII letters and digits in `text`.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// The runs of characters that `is_kept`, with `_` between them.
pub(super) fn joined_words(text: &str, is_kept: fn(char) -> bool) -> String {
    let words = text.split(|c| !is_kept(c)).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}

/// `per_page` and `perPage` give `PerPage`.
pub(super) fn pascal_case(name: &str) -> String {
    words(name)
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect()
}
