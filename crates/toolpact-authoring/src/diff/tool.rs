//! Compares what a toolset and its tools say outside their schemas.

use std::collections::BTreeSet;

use toolpact_contract::{Contract, Search, Tool};
use toolpact_schema::{Json, Map, child_pointer};

use super::{
    Aspect, Change, Grade, Witness,
    change::{code, reworded, setting},
    examples,
    samples::Samples,
    schema,
};

pub(super) fn toolset(old: &Contract, new: &Contract) -> Vec<Change> {
    let texts = [old, new].map(|contract| contract.description.as_deref());
    let mut changes = Vec::from_iter(text("", "description", texts));
    let [before, after] = [old, new].map(|contract| Json::from(&*contract.name));
    let renamed = setting("name", Some(&before), Some(&after));
    changes.extend(renamed.map(|message| Change::new("", "/name", Grade::Behavioural, message)));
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
    let [before, after] = [old, new].map(|contract| {
        let names: BTreeSet<_> = contract
            .derives
            .iter()
            .map(|(name, _)| name.as_str())
            .collect();
        (!names.is_empty()).then(|| Json::array(names))
    });
    changes.extend(
        setting("x-rust-derive", before.as_ref(), after.as_ref()).map(|message| Change {
            aspect: Aspect::RustType,
            ..Change::new("", "/x-rust-derive", Grade::Additive, message)
        }),
    );
    let variables = |contract: &Contract| {
        contract
            .variables
            .iter()
            .map(|variable| (variable.name.clone(), variable.example.clone()))
            .collect()
    };
    let [before, after]: [Map; 2] = [old, new].map(variables);
    for mut change in members(
        "",
        "/variables",
        Grade::Additive,
        [before.clone(), after.clone()],
    ) {
        // `Variables` has a field for each, which the application must fill.
        let name = change.path.trim_start_matches("/variables/");
        let is_list = |examples: &Map| {
            examples
                .get(name)
                .map(|example| example.as_array().is_some())
        };
        change.aspect = if is_list(&before) == is_list(&after) {
            Aspect::Other
        } else {
            Aspect::RustType
        };
        change.message.insert_str(0, "variable ");
        changes.push(change);
    }
    if let Some((before, after)) = old.search.as_ref().zip(new.search.as_ref()) {
        let settings = |search: &Search| {
            Map::from_iter([
                ("name".to_owned(), search.tool.name.as_str().into()),
                ("limit".to_owned(), search.limit.into()),
            ])
        };
        changes.extend(members(
            "",
            "/tool_search",
            Grade::Behavioural,
            [before, after].map(settings),
        ));
        changes.extend(changed(&before.tool, &after.tool));
    }
    changes.extend(examples::without_tool(old, new));
    changes
}

pub(super) fn added(tool: &Tool) -> Change {
    existence(tool, "", Grade::Additive, "tool added")
}

pub(super) fn removed(tool: &Tool) -> Change {
    let schema = &tool.arguments.compiled;
    let call = Samples::new(tool, tool).simplest(schema.root().shape);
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
    let (name, both) = (&*old.name, [old, new]);
    let descriptions = both.map(|tool| Some(&*tool.description));
    let mut changes = Vec::from_iter(text(name, "description", descriptions));
    changes.extend(text(name, "title", both.map(|tool| tool.title.as_deref())));
    for ((key, before), (_, after)) in settings(old).into_iter().zip(settings(new)) {
        let grade = match key {
            "sync" | "x-rust-name" => Grade::Additive,
            _ => Grade::Behavioural,
        };
        let mut message = setting(key, before.as_ref(), after.as_ref());
        if let (Some(message), "strict", true) = (&mut message, key, new.strict) {
            *message += "; slips such as \"5\" for 5 are now refused instead of repaired";
        }
        let path = child_pointer("", key);
        changes.extend(message.map(|message| Change::new(name, &path, grade, message)));
    }
    changes.extend(examples::of_tool(old, new));
    changes.extend(members(
        name,
        "/annotations",
        Grade::Behavioural,
        both.map(hints),
    ));
    changes.extend(members(
        name,
        "",
        Grade::Additive,
        both.map(|tool| tool.extensions.clone()),
    ));

    let options = |tool: &Tool| {
        tool.provider_options
            .iter()
            .map(|(provider, options)| (provider.to_string(), options.clone().into()))
            .collect()
    };
    changes.extend(members(
        name,
        "/provider_options",
        Grade::Behavioural,
        both.map(options),
    ));
    changes.extend(schema::arguments(old, new));
    let result = |grade, message| vec![existence(old, "/returns", grade, message)];
    changes.extend(match (&old.returns, &new.returns) {
        (Some(before), Some(after)) => schema::results(new, before, after),
        (Some(_), None) => result(Grade::Breaking, "the result no longer has a schema"),
        (None, Some(_)) => result(Grade::Additive, "the result now has a schema"),
        (None, None) => Vec::new(),
    });
    changes
}

/// Compares two maps of settings, which stand at `path`.
fn members(tool: &str, path: &str, grade: Grade, [old, new]: [Map; 2]) -> Vec<Change> {
    let added = new.keys().filter(|key| !old.contains_key(*key));
    let changes = old.keys().chain(added).filter_map(|key| {
        let message = setting(key, old.get(key), new.get(key))?;
        Some(Change::new(tool, &child_pointer(path, key), grade, message))
    });
    changes.collect()
}

fn existence(tool: &Tool, path: &str, grade: Grade, message: &str) -> Change {
    Change {
        aspect: Aspect::Existence,
        ..Change::new(&tool.name, path, grade, message)
    }
}

fn text(tool: &str, key: &str, [old, new]: [Option<&str>; 2]) -> Option<Change> {
    let (path, message) = (child_pointer("", key), format!("{key} changed"));
    Some(Change {
        wording: Some(reworded(old, new)?),
        ..Change::new(tool, &path, Grade::Behavioural, message)
    })
}

fn hints(tool: &Tool) -> Map {
    let hints = tool.annotations.as_ref().and_then(Json::as_object);
    hints.cloned().unwrap_or_default()
}

fn settings(tool: &Tool) -> [(&'static str, Option<Json>); 10] {
    let policy = tool.policy;
    let count = |count: Option<u64>| count.map(|count| Json::Integer(count.into()));
    let timeout = policy.timeout.map(humantime::format_duration);
    let list = |items: Vec<Json>| (!items.is_empty()).then(|| items.into());
    let mut tags = tool.tags.clone();
    tags.sort();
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
        ("timeout", timeout.map(|time| time.to_string().into())),
        ("tags", list(tags.into_iter().map(Json::from).collect())),
        ("sync", Some(tool.sync.into())),
        ("x-rust-name", rust_name.map(Json::from)),
    ]
}
