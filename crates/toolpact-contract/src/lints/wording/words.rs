//! Names and descriptions as words that can be compared.

/// Words that tell a model nothing.
const FILLERS: &[&str] = &["a", "an", "the", "this", "tool", "function", "s"];

/// Words that only join the parts of a name: `user_id` is "the id of the user".
const JOINERS: &[&str] = &["of", "for", "to"];

/// Verbs that do not tell two tools apart. The first stands for its row.
const SYNONYMS: &[&[&str]] = &[
    &["get", "fetch", "retrieve", "obtain"],
    &["search", "find", "lookup"],
    &["delete", "remove"],
    &["update", "modify", "edit", "change"],
];

/// The words of a text or a name, in lower case and without plural or verb endings.
pub(super) fn of(text: &str) -> Vec<String> {
    let mut words = parts(text);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words.iter().map(|word| stem(word)).collect()
}

/// The words of a text or a name, in lower case.
pub(super) fn parts(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut follows_lower_case = false;
    for character in text.chars() {
        if follows_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    let words = spaced.split(|character: char| !character.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn stem(word: &str) -> String {
    let root = without_ending(word);
    let is_it = |synonym: &&str| without_ending(synonym) == root;
    let row = SYNONYMS.iter().find(|row| row.iter().any(is_it));
    row.map_or(root, |row| without_ending(row[0])).to_owned()
}

/// Both `query` and `queries` give `quer`.
fn without_ending(word: &str) -> &str {
    let root = word.trim_end_matches(['s', 'e', 'i', 'y']);
    if root.len() < 2 { word } else { root }
}

pub(super) fn only_repeats(description: &str, name: &str) -> bool {
    let mut said = of(description);
    let name = of(name);
    said.retain(|word| !JOINERS.contains(&word.as_str()));
    let has_substance = said.iter().any(|word| word.chars().count() > 1);
    has_substance && (said.iter().all(|word| name.contains(word)) || said.concat() == name.concat())
}

/// Whether the description is the name and no more. "The name of the company" is often all there
/// is to say of `company_name`, so arguments are held to this and not to [`only_repeats`].
pub(super) fn spells(description: &str, name: &str) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let name = letters(name);
    name.chars().count() > 1 && letters(description) == name
}
