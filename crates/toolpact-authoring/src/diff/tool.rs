//! Compares what a toolset and its tools say outside their schemas.

use std::collections::BTreeSet;

use toolpact_contract::{Contract, Search, Tool};
use toolpact_schema::{Json, Map, child_pointer};

use super::{
    change::{Aspect, Change, Grade, Witness, code, reworded, setting},
    examples, safeguards, schema, witness,
};

/// The keys with which `import` tells a handler what to ask of an API.
const REQUEST_KEYS: [&str; 4] = ["/x-method", "/x-path", "/x-content-type", "/x-arguments"];

pub(super) fn toolset(old: &Contract, new: &Contract) -> Vec<Change> {
    let texts = [old, new].map(|contract| contract.description.as_deref());
    let mut changes = Vec::from_iter(text("", "description", texts));
    let names = [old, new].map(|contract| Some(Json::from(&*contract.name)));
    changes.extend(value("", "name", Grade::Behavioural, names));
    for (from, to, grade, word) in [
        (old, new, Grade::Behavioural, "removed"),
        (new, old, Grade::Additive, "added"),
    ] {
        let providers = from.providers.iter();
        for provider in providers.filter(|one| !to.providers.contains(one)) {
            let message = format!("provider {} {word}", code(provider));
            changes.push(Change::new("", "/providers", grade, message));
        }
    }
    let derives = [old, new].map(|contract| {
        let names = BTreeSet::from_iter(contract.derives.iter().map(|(name, _)| name.as_str()));
        (!names.is_empty()).then(|| Json::array(names))
    });
    let derives = value("", "x-rust-derive", Grade::Additive, derives);
    changes.extend(derives.map(|change| change.about(Aspect::RustType)));
    let variables = [old, new].map(|contract| {
        let variables = contract.variables.iter();
        Map::from_iter(variables.map(|variable| (variable.name.clone(), variable.example.clone())))
    });
    for mut change in members("", "/variables", Grade::Additive, &variables) {
        // `Variables` has a field for each, which the application must fill.
        let name = change.path.trim_start_matches("/variables/");
        let is_list = |examples: &Map| Some(examples.get(name)?.as_array().is_some());
        if is_list(&variables[0]) != is_list(&variables[1]) {
            change.aspect = Aspect::RustType;
        }
        change.message.insert_str(0, "variable ");
        changes.push(change);
    }
    changes.extend(search_tool(old.search.as_ref(), new.search.as_ref()));
    changes.extend(examples::without_tool(old, new));
    changes.extend(examples::cases(old, new));
    changes
}

/// A conversation that is under way still calls the search tool by its old name.
fn search_tool(old: Option<&Search>, new: Option<&Search>) -> Vec<Change> {
    let change = |search: &Search, grade, message: &str| {
        Change::new(&search.tool.name, "/tool_search", grade, message)
    };
    let (before, after) = match (old, new) {
        (Some(before), Some(after)) => (before, after),
        (Some(before), None) => {
            let message = "search tool removed, since no tool is deferred";
            return vec![change(before, Grade::Breaking, message)];
        }
        (None, Some(after)) => return vec![change(after, Grade::Behavioural, "search tool added")],
        (None, None) => return Vec::new(),
    };
    let limits =
        [before, after].map(|search| Map::from_iter([("limit".to_owned(), search.limit.into())]));
    let mut changes = members("", "/tool_search", Grade::Behavioural, &limits);
    if before.tool.name != after.tool.name {
        let name = code(&after.tool.name);
        let message = format!("search tool renamed to {name}; the old name is refused");
        changes.push(change(before, Grade::Breaking, &message));
    }
    changes.extend(changed(&before.tool, &after.tool));
    changes
}

pub(super) fn added(tool: &Tool) -> Change {
    Change {
        adds_tool: true,
        ..existence(tool, "", Grade::Additive, "tool added")
    }
}

pub(super) fn removed(tool: &Tool) -> Change {
    let schema = &tool.arguments.compiled;
    let call = witness::Search::new(tool, tool)
        .samples
        .simplest(schema.root().shape);
    let call = call.filter(|call| schema.read_value(call, tool.strict).is_ok());
    Change {
        witness: call.map(|arguments| Witness {
            arguments,
            refusal: "there is no such tool".into(),
        }),
        ..existence(tool, "", Grade::Breaking, "tool removed")
    }
}

