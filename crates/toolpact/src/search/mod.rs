//! Ranks tools for a query with BM25F, which needs no model and no network.

mod terms;

use std::collections::HashMap;

use toolpact_schema::{
    Json, TYPES_KEY,
    subschemas::{member_names, walk},
};

use self::terms::terms;

/// How much a term counts in a tool's name, in its description and in its arguments.
const FIELD_WEIGHTS: [f64; 3] = [3.0, 1.0, 0.25];
/// BM25's `k1`: how slowly repeats of a term stop adding to the score.
const SATURATION: f64 = 2.0;
/// BM25's `b`: how much a long text dilutes its terms.
const LENGTH_PENALTY: f64 = 0.75;

/// An inverted index of tools, which it knows by their position.
#[derive(Clone, Debug)]
pub struct SearchIndex {
    /// For each term, the tools that have it and what it adds to their scores.
    postings: HashMap<String, Vec<(usize, f64)>>,
    tool_count: usize,
}

impl SearchIndex {
    /// Takes each tool's name, its description and the schema of its arguments.
    pub fn new<'a>(tools: impl IntoIterator<Item = (&'a str, &'a str, Json)>) -> Self {
        let tools: Vec<_> = tools
            .into_iter()
            .map(|(name, description, schema)| {
                [terms(name), terms(description), argument_terms(&schema)]
            })
            .collect();
        let count = tools.len() as f64;
        let average_lengths = [0, 1, 2].map(|field| {
            tools
                .iter()
                .map(|fields| fields[field].len() as f64)
                .sum::<f64>()
                / count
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
        Self {
            postings,
            tool_count: count as usize,
        }
    }

    /// The position and the score of each tool that shares a term with `query`, the best first.
    pub fn search(&self, query: &str) -> Vec<(usize, f64)> {
        let mut scores = vec![0.0; self.tool_count];
        for (tool, score) in terms(query)
            .iter()
            .filter_map(|term| self.postings.get(term))
            .flatten()
        {
            scores[*tool] += score;
        }
        let mut ranked: Vec<_> = scores
            .into_iter()
            .enumerate()
            .filter(|(_, score)| *score > 0.0)
            .collect();
        ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
        ranked
    }
}

/// The terms in the names, descriptions and enum values of a schema and of its named types.
fn argument_terms(schema: &Json) -> Vec<String> {
    let mut found = Vec::new();
    let named_types = schema
        .get(TYPES_KEY)
        .and_then(Json::as_object)
        .into_iter()
        .flat_map(|types| types.values());
    for root in [schema].into_iter().chain(named_types) {
        walk(root, "", &mut |_, inner| {
            let names = member_names(inner, "properties");
            let values = inner
                .get("enum")
                .and_then(Json::as_array)
                .unwrap_or_default()
                .iter();
            let texts = values
                .chain(inner.get("description"))
                .filter_map(Json::as_str);
            found.extend(names.map(String::as_str).chain(texts).flat_map(terms));
        });
    }
    found
}
