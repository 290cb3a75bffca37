//! Runs that share a results file.

use std::{
    process::Stdio,
    sync::{Arc, Barrier},
};

use serde_json::Value;

use crate::{
    ONE_CASE, Project,
    mock::{Mock, response},
    right,
};

#[test]
fn runs_that_finish_together_keep_each_others_results() {
    const MODELS: usize = 8;
    let together = Arc::new(Barrier::new(MODELS));
    let mock = Mock::new(move |request| {
        together.wait();
        right(request)
    });
    let project = Project::new(ONE_CASE);
    let start = |index| {
        let mut command =
            project.command(&format!("--url {} --model m{index} --repeats 1", mock.url));
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut run in Vec::from_iter((0..MODELS).map(start)) {
        assert!(run.wait().unwrap().success());
    }
    let results: Value = serde_json::from_str(&project.read("tools.eval.json")).unwrap();
    assert_eq!(results["runs"].as_array().unwrap().len(), MODELS);
    assert_eq!(project.files(), ["tools.eval.json", "tools.yaml"]);
}

#[test]
fn a_finished_run_leaves_the_answers_of_an_unfinished_one() {
    let mock = Mock::new(|request| match request.number {
        2 => response(401, "", ""),
        _ => right(request),
    });
    let project = Project::new(ONE_CASE);
    let warm = "--repeats 3 --concurrency 1 --set temperature=1";
    project.ask(&mock, warm).exits(2);
    project.ask(&mock, "--repeats 3").exits(0);
    project
        .ask(&mock, warm)
        .exits(0)
        .says("going on from 2 answers");
    assert_eq!(mock.requests().len(), 7);
    assert_eq!(project.files(), ["tools.eval.json", "tools.yaml"]);
}
