//! The built-in search against a model's real queries.

use std::{collections::HashSet, env, fs, path::Path, time::Instant};

use serde::Deserialize;
use toolpact::__adapter::{SearchIndex, Searchable};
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
    let index = SearchIndex::new((0..tools.len()).map(|index| Searchable {
        name: text(index, "name"),
        description: text(index, "description"),
        arguments: schema(index),
        ..Searchable::default()
    }));

    let tasks: Vec<Task> = read("tasks.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let mut ours = 0;
    let mut theirs = 0;
    let mut needed = 0;
    let mut queries = 0;
    let start = Instant::now();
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

fn ranked(tools: Vec<Searchable<'_>>, query: &str) -> Vec<usize> {
    SearchIndex::new(tools)
        .search(query)
        .into_iter()
        .map(|(position, _)| position)
        .collect()
}

fn tool<'a>(name: &'a str, description: &'a str) -> Searchable<'a> {
    Searchable {
        name,
        description,
        ..Searchable::default()
    }
}

#[test]
fn an_exact_name_comes_first() {
    let tools = || {
        vec![
            tool("get_orders", "Gets orders, every order."),
            tool("get_order", "Shows one purchase."),
        ]
    };
    assert_eq!(ranked(tools(), "get order"), [0, 1]);
    assert_eq!(ranked(tools(), " get_order "), [1, 0]);
}

#[test]
fn a_repeated_word_counts_once() {
    let index = SearchIndex::new([
        tool("list_files", "Lists files."),
        tool("send_mail", "Sends it."),
    ]);
    assert_eq!(
        index.search(&("file ".repeat(100_000) + "send mail")),
        index.search("file send mail")
    );
}

#[test]
fn a_query_of_four_megabytes_takes_no_longer_for_a_thousand_tools() {
    let names = Vec::from_iter((0..1000).map(|number| format!("file_{number}")));
    let query = "file ".repeat(800_000);
    let seconds = |count: usize| {
        let tools = names[..count]
            .iter()
            .map(|name| tool(name, "Reads a file."));
        let index = SearchIndex::new(tools);
        let start = Instant::now();
        assert_eq!(index.search(&query).len(), count);
        start.elapsed().as_secs_f64()
    };
    let ratio = seconds(1000) / seconds(1);
    assert!(ratio < 5.0, "{ratio}");
}

#[test]
fn a_title_and_a_prompt_are_searched() {
    let tools = || {
        let titled = Searchable {
            title: Some("Unsubscribe"),
            ..tool("stop_mail", "Ends it.")
        };
        vec![
            titled,
            Searchable {
                prompts: vec!["Where is my parcel?"],
                ..tool("track", "Follows it.")
            },
        ]
    };
    assert_eq!(
        (ranked(tools(), "unsubscribe"), ranked(tools(), "parcel")),
        (vec![0], vec![1])
    );
}
