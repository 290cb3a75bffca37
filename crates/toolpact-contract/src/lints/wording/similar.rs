//! Finds tools that are described almost alike, in time linear in the length of the descriptions.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_schema::shortened;

use super::words;
use crate::{codes::Lint, diagnostic::Diagnostic, model::Tool};

/// The share of all their words that two descriptions must have in common.
const ALIKE_PERCENT: usize = 80;

/// A tool is compared with at most this many earlier ones: those that share its rarest words.
const MAX_COMPARISONS: usize = 32;

/// Longer names are told apart by their first words.
const MAX_NAME_WORDS: usize = 32;

/// A tool with its name and its description split into words.
struct Described<'a> {
    tool: &'a Tool,
    name: Vec<String>,
    text: &'a [String],
    vocabulary: BTreeSet<&'a str>,
}

pub(super) fn tools(tools: &[Tool]) -> Vec<Diagnostic> {
    compare_tools(tools, are_alike)
}

/// Calls `are_alike` for the pairs that are worth comparing.
fn compare_tools(
    tools: &[Tool],
    mut are_alike: impl FnMut(&Described<'_>, &Described<'_>) -> bool,
) -> Vec<Diagnostic> {
    let texts = Vec::from_iter(tools.iter().map(|tool| words::of(&tool.description)));
    let mut described = Vec::new();
    for (tool, text) in tools.iter().zip(&texts) {
        if text.iter().any(|word| word.chars().count() > 1) {
            let mut name = words::of(&tool.name);
            name.truncate(MAX_NAME_WORDS);
            described.push(Described {
                tool,
                name,
                text,
                vocabulary: text.iter().map(String::as_str).collect(),
            });
        }
    }

    let mut found = Vec::new();
    let mut copies = HashMap::new();
    let mut users = HashMap::<&str, Vec<usize>>::new();
    for (at, later) in described.iter().enumerate() {
        let mut words = Vec::from_iter(later.vocabulary.iter().copied());
        words.sort_by_cached_key(|word| (users.get(word).map_or(0, Vec::len), *word));
        // A description that is alike cannot lack all of this many words.
        let rarest = &words[..=words.len() * (100 - ALIKE_PERCENT) / 100];
        let candidates = rarest.iter().filter_map(|word| users.get(word)).flatten();
        let copy = Some(*copies.entry(later.text).or_insert(at)).filter(|first| *first != at);
        let mut candidates = candidates.take(MAX_COMPARISONS).copied();
        let twin =
            copy.or_else(|| candidates.find(|earlier| are_alike(&described[*earlier], later)));
        found.extend(twin.map(|earlier| diagnostic(described[earlier].tool, later.tool)));
        for word in words {
            users.entry(word).or_default().push(at);
        }
    }
    found
}

fn are_alike(earlier: &Described<'_>, later: &Described<'_>) -> bool {
    let common = earlier.vocabulary.intersection(&later.vocabulary).count();
    let all = earlier.vocabulary.len() + later.vocabulary.len() - common;
    if common * 100 < all * ALIKE_PERCENT {
        return false;
    }
    let names: Vec<_> = earlier.name.iter().chain(&later.name).collect();
    !points_to(earlier, later)
        && !points_to(later, earlier)
        && mentions(earlier.text, &names) == mentions(later.text, &names)
}

/// A description that names the other tool has said how to choose. A one-word name may be chance.
fn points_to(one: &Described<'_>, other: &Described<'_>) -> bool {
    other.name.len() > 1 && one.tool.description.contains(&other.tool.name)
}

/// The words of `text` that spell a word of the names, in the order of their first use.
///
/// Descriptions that differ in these differ where it counts: `list_threads` and `list_messages`
/// may share all their other words, and `miles_to_km` and `km_to_miles` all of them.
fn mentions<'a>(text: &'a [String], names: &[&String]) -> Vec<&'a str> {
    let spells =
        |word: &str, name: &str| word == name || (name.len() > 2 && word.starts_with(name));
    let mut seen = HashSet::new();
    let words = text.iter().map(String::as_str);
    words
        .filter(|word| names.iter().any(|name| spells(word, name)) && seen.insert(*word))
        .collect()
}

fn diagnostic(earlier: &Tool, later: &Tool) -> Diagnostic {
    let message = format!(
        "`{}` is described almost like `{}`",
        shortened(&later.name),
        shortened(&earlier.name)
    );
    Lint::SimilarDescriptions
        .at(later.description_span.clone(), message)
        .also(earlier.description_span.clone(), "the other description")
        .help("say in each when to use it and not the other, or merge the two tools")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Source, load};

    #[test]
    fn comparisons_grow_with_the_number_of_tools_and_not_with_its_square() {
        const TOOLS: usize = 400;
        let mut text = "providers: []\ntools:\n".to_owned();
        for index in 0..TOOLS {
            let verb = index % 20;
            let noun = index / 20;
            let description = format!(
                "Does v{verb}x to one n{noun}x of the signed-in customer, and gives its new state."
            );
            text += &format!("- name: v{verb}x_n{noun}x\n  description: {description}\n");
        }
        let contract = load(&Source::new("tools.yaml", text)).contract.unwrap();
        let mut comparisons = 0;
        compare_tools(&contract.tools, |_, _| {
            comparisons += 1;
            false
        });
        assert!((TOOLS..=32 * TOOLS).contains(&comparisons), "{comparisons}");
    }
}
