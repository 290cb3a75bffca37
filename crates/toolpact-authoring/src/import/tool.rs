//! Writes each declaration as an entry of a contract's `tools`.

use std::collections::HashMap;

use toolpact_schema::{Json, Map, Schema, child_pointer, quoted};

use super::{
    changes::{ChangeKind, ChangeLog, ImportChange},
    edit::{as_text, flag, is_our_annotation, present, taken},
    entries::Entries,
    envelopes::PARAMETER_KEYS,
    lookup::spelling,
    names::{Names, is_legal, letters},
    schema,
};

const RESULT_KEYS: &[&str] = &[
    "returns",
    "outputSchema",
    "output_schema",
    "response",
    "responseJsonSchema",
    "response_json_schema",
];

const EXAMPLE_KEYS: &[&str] = &["input_examples", "inputExamples"];

/// How toolpact, Microsoft's Agent Framework, Bedrock's agents, Google's ADK, pydantic-ai and the AI SDK say
/// that a call needs approval. Only the letters are compared.
const CONFIRMATION_KEYS: &[&str] = &[
    "approvalmode",
    "requireconfirmation",
    "requiresconfirmation",
    "requireapproval",
    "requiresapproval",
    "needsapproval",
];

const LIMIT_KEYS: &[&str] = &["max_invocations", "max_invocation_exceptions"];

/// Keys of one provider's declarations, which go to its `provider_options`.
const PROVIDER_KEYS: [(&str, &[&str]); 2] = [
    ("anthropic", &["cache_control", "eager_input_streaming"]),
    ("mcp", &["_meta", "icons"]),
];

const HINTS: [&str; 4] = [
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];

/// MCP's limit, which no provider exceeds.
const LONGEST_NAME: usize = 128;

pub(super) fn entries(
    declarations: &[Map],
    document: &Json,
    changes: &mut Vec<ImportChange>,
) -> Entries {
    let mut names = Names::default();
    for name in declarations.iter().filter_map(published_name) {
        names.reserve(&name);
    }
    let mut first_by_name = HashMap::new();
    let mut entries = Entries::default();
    for (index, declaration) in declarations.iter().enumerate() {
        let published = published_name(declaration).unwrap_or_default();
        let first = *first_by_name.entry(published.clone()).or_insert(index);
        let mut name = legal_name(&published);
        if first != index && declarations[first] == *declaration {
            let message = "skipped a second, identical declaration";
            ChangeLog::new(&name, changes).record(ChangeKind::LeftOut, "/name", message);
            continue;
        }
        if name != published || first != index {
            let old = quoted(&published);
            let message = if published.is_empty() {
                "the tool had no name".to_owned()
            } else if name != published {
                format!("renamed from {old}, which providers refuse")
            } else {
                format!("renamed from {old}, which an earlier tool is called")
            };
            name = names.claim(&name);
            ChangeLog::new(&name, changes).record(ChangeKind::Renamed, "/name", message);
        }
        let mut log = ChangeLog::new(&name, changes);
        let tool = entry(declaration.clone(), document, &mut log);
        entries.tools.push(tool);
    }
    entries
}

fn published_name(declaration: &Map) -> Option<String> {
    let name = declaration.get("name")?;
    let name = as_text(name).unwrap_or_else(|| name.clone());
    name.as_str().map(str::to_owned)
}

fn legal_name(name: &str) -> String {
    let mut legal = name.trim().replace(|c| !is_legal(c), "_");
    if legal.len() > LONGEST_NAME {
        legal.truncate(toolpact_contract::MAX_NAME_LENGTH);
    }
    if legal.is_empty() {
        "tool".to_owned()
    } else {
        legal
    }
}

fn entry(mut rest: Map, document: &Json, log: &mut ChangeLog<'_>) -> Json {
    move_required_in(&mut rest, log);
    let enclosing = [rest.clone().into(), document.clone()];
    // SDKs write null for what is not set.
    rest.retain(|key, value| key != "name" && !value.is_null());
    let approval = take_approval_mode(&mut rest, log);
    let limits = taken(&mut rest, LIMIT_KEYS);
    let annotations = take_annotations(&mut rest, log);
    let provider_options = take_provider_options(&mut rest);
    let mut take = |keys: &[&str]| keys.iter().find_map(|key| rest.shift_remove(*key));

    let title = take(&["title"]);
    let description = description(take(&["description"]), title.as_ref(), log);
    let strict = take(&["strict"]).map(|value| flag(value, "/strict", log));
    let parameters = take(PARAMETER_KEYS)
        .map(unwrapped)
        .map(|json| schema::fix_parameters(json, &enclosing, &mut log.part("/parameters")));
    if parameters.is_none() {
        let message = "there were none, so the tool takes no arguments";
        log.record(ChangeKind::Assumed, "/parameters", message);
    }
    let returns = take(RESULT_KEYS)
        .map(|result| schema::fix_result(unwrapped(result), &enclosing, &mut log.part("/returns")));
    let defer_loading =
        take(&["defer_loading", "deferLoading"]).map(|value| flag(value, "/defer_loading", log));
    let examples = take(EXAMPLE_KEYS).and_then(|list| examples(&list, parameters.as_ref(), log));
    let tags = take(&["tags"]);
    let is_extension = |(key, _): &(String, Json)| key.starts_with("x-") && !is_our_annotation(key);
    let (extensions, rest): (Map, Map) = rest.into_iter().partition(is_extension);
    for key in rest.keys() {
        let message = "left out, because a contract has no place for it";
        log.record(ChangeKind::LeftOut, &child_pointer("", key), message);
    }

    let members = [
        ("name", Some(log.tool.into())),
        ("title", title),
        ("description", Some(description)),
        ("strict", strict),
        ("approval_mode", approval),
        ("parameters", parameters),
        ("returns", returns),
        ("annotations", annotations),
        ("examples", examples),
        ("tags", tags),
        ("defer_loading", defer_loading),
        ("provider_options", provider_options),
    ];
    Json::object(present(members).into_iter().chain(limits).chain(extensions))
}

