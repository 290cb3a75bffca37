//! Writes each declaration as an entry of a contract's `tools`.

use std::collections::{HashMap, HashSet};

use toolpact_schema::{Json, Map, Schema, child_pointer, quoted};

use super::{
    changes::{ChangeLog, ImportChange},
    edit::{as_text, free_name, is_our_annotation, unquoted},
    envelopes::PARAMETER_KEYS,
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

/// How Bedrock's agents, Google's ADK, pydantic-ai and the AI SDK say that a call needs approval.
const CONFIRMATION_KEYS: &[&str] = &[
    "requireConfirmation",
    "require_confirmation",
    "requires_approval",
    "needsApproval",
    "needs_approval",
];

/// MCP's limit, which no provider exceeds.
const LONGEST_NAME: usize = 128;

pub(super) fn entries(
    declarations: &[Map],
    document: &Json,
    changes: &mut Vec<ImportChange>,
) -> Vec<Json> {
    let published = declarations.iter().filter_map(published_name);
    let mut taken: HashSet<_> = published.collect();
    let mut first_by_name = HashMap::new();
    let mut entries = Vec::new();
    for (index, declaration) in declarations.iter().enumerate() {
        let published = published_name(declaration).unwrap_or_default();
        let first = *first_by_name.entry(published.clone()).or_insert(index);
        let mut name = legal_name(&published);
        let is_repeat = first != index && declarations[first] == *declaration;
        let renaming = match () {
            () if is_repeat => Some("skipped a second, identical declaration".to_owned()),
            () if published.is_empty() => Some("the tool had no name".to_owned()),
            () if name != published => Some(format!(
                "renamed from {}, which providers refuse",
                quoted(&published)
            )),
            () if first != index => Some(format!(
                "renamed from {}, which an earlier tool is called",
                quoted(&published)
            )),
            () => None,
        };
        if renaming.is_some() && !is_repeat {
            name = free_name(&name, |name| taken.contains(name));
            taken.insert(name.clone());
        }
        let mut log = ChangeLog::new(&name, changes);
        if let Some(message) = renaming {
            log.note("/name", message);
        }
        if !is_repeat {
            entries.push(entry(declaration.clone(), document, &mut log));
        }
    }
    entries
}

fn published_name(declaration: &Map) -> Option<String> {
    let name = declaration.get("name")?;
    let name = as_text(name).unwrap_or_else(|| name.clone());
    name.as_str().map(str::to_owned)
}

fn legal_name(name: &str) -> String {
    let is_legal = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let mut legal = name.trim().replace(|c| !is_legal(c), "_");
    if legal.len() > LONGEST_NAME {
        // Short enough for every provider, even with a number after it.
        legal.truncate(toolpact_contract::MAX_NAME_LENGTH - 8);
    }
    match legal.is_empty() {
        true => "tool".to_owned(),
        false => legal,
    }
}

fn entry(mut rest: Map, document: &Json, log: &mut ChangeLog<'_>) -> Json {
    move_required_in(&mut rest, log);
    let enclosing = [rest.clone().into(), document.clone()];
    // SDKs write null for what is not set.
    rest.retain(|key, value| key != "name" && !value.is_null());
    let mut take = |keys: &[&str]| keys.iter().find_map(|key| rest.shift_remove(*key));

    let title = take(&["title"]);
    let description = description(take(&["description"]), title.as_ref(), log);
    let strict = take(&["strict"]).map(|value| flag(value, "/strict", log));
    let parameters = parameters(take(PARAMETER_KEYS), &enclosing, log);
    let returns = take(RESULT_KEYS)
        .map(|result| schema::fix_result(unwrapped(result), &enclosing, &mut log.part("/returns")));
    let annotations = take(&["annotations"]).map(|hints| annotations(hints, log));
    let examples = take(EXAMPLE_KEYS).and_then(|list| examples(&list, parameters.as_ref(), log));
    let tags = take(&["tags"]);
    let approval = take(CONFIRMATION_KEYS).and_then(|value| approval_mode(&value, log));
    let is_extension = |(key, _): &(String, Json)| key.starts_with("x-") && !is_our_annotation(key);
    let (extensions, rest): (Map, Map) = rest.into_iter().partition(is_extension);
    for key in rest.keys() {
        let message = "left out, because a contract has no place for it";
        log.note(&child_pointer("", key), message);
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
    ];
    let members = members
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Json::object(members.chain(extensions))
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
    log.note("/description", message);
    title.filter(is_text).cloned().unwrap_or(log.tool.into())
}

/// Any value but a clear no asks for approval, which is the safe reading.
fn approval_mode(value: &Json, log: &mut ChangeLog<'_>) -> Option<Json> {
    let word = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_lowercase);
    if matches!(word.as_str(), "disabled" | "false") {
        return None;
    }
    let message = "set to `always_require`, because calls need confirmation";
    log.note("/approval_mode", message);
    Some("always_require".into())
}

fn flag(value: Json, pointer: &str, log: &mut ChangeLog<'_>) -> Json {
    match unquoted(&value) {
        Some(meant @ Json::Bool(_)) => {
            log.note(pointer, format!("changed {value} to {meant}"));
            meant
        }
        _ => value,
    }
}

fn parameters(
    published: Option<Json>,
    enclosing: &[Json],
    log: &mut ChangeLog<'_>,
) -> Option<Json> {
    let mut log = log.part("/parameters");
    if published.is_none() {
        log.note("", "there were none, so the tool takes no arguments");
    }
    published.map(|json| schema::fix_parameters(unwrapped(json), enclosing, &mut log))
}

/// Bedrock writes `{"json": SCHEMA}`.
fn unwrapped(schema: Json) -> Json {
    let is_alone = schema.as_object().is_some_and(|members| members.len() == 1);
    let inner = schema.get("json").filter(|_| is_alone).cloned();
    inner.unwrap_or(schema)
}

fn annotations(mut value: Json, log: &mut ChangeLog<'_>) -> Json {
    if let Some(members) = value.as_object_mut() {
        members.retain(|_, member| !member.is_null());
        for (key, hint) in members.iter_mut().filter(|(key, _)| key.ends_with("Hint")) {
            *hint = flag(hint.clone(), &child_pointer("/annotations", key), log);
        }
    }
    value
}

fn examples(published: &Json, parameters: Option<&Json>, log: &mut ChangeLog<'_>) -> Option<Json> {
    let schema = parameters.and_then(|schema| Schema::compile_arguments(schema).ok());
    let listed = published
        .as_array()
        .unwrap_or(std::slice::from_ref(published));
    let mut kept = Vec::new();
    for (index, arguments) in listed.iter().enumerate() {
        let verdict = schema
            .as_ref()
            .map(|schema| schema.read_value(arguments, true));
        let fault = verdict.and_then(|verdict| verdict.err()?.faults().first().cloned());
        match fault {
            Some(fault) => log.note(
                &format!("/examples/{index}"),
                format!("removed, because it would be refused: {fault}"),
            ),
            None => kept.push(Json::object([("arguments", arguments.clone())])),
        }
    }
    (!kept.is_empty()).then(|| kept.into())
}
