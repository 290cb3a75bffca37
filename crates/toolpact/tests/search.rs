//! The built-in search against a model's real queries.

use std::{collections::HashSet, env, fs, path::Path, time::Instant};

use serde::Deserialize;
use toolpact::__adapter::SearchIndex;
use toolpact_schema::Json;

#[derive(Deserialize)]
struct Task {
    queries: Vec<String>,
    /// Each tool that the task needs, by its names on any server.
    needed: Vec<Vec<String>>,
    embedding_found: HashSet<String>,
}

impl Task {
    fn recalled(&self, found: &HashSet<String>) -> usize {
        self.needed
            .iter()
            .filter(|names| names.iter().any(|name| found.contains(name)))
            .count()
    }
}

#[test]
#[ignore = "needs the corpus"]
fn three_results_recall_as_much_as_an_embedding_model() {
    let corpus = env::var("TOOLPACT_CORPUS").expect("TOOLPACT_CORPUS names the corpus");
    let read = |name| fs::read_to_string(Path::new(&corpus).join("search").join(name)).unwrap();
    let list = Json::parse(&read("tools.json")).unwrap();
    let tools = list.get("tools").and_then(Json::as_array).unwrap();
    let text = |index: usize, key| {
        tools[index]
            .get(key)
            .and_then(Json::as_str)
            .unwrap_or_default()
    };
    let schema = |index: usize| tools[index].get("parameters").cloned().unwrap_or_default();
    let index = SearchIndex::new((0..tools.len()).map(|index| {
        (
            text(index, "name"),
            text(index, "description"),
            schema(index),
        )
    }));

    let tasks: Vec<Task> = read("tasks.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let (mut ours, mut theirs, mut needed, mut queries, start) = (0, 0, 0, 0, Instant::now());
    for task in &tasks {
        let best = task
            .queries
            .iter()
            .flat_map(|query| index.search(query).into_iter().take(3));
        ours += task.recalled(
            &best
                .map(|(index, _)| text(index, "name").to_owned())
                .collect(),
        );
        theirs += task.recalled(&task.embedding_found);
        needed += task.needed.len();
        queries += task.queries.len() as u32;
    }
    println!(
        "{ours} of {needed} found, and {theirs} by the embedding model; {:?} a query",
        start.elapsed() / queries
    );
    assert!(ours >= theirs);
}
