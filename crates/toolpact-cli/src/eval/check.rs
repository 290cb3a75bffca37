//! Whether stored results are those of today's contract.

use std::collections::BTreeMap;

use toolpact_schema::quoted;

use super::{digest, results::Run, suite::Suite};

/// What has changed since `run`. Nothing, if its results still hold.
pub fn changes(run: &Run, suite: &Suite, system: Option<&str>) -> Vec<String> {
    let mut found = Vec::new();
    match (&run.system, system.map(digest)) {
        (Some(_), None) => found.push("it had a system prompt; give that with --system".into()),
        (before, now) if *before != now => found.push("the system prompt has changed".into()),
        _ => {}
    }

    let tools: BTreeMap<_, _> = suite.digests().collect();
    for (name, now) in &tools {
        match run.tools.get(name) {
            None => found.push(format!("the tool {name} is new")),
            Some(before) if before != now => found.push(format!("the tool {name} has changed")),
            Some(_) => {}
        }
    }
    let gone = run.tools.keys().filter(|name| !tools.contains_key(*name));
    found.extend(gone.map(|name| format!("the tool {name} is gone")));

    if run
        .look_ups
        .as_ref()
        .is_some_and(|before| *before != suite.look_ups)
    {
        found.push("what a look-up or a search answers has changed".into());
    }
    let mut stored = BTreeMap::new();
    for case in &run.cases {
        stored.insert((case.prompt.clone(), case.history.clone()), case);
    }
    let mut request_differs = false;
    for case in suite.cases() {
        let prompt = quoted(&case.prompt);
        match stored.remove(&(case.prompt.clone(), case.history_digest())) {
            None => found.push(format!("the case {prompt} is new")),
            Some(before) if before.expected != case.stored_expected() => {
                found.push(format!("the case {prompt} expects another answer"));
            }
            Some(before) => request_differs |= before.shown != case.shown,
        }
    }
    let gone = stored.keys();
    found.extend(gone.map(|(prompt, _)| format!("the case {} is gone", quoted(prompt))));
    if request_differs && found.is_empty() {
        found.push("the tools are shown in another order, or with other examples".into());
    }
    found
}
