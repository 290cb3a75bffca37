//! `toolpact search`

use serde_json::Value;

use crate::{ORDERS, Project};

#[test]
fn it_ranks_the_deferred_tools() {
    let contract = format!(
        "defer_loading: true\n{}",
        ORDERS.replace("strict: true", "defer_loading: false")
    );
    let project = Project::with("tools.yaml", contract);
    let json: Value = serde_json::from_str(
        &project
            .run("search --query finding_orders --format json")
            .exits(0)
            .out,
    )
    .unwrap();
    assert_eq!(
        (
            json["tools"].as_array().unwrap().len(),
            &json["tools"][0]["tool"]
        ),
        (1, &"search".into())
    );
    assert!(json["tools"][0]["score"].as_f64().unwrap() > 0.0);
    assert_eq!(
        project.run("search --query refund").out,
        "No tool matches.\n"
    );
}

#[test]
fn without_deferred_tools_it_searches_all_and_says_so() {
    let run = Project::with("tools.yaml", ORDERS)
        .run("search --query refund_order --limit 1")
        .exits(0);
    assert!(
        run.out.ends_with("  refund\n")
            && run.out.lines().count() == 1
            && run.err.contains("all of them"),
        "{run:?}"
    );
}
