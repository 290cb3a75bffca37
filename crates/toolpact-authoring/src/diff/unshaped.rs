//! Compares what belongs to no shape, such as all that stands under `then` or `patternProperties`. A model
//! still reads its texts, and its safeguards still hold.

use std::collections::{BTreeSet, HashMap};

use toolpact_contract::{Document, subschemas::walk};
use toolpact_schema::{Json, TYPES_KEY, shortened};

use super::{annotations, change::code, finding::Finding, lost_safeguard::lost_safeguard};

const TEXT_KEYS: [&str; 2] = ["description", "title"];

/// What the `known` findings of the shapes have missed.
pub(super) fn findings(old: &Document, new: &Document, known: &[&Finding]) -> Vec<Finding> {
    let mut found = reworded_in_place(&old.shown, &new.shown, known);
    if known.is_empty() && found.is_empty() {
        found.extend(other_texts(old, new));
    }
    if !known.iter().any(|finding| finding.weakens_safeguard) {
        found.extend(lost_safeguard(&old.compiled, &new.compiled));
    }
    found
}

/// The texts of the schemas that differ in nothing else.
fn reworded_in_place(old: &Json, new: &Json, known: &[&Finding]) -> Vec<Finding> {
    let without_texts = |schema: &Json| {
        let mut keywords = schema.as_object().cloned().unwrap_or_default();
        keywords.retain(|key, _| !TEXT_KEYS.contains(&key.as_str()));
        keywords
    };
    let mut found: Vec<Finding> = Vec::new();
    let mut news = HashMap::new();
    walk(new, "", &mut |pointer, schema| {
        news.insert(pointer.to_owned(), schema);
    });
    walk(old, "", &mut |pointer, before| {
        let Some(after) = news.get(pointer) else {
            return;
        };
        for key in TEXT_KEYS {
            let texts = [before.str_at(key), after.str_at(key)];
            let what = format!("a {key} inside the schema");
            if let Some(finding) = annotations::wording(&what, texts[0], texts[1])
                && without_texts(before) == without_texts(after)
                && !known
                    .iter()
                    .copied()
                    .chain(&found)
                    .any(|other| tells_of(other, texts))
            {
                found.push(finding);
            }
        }
    });
    found
}

/// Whether `finding` shows the change from one of these texts to the other.
fn tells_of(finding: &Finding, texts: [Option<&str>; 2]) -> bool {
    let [old, new] = texts.map(Option::unwrap_or_default);
    match &finding.wording {
        Some((before, after)) => old.contains(before) && new.contains(after),
        None => texts.iter().flatten().all(|text| {
            let quoted = Json::from(*text);
            [code(shortened(&quoted)), code(quoted)]
                .iter()
                .any(|shown| finding.message.contains(shown))
        }),
    }
}

/// The texts that only one side has anywhere.
fn other_texts(old: &Document, new: &Document) -> Option<Finding> {
    let only = |own: &Document, other: &Document| {
        // A type's description that a field replaces is not shown, but it has not changed.
        let mut others = descriptions(&other.shown);
        for (_, schema) in other.linked.members_at(TYPES_KEY) {
            others.extend(descriptions(schema));
        }
        let lists = || others.iter().filter(|one| one.contains("\n- "));
        let mut texts = Vec::from_iter(descriptions(&own.shown).difference(&others).copied());
        texts.retain(|text| !lists().any(|list| list.contains(text)));
        texts.join("\n")
    };
    let what = "a description inside the schema";
    annotations::wording(what, Some(&only(old, new)), Some(&only(new, old)))
}

fn descriptions(schema: &Json) -> BTreeSet<&str> {
    let mut texts = BTreeSet::new();
    walk(schema, "", &mut |_, schema| {
        texts.extend(schema.str_at("description").map(str::trim));
    });
    texts
}
