//! Ranks tools for a query with BM25F, which needs no model and no network.

mod terms;

use std::collections::HashMap;

use indexmap::IndexSet;

use toolpact_schema::{
    Json,
    subschemas::{field_names_and_values, walk_linked},
};

use self::terms::terms;

/// How much a term counts in a tool's name, in its description, in its arguments, and in the other
/// words that its editor gave it.
const FIELD_WEIGHTS: [f64; 4] = [3.0, 1.0, 0.25, 1.0];
/// BM25's `k1`: how slowly repeats of a term stop adding to the score.
const SATURATION: f64 = 2.0;
/// BM25's `b`: how much a long text dilutes its terms.
const LENGTH_PENALTY: f64 = 0.75;

/// What a tool can be found by.
#[derive(Default)]
#[allow(missing_docs)]
pub struct Searchable<'a> {
    pub name: &'a str,
    pub title: Option<&'a str>,
    pub description: &'a str,
    pub tags: &'a [String],
    /// Those of its examples.
    pub prompts: Vec<&'a str>,
    /// The schema of its arguments.
    pub arguments: Json,
}

impl Searchable<'_> {
    /// The terms for each of [`FIELD_WEIGHTS`].
    fn fields(&self) -> [Vec<String>; 4] {
        let tags = self.tags.iter().map(String::as_str);
        let others = tags.chain(self.prompts.iter().copied());
        let others = self.title.into_iter().chain(others);
        [
            terms(self.name),
            terms(self.description),
            argument_terms(&self.arguments),
            others.flat_map(terms).collect(),
        ]
    }
}

/// An inverted index of tools, which it knows by their position.
#[derive(Clone, Debug)]
pub struct SearchIndex {
    /// For each term, the tools that have it and what it adds to their scores.
    postings: HashMap<String, Vec<(usize, f64)>>,
    names: Vec<String>,
}

impl SearchIndex {
    /// Indexes the tools.
    pub fn new<'a>(tools: impl IntoIterator<Item = Searchable<'a>>) -> Self {
        let tools = tools
            .into_iter()
            .map(|tool| (tool.name.to_owned(), tool.fields()));
        let (names, tools): (Vec<_>, Vec<_>) = tools.unzip();
        let count = tools.len() as f64;
        // Among the tools that have the field, so that a field which few have is not taken for long.
        let average_lengths: [f64; 4] = std::array::from_fn(|field| {
            let lengths = tools.iter().map(|fields| fields[field].len());
            lengths.clone().sum::<usize>() as f64
                / lengths.filter(|length| *length > 0).count() as f64
        });

        let mut postings: HashMap<String, Vec<(usize, f64)>> = HashMap::new();
        for (tool, fields) in tools.into_iter().enumerate() {
            for (field, terms) in fields.into_iter().enumerate() {
                let relative_length = terms.len() as f64 / average_lengths[field];
                let weight = FIELD_WEIGHTS[field]
                    / (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length);
                for term in terms {
                    let tools = postings.entry(term).or_default();
                    match tools.last_mut() {
                        Some((last, frequency)) if *last == tool => *frequency += weight,
                        _ => tools.push((tool, weight)),
                    }
                }
            }
        }
        for tools in postings.values_mut() {
            let rarity =
                (1.0 + (count - tools.len() as f64 + 0.5) / (tools.len() as f64 + 0.5)).ln();
            for (_, frequency) in tools {
                *frequency = rarity * *frequency / (*frequency + SATURATION);
            }
        }
        Self { postings, names }
    }

    /// The position and the score of each tool that shares a term with `query`, the best first.
    /// A tool whose name is the query beats all others.
    pub fn search(&self, query: &str) -> Vec<(usize, f64)> {
        let mut scores = vec![0.0; self.names.len()];
        let distinct: IndexSet<_> = terms(query).into_iter().collect();
        for term in &distinct {
            for (tool, score) in self.postings.get(term).into_iter().flatten() {
                scores[*tool] += score;
            }
        }
        let name = query.trim_matches(|c: char| c.is_whitespace() || "`'\"".contains(c));
        let exact = self.names.iter().position(|known| known == name);
        let is_alike = |known: &String| known.eq_ignore_ascii_case(name);
        if let Some(tool) = exact.or_else(|| self.names.iter().position(is_alike)) {
            scores[tool] = scores.iter().copied().fold(0.0, f64::max) + 1.0;
        }
        let mut ranked: Vec<_> = scores.into_iter().enumerate().collect();
        ranked.retain(|(_, score)| *score > 0.0);
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
        ranked
    }
}

/// The terms in the names, descriptions and enum values of a schema and of its named types.
fn argument_terms(schema: &Json) -> Vec<String> {
    let mut found = Vec::new();
    walk_linked(schema, |inner| {
        let description = inner.str_at("description");
        let texts = field_names_and_values(inner).chain(description);
        found.extend(texts.flat_map(terms));
    });
    found
}