pub(super) fn changed(old: &Tool, new: &Tool) -> Vec<Change> {
    let name = &*old.name;
    let both = [old, new];
    let descriptions = both.map(|tool| Some(&*tool.description));
    let mut changes = Vec::from_iter(text(name, "description", descriptions));
    changes.extend(text(name, "title", both.map(|tool| tool.title.as_deref())));
    let messages = both.map(|tool| Some(&*tool.approval_message.as_ref()?.0));
    changes.extend(text(name, "approval_message", messages));
    let hints_of_limits = both.map(|tool| tool.max_result.as_ref()?.hint.as_deref());
    changes.extend(text(name, "max_result.hint", hints_of_limits));
    for ((key, before), (_, after)) in settings(old).into_iter().zip(settings(new)) {
        let grade = match key {
            "sync" | "x-rust-name" | "x-rust-trait" => Grade::Additive,
            _ => Grade::Behavioural,
        };
        let mut change = value(name, key, grade, [before, after]);
        if let Some(change) = change.as_mut().filter(|_| key == "strict" && new.strict) {
            change.message += "; slips such as \"5\" for 5 are now refused instead of repaired";
        }
        changes.extend(change);
    }
    changes.extend(examples::of_tool(old, new));
    let hints = both.map(hints);
    changes.extend(members(name, "/annotations", Grade::Behavioural, &hints));
    let extensions = both.map(|tool| tool.extensions.clone());
    for mut change in members(name, "", Grade::Additive, &extensions) {
        if REQUEST_KEYS.contains(&change.path.as_str()) {
            change.grade = Grade::Behavioural;
            change.message += "; a call now makes another request";
        }
        changes.push(change);
    }
    for change in &mut changes {
        if safeguards::is_weakened(&change.path, old, new) {
            change.grade = Grade::Breaking;
            change.weakens_safeguard = true;
        }
    }

    let options = both.map(|tool| {
        let all = tool.provider_options.iter();
        Map::from_iter(all.map(|(provider, own)| (provider.to_string(), own.clone().into())))
    });
    let options = members(name, "/provider_options", Grade::Behavioural, &options);
    changes.extend(options);
    changes.extend(schema::arguments(old, new, name, "/args"));
    let result = |grade, message| vec![existence(old, "/returns", grade, message)];
    changes.extend(match (&old.returns, &new.returns) {
        (Some(before), Some(after)) => schema::results(new, before, after),
        (Some(_), None) => result(Grade::Breaking, "the result no longer has a schema"),
        (None, Some(_)) => result(Grade::Additive, "the result now has a schema"),
        (None, None) => Vec::new(),
    });
    changes
}

/// Compares one setting of a tool, or of the toolset.
fn value(tool: &str, key: &str, grade: Grade, [old, new]: [Option<Json>; 2]) -> Option<Change> {
    let message = setting(key, old.as_ref(), new.as_ref())?;
    Some(Change::new(tool, &child_pointer("", key), grade, message))
}

/// Compares two maps of settings, which stand at `path`.
fn members(tool: &str, path: &str, grade: Grade, [old, new]: &[Map; 2]) -> Vec<Change> {
    let added = new.keys().filter(|key| !old.contains_key(*key));
    let changes = old.keys().chain(added).filter_map(|key| {
        let message = setting(key, old.get(key), new.get(key))?;
        Some(Change::new(tool, &child_pointer(path, key), grade, message))
    });
    changes.collect()
}

fn existence(tool: &Tool, path: &str, grade: Grade, message: &str) -> Change {
    Change::new(&tool.name, path, grade, message).about(Aspect::Existence)
}

fn text(tool: &str, key: &str, [old, new]: [Option<&str>; 2]) -> Option<Change> {
    let path = child_pointer("", key);
    let change = Change::new(tool, &path, Grade::Behavioural, format!("{key} changed"));
    Some(change.worded(Some(reworded(old, new)?)))
}

fn hints(tool: &Tool) -> Map {
    let hints = tool.annotations.as_ref().and_then(Json::as_object);
    hints.cloned().unwrap_or_default()
}

fn settings(tool: &Tool) -> [(&'static str, Option<Json>); 12] {
    let policy = tool.policy;
    let count = |count: Option<u64>| count.map(|count| Json::Integer(count.into()));
    let timeout = policy.timeout.map(humantime::format_duration);
    let mut tags = tool.tags.clone();
    tags.sort();
    let max_bytes = tool.max_result.as_ref().map(|limit| limit.bytes);
    let rust_trait = tool.rust_trait.as_ref().map(|(name, _)| name.as_str());
    let rust_name = tool.rust_name.as_ref().map(|(name, _)| name.as_str());
    [
        ("strict", Some(tool.strict.into())),
        ("defer_loading", Some(tool.is_deferred.into())),
        ("approval_mode", Some(policy.approval.as_str().into())),
        ("declaration_only", Some(policy.declaration_only.into())),
        ("max_invocations", count(policy.max_invocations)),
        (
            "max_invocation_exceptions",
            count(policy.max_invocation_exceptions),
        ),
        ("max_result", max_bytes.map(Json::from)),
        ("timeout", timeout.map(|time| time.to_string().into())),
        ("tags", (!tags.is_empty()).then(|| Json::array(tags))),
        ("sync", Some(tool.sync.into())),
        ("x-rust-name", rust_name.map(Json::from)),
        ("x-rust-trait", rust_trait.map(Json::from)),
    ]
}
