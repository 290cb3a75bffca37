//! Whether stored results are those of today's contract.

use std::collections::BTreeMap;

use toolpact_schema::quoted;

use super::{digest, results::Run, suite::Suite};

/// What has changed since `run`. Nothing, if its results still hold.
pub fn changes(run: &Run, suite: &Suite, system: Option<&str>) -> Vec<String> {
    let mut found = Vec::new();
    match (&run.system, system.map(digest)) {
        (Some(_), None) => found.push("it had a system prompt; give that with --system".into()),
        (then, now) if *then != now => found.push("the system prompt has changed".into()),
        _ => {}
    }

    let tools: BTreeMap<_, _> = suite.digests().collect();
    for (name, now) in &tools {
        match run.tools.get(name) {
            None => found.push(format!("the tool {name} is new")),
            Some(then) if then != now => found.push(format!("the tool {name} has changed")),
            Some(_) => {}
        }
    }
    let gone = run.tools.keys().filter(|name| !tools.contains_key(*name));
    found.extend(gone.map(|name| format!("the tool {name} is gone")));

    let mut stored: BTreeMap<_, _> = (run.cases.iter())
        .map(|case| (&case.prompt, case))
        .collect();
    let mut is_shown_otherwise = false;
    for case in suite.cases() {
        let prompt = quoted(&case.prompt);
        match stored.remove(&case.prompt) {
            None => found.push(format!("the case {prompt} is new")),
            Some(then) if then.expected != case.stored_expected() => {
                found.push(format!("the case {prompt} expects another answer"));
            }
            Some(then) => is_shown_otherwise |= then.shown != case.shown,
        }
    }
    found.extend((stored.keys()).map(|prompt| format!("the case {} is gone", quoted(prompt))));
    if is_shown_otherwise && found.is_empty() {
        found.push("the tools are shown in another order, or with other examples".into());
    }
    found
}
