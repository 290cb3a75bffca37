//! Defaults and examples that do not meet their own schema.

use toolpact_schema::{Json, Schema};

use super::editor::SchemaEditor;
use crate::import::{
    changes::ChangeLog,
    edit::{as_text, rewrite_keywords, unquoted},
};

/// A schema that does not compile is left as it is.
pub(in crate::import) fn fix(schema: Json, log: &mut ChangeLog<'_>) -> Json {
    let Ok(compiled) = Schema::compile(&schema) else {
        return schema;
    };
    rewrite_keywords(&schema, |pointer, keywords| {
        let mut editor = SchemaEditor::new(keywords, pointer, log);
        fix_default(&mut editor, &compiled);
        fix_examples(&mut editor, &compiled);
    })
}

/// What the author meant by a value that does not fit: the same thing, in the schema's own type.
fn coerced(editor: &SchemaEditor<'_, '_>, compiled: &Schema, value: &Json) -> Option<Json> {
    let listed = editor.get("enum").unwrap_or_default();
    let is_same_word = |other: &&Json| {
        let words = other.as_str().zip(value.as_str());
        words.is_some_and(|(left, right)| left.eq_ignore_ascii_case(right))
    };
    let mut same_words = listed.as_array().into_iter().flatten().filter(is_same_word);
    let only_word = same_words.next().filter(|_| same_words.next().is_none());
    // An empty text, or a word such as "None", stands for no value and not for a list of one.
    let items = editor.keywords.get("items");
    let is_item = items.is_some_and(|items| items.get("enum").is_some());
    let candidates = [
        unquoted(value).filter(|value| !value.is_null()),
        as_text(value),
        matches!(value, Json::Integer(0 | 1)).then(|| Json::Bool(*value == Json::Integer(1))),
        only_word.cloned(),
        is_item.then(|| Json::array([value.clone()])),
    ];
    let mut candidates = candidates.into_iter().flatten();
    candidates.find(|candidate| compiled.check_at(editor.pointer, candidate).is_ok())
}

fn fix_default(editor: &mut SchemaEditor<'_, '_>, compiled: &Schema) {
    let Some(default) = editor.get("default").filter(|value| !value.is_null()) else {
        return;
    };
    // Where only some texts are allowed, the word is one of them.
    let word = default.as_str().unwrap_or_default();
    let other_text = Json::from(word.replace(['u', 'o'], "x").replace('U', "X"));
    let takes_any_text = || compiled.check_at(editor.pointer, &other_text).is_ok();
    let is_null_word = |word: &str| word.eq_ignore_ascii_case("null") || word == "None";
    if default.as_str().is_some_and(is_null_word) && takes_any_text() {
        return editor.remove("default", "it stands for no value");
    }
    let Err(fault) = compiled.check_at(editor.pointer, &default) else {
        return;
    };
    let reason = format!("it did not meet its schema: {fault}");
    match coerced(editor, compiled, &default) {
        Some(value) => editor.set("default", value, &reason),
        None => editor.remove("default", &reason),
    }
}

fn fix_examples(editor: &mut SchemaEditor<'_, '_>, compiled: &Schema) {
    let Some(Json::Array(published)) = editor.get("examples") else {
        return;
    };
    let valid = |example: &Json| match compiled.check_at(editor.pointer, example) {
        Ok(()) => Some(example.clone()),
        Err(_) => coerced(editor, compiled, example),
    };
    let kept: Vec<_> = published.iter().filter_map(valid).collect();
    if kept == *published {
        return;
    }
    // OpenAPI's one `example` of a list often becomes `examples` without a list around it.
    let whole = Json::Array(published);
    if !kept.is_empty() {
        editor.set("examples", kept.into(), "some did not meet the schema");
    } else if compiled.check_at(editor.pointer, &whole).is_ok() {
        let reason = "they are one example's items";
        editor.set("examples", Json::array([whole]), reason);
    } else {
        editor.remove("examples", "none met the schema");
    }
}
