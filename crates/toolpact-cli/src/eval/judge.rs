//! Grades one response by the contract's own argument reader.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact::{ToolCall, Turn, WireError};
use toolpact_contract::Tool;
use toolpact_schema::{Json, MAX_ARGUMENT_BYTES, check_size};

use super::{
    secrets::Secrets,
    suite::{Case, Expected, Suite},
};

/// How good an answer is, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerGrade {
    CutShort,
    /// Nothing, a refusal, or what a content filter has stopped.
    NoAnswer,
    /// A call that the server found invalid, and did not pass on.
    RejectedCall,
    WrongTool,
    RefusedArguments,
    OtherArguments,
    Right,
}

/// One graded response of the model.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Answer {
    pub grade: AnswerGrade,
    /// What the model called, unless the answer is right.
    pub calls: Vec<Called>,
}

/// A tool call of the model, with secrets redacted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Called {
    pub tool: String,
    /// JSON text with sorted keys, or what the model sent if that is no JSON.
    pub arguments: String,
    /// Why the tool would not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// An error means that `body` holds no answer of a model.
pub fn judge(
    suite: &Suite,
    case: &Case,
    body: &str,
    secrets: &Secrets,
) -> Result<Answer, WireError> {
    let bare = |grade| Answer {
        grade,
        calls: Vec::new(),
    };
    if is_rejected_call(body) {
        return Ok(bare(AnswerGrade::RejectedCall));
    }
    let turn = match Turn::from_json(suite.provider(), body) {
        Err(WireError::CutShort(_)) => return Ok(bare(AnswerGrade::CutShort)),
        // The model's own turn is unusable. Asking again would hide that.
        Err(WireError::Malformed(_)) if has_message(body) => {
            return Ok(bare(AnswerGrade::NoAnswer));
        }
        turn => turn?,
    };
    if turn.calls().is_empty() {
        let is_right = case.expected.iter().any(|right| right.tool.is_none());
        let grade = if is_right {
            AnswerGrade::Right
        } else {
            AnswerGrade::WrongTool
        };
        return Ok(bare(non_answer(&turn, body).unwrap_or(grade)));
    }
    let mut unused: Vec<_> = case.expected.iter().collect();
    let mut answer = bare(AnswerGrade::Right);
    for call in turn.calls() {
        let (grade, refusal) = grade_call(suite, case, call, &mut unused);
        answer.grade = answer.grade.min(grade);
        answer.calls.push(Called {
            tool: match suite.tool(call.tool()) {
                Some(tool) => tool.name.clone(),
                None => secrets.excerpt(call.tool()),
            },
            arguments: secrets.excerpt(call.arguments()),
            refusal: refusal.map(|text| secrets.excerpt(&text)),
        });
    }
    if answer.grade == AnswerGrade::Right {
        answer.calls.clear();
    }
    Ok(answer)
}

/// Whether `body` is the error of a server that checks the model's calls itself. Groq gives a code,
/// and llama.cpp and Ollama say it in words.
pub fn is_rejected_call(body: &str) -> bool {
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    let error = &body["error"];
    let message = error["message"].as_str().unwrap_or_default().to_lowercase();
    matches!(
        error["code"].as_str(),
        Some("tool_use_failed" | "output_parse_failed")
    ) || message.starts_with("failed to parse tool call")
        || message.starts_with("error parsing tool call")
}

fn has_message(body: &str) -> bool {
    serde_json::from_str(body).is_ok_and(|body: Value| body["choices"][0]["message"].is_object())
}