/// MCP's name for a key such as `readonly`, `read_only_hint` or `isReadOnly`.
fn hint_named(key: &str) -> Option<&'static str> {
    let letters = letters(key);
    let stem = letters.trim_start_matches("is").trim_end_matches("hint");
    HINTS
        .into_iter()
        .find(|hint| hint.trim_end_matches("Hint").eq_ignore_ascii_case(stem))
}

/// Takes the hints, however they are spelt, out of `annotations`, `hints` and the tool's own keys.
/// Of two that differ, the first counts.
fn take_annotations(tool: &mut Map, log: &mut ChangeLog<'_>) -> Option<Json> {
    let mut published = Vec::new();
    for holder in ["annotations", "hints"] {
        if let Some(Json::Object(members)) = tool.get(holder).cloned() {
            tool.shift_remove(holder);
            published.extend(Map::clone(&members));
        }
    }
    published.extend(tool.extract_if(.., |key, _| hint_named(key).is_some()));

    let mut annotations = Map::new();
    for (key, value) in published.into_iter().filter(|(_, value)| !value.is_null()) {
        // The checker reports any other key, and it is then removed with a note.
        let Some(hint) = hint_named(&key) else {
            annotations.entry(key).or_insert(value);
            continue;
        };
        let value = flag(value, &child_pointer("/annotations", hint), log);
        annotations.entry(hint.to_owned()).or_insert(value);
    }
    (!annotations.is_empty()).then(|| annotations.into())
}

fn take_provider_options(tool: &mut Map) -> Option<Json> {
    let mut options = Map::new();
    for (provider, keys) in PROVIDER_KEYS {
        let own = taken(tool, keys);
        if !own.is_empty() {
            options.insert(provider.to_owned(), own.into());
        }
    }
    (!options.is_empty()).then(|| options.into())
}

/// A misplaced brace often leaves `required` beside the parameters.
fn move_required_in(tool: &mut Map, log: &mut ChangeLog<'_>) {
    let Some(names @ Json::Array(_)) = tool.get("required").cloned() else {
        return;
    };
    let key = PARAMETER_KEYS.iter().find(|key| tool.contains_key(**key));
    if let Some(schema) = key.and_then(|key| tool[*key].as_object_mut())
        && schema.contains_key("properties")
        && !schema.contains_key("required")
    {
        schema.insert("required".into(), names);
        tool.shift_remove("required");
        let message = "moved in from beside the parameters";
        log.note("/parameters/required", message);
    }
}

fn description(published: Option<Json>, title: Option<&Json>, log: &mut ChangeLog<'_>) -> Json {
    let is_text = |text: &&Json| text.as_str().is_some_and(|text| !text.trim().is_empty());
    if let Some(text) = published.as_ref().filter(is_text) {
        return text.clone();
    }
    if let Some(other) = published.filter(|value| value.as_str().is_none()) {
        log.note("/description", "written as text");
        return other.to_string().into();
    }
    let message = "there was none, so the tool's title or name stands in; write a real one";
    log.record(ChangeKind::Assumed, "/description", message);
    title.filter(is_text).cloned().unwrap_or(log.tool.into())
}

/// Any value but a clear no asks for approval, which is the safe reading.
fn take_approval_mode(tool: &mut Map, log: &mut ChangeLog<'_>) -> Option<Json> {
    let is_demand = |key: &String, _: &mut Json| CONFIRMATION_KEYS.contains(&letters(key).as_str());
    let mut demands = Vec::from_iter(tool.extract_if(.., is_demand));
    for holder in ["annotations", "hints"] {
        if let Some(members) = tool.get_mut(holder).and_then(Json::as_object_mut) {
            demands.extend(members.extract_if(.., is_demand));
        }
    }
    let is_no = |value: &Json| {
        let word = spelling(value).to_lowercase();
        ["disabled", "false", "null", "never", "never_require"].contains(&word.as_str())
    };
    if demands.iter().all(|(_, value)| is_no(value)) {
        return None;
    }
    let message = "set to `always_require`, because calls need confirmation";
    log.record(ChangeKind::Setting, "/approval_mode", message);
    Some("always_require".into())
}

/// Bedrock writes `{"json": SCHEMA}`.
fn unwrapped(schema: Json) -> Json {
    let is_alone = schema.as_object().is_some_and(|members| members.len() == 1);
    let inner = schema.get("json").filter(|_| is_alone).cloned();
    inner.unwrap_or(schema)
}

fn examples(published: &Json, parameters: Option<&Json>, log: &mut ChangeLog<'_>) -> Option<Json> {
    let schema = parameters.and_then(|schema| Schema::compile_arguments(schema).ok());
    let first_fault = |arguments| {
        let refusal = schema.as_ref()?.read_value(arguments, true).err()?;
        refusal.faults().first().map(ToString::to_string)
    };
    let mut kept = Vec::new();
    for (index, arguments) in published.one_or_many().iter().enumerate() {
        match first_fault(arguments) {
            Some(fault) => log.note(
                &format!("/examples/{index}"),
                format!("removed, because it would be refused: {fault}"),
            ),
            None => kept.push(Json::object([("arguments", arguments.clone())])),
        }
    }
    (!kept.is_empty()).then(|| kept.into())
}