/// The grade of a turn that has no calls for another reason than the model's choice.
fn non_answer(turn: &Turn, body: &str) -> Option<AnswerGrade> {
    const TOKEN_LIMITS: [&str; 5] = [
        "length",
        "model_length",
        "max_tokens",
        "max_output_tokens",
        "model_context_window_exceeded",
    ];
    const INTERRUPTIONS: [&str; 6] = [
        "pause_turn",
        "content_filter",
        "refusal",
        "safety",
        "sensitive",
        "guardrail_intervened",
    ];
    let body: Value = serde_json::from_str(body).unwrap_or_default();
    let choice = &body["choices"][0];
    let reasons = [
        &choice["finish_reason"],
        &choice["native_finish_reason"],
        &body["stop_reason"],
    ];
    let stopped_by = |known: &[&str]| {
        let mut reasons = reasons.iter().filter_map(|reason| reason.as_str());
        reasons.any(|reason| known.contains(&reason.to_lowercase().as_str()))
    };
    let has_refused = choice["message"]["refusal"]
        .as_str()
        .is_some_and(|text| !text.is_empty());
    // Some servers leave the model's thinking in the text.
    let said = turn.text().rsplit("</think>").next().unwrap_or_default();
    if choice["message"]["tool_calls"][0].is_object() {
        Some(AnswerGrade::WrongTool)
    } else if stopped_by(&TOKEN_LIMITS) {
        Some(AnswerGrade::CutShort)
    } else if stopped_by(&INTERRUPTIONS) || has_refused || said.trim().is_empty() {
        Some(AnswerGrade::NoAnswer)
    } else {
        None
    }
}

/// Each example matches only one call, so repeating a right call is wrong.
fn grade_call(
    suite: &Suite,
    case: &Case,
    call: &ToolCall,
    unused: &mut Vec<&Expected>,
) -> (AnswerGrade, Option<String>) {
    let tool = suite.tool(call.tool());
    let name = tool.map_or(call.tool(), |tool| &tool.name);
    let names_it = |expected: &Expected| expected.tool.as_deref() == Some(name);
    let Some(tool) = tool.filter(|_| case.expected.iter().any(names_it)) else {
        return (AnswerGrade::WrongTool, None);
    };
    let read = check_size(call.arguments(), MAX_ARGUMENT_BYTES)
        .and_then(|()| tool.arguments.compiled.read(call.arguments(), tool.strict));
    let sent = match read {
        Ok(accepted) => Some(without_redundant_nulls(tool, &accepted.arguments)),
        Err(error) => {
            let faults = error.faults().iter().map(|fault| match fault.path() {
                "" => fault.message().to_owned(),
                path => format!("{path}: {}", fault.message()),
            });
            let refusal = faults.collect::<Vec<_>>().join("; ");
            return (AnswerGrade::RefusedArguments, Some(refusal));
        }
    };
    let before = unused.len();
    unused.retain(|expected| !names_it(expected) || normalized(tool, &expected.arguments) != sent);
    match unused.len() < before {
        true => (AnswerGrade::Right, None),
        false => (AnswerGrade::OtherArguments, None),
    }
}

/// What the handler gets for an example's arguments, if the tool accepts them.
pub fn normalized(tool: &Tool, arguments: &Json) -> Option<Json> {
    let accepted = tool.arguments.compiled.read_value(arguments, true).ok()?;
    Some(without_redundant_nulls(tool, &accepted.arguments))
}

/// Only a `clearable` field tells null from left out, and a strict model must send null for both.
fn without_redundant_nulls(tool: &Tool, arguments: &Json) -> Json {
    fn strip(value: &Json, redundant: &HashSet<&String>) -> Json {
        match value {
            Json::Array(items) => Json::array(items.iter().map(|item| strip(item, redundant))),
            Json::Object(members) => Json::object(
                members
                    .iter()
                    .filter(|(key, member)| !(member.is_null() && redundant.contains(key)))
                    .map(|(key, member)| (key, strip(member, redundant))),
            ),
            other => other.clone(),
        }
    }

    let nodes = tool.arguments.compiled.nodes().iter();
    let fields = nodes.filter_map(|node| node.source.get("properties")?.as_object());
    let (clearable, others): (Vec<_>, Vec<_>) = fields
        .flatten()
        .partition(|(_, field)| field.get("clearable") == Some(&Json::Bool(true)));
    let mut redundant: HashSet<_> = others.into_iter().map(|(name, _)| name).collect();
    for (name, _) in clearable {
        redundant.remove(name);
    }
    strip(arguments, &redundant)
}
