//! Grades one response by the contract's own argument reader.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use toolpact::{Stop, ToolCall, Turn, WireError};
use toolpact_schema::{MAX_ARGUMENT_BYTES, Map, check_size, summary};

use super::{
    secrets::Secrets,
    suite::{Case, Expected, Suite, is_read_only},
};
use crate::arguments::normalized;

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
    /// The tools that it searched or looked up with first, one entry for each response.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// Its words, if it is wrong to make no call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub said: Option<String>,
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
        steps: Vec::new(),
        said: None,
    };
    if is_rejected_call(body) {
        return Ok(bare(AnswerGrade::RejectedCall));
    }
    let message = &serde_json::from_str(body).unwrap_or(Value::Null)["choices"][0]["message"];
    let turn = match Turn::from_json(suite.provider, body) {
        Err(WireError::CutShort(_)) => return Ok(bare(AnswerGrade::CutShort)),
        // The model's own turn is unusable. Asking again would hide that.
        Err(WireError::Malformed(_)) if message.is_object() => {
            return Ok(bare(AnswerGrade::NoAnswer));
        }
        turn => turn?,
    };
    if turn.calls().is_empty() {
        // Some servers leave the model's thinking in the text.
        let words = turn.text().rsplit("</think>").next();
        let words = words.unwrap_or_default().trim();
        let grade = grade_without_calls(case, &turn.stop(), words, message);
        let mut answer = bare(grade);
        if grade != AnswerGrade::Right && !words.is_empty() {
            answer.said = Some(secrets.excerpt(words));
        }
        return Ok(answer);
    }
    let mut unused: Vec<_> = case.expected.iter().collect();
    let mut answer = bare(AnswerGrade::Right);
    // A look-up or a search beside another call does no harm.
    let is_look_up = |call: &&ToolCall| suite.is_look_up(case, call) || suite.is_search(call);
    let mut calls = Vec::from_iter(turn.calls());
    if !calls.iter().all(is_look_up) {
        calls.retain(|call| !is_look_up(call));
    }
    for call in calls {
        let (grade, refusal) = grade_call(suite, case, call, &mut unused);
        answer.grade = answer.grade.min(grade);
        let tool = suite.tool(call.tool());
        let schema = tool.map(|tool| &tool.arguments.compiled);
        let masked = schema
            .filter(|schema| schema.has_secrets())
            .map(|schema| schema.masked_text(call.arguments()));
        answer.calls.push(Called {
            tool: match tool {
                Some(tool) => tool.name.clone(),
                None => secrets.excerpt(call.tool()),
            },
            arguments: secrets.excerpt(masked.as_deref().unwrap_or(call.arguments())),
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
    error["code"] == "tool_use_failed"
        || error["code"] == "output_parse_failed"
        || message.starts_with("failed to parse tool call")
        || message.starts_with("error parsing tool call")
}

/// A turn can have no calls for other reasons than the model's choice.
fn grade_without_calls(case: &Case, stop: &Stop, words: &str, message: &Value) -> AnswerGrade {
    if message["tool_calls"][0].is_object() {
        AnswerGrade::WrongTool
    } else if *stop == Stop::TokenLimit {
        AnswerGrade::CutShort
    } else if !stop.is_complete() || words.is_empty() {
        AnswerGrade::NoAnswer
    } else if case.expected.iter().any(|right| right.tool.is_none()) {
        AnswerGrade::Right
    } else {
        AnswerGrade::WrongTool
    }
}

/// Each example matches only one call, so repeating a right call is wrong. Of a case's alternatives, a model
/// may take only one that writes.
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
        Ok(accepted) => normalized(tool, &accepted.arguments).unwrap_or(accepted.arguments),
        Err(error) => return (AnswerGrade::RefusedArguments, Some(summary(&error))),
    };
    // The call uses up the most exact answer that it meets, which leaves looser ones for the turn's other calls.
    let exactness = |expected: &Expected| {
        let listed = expected.arguments.as_object().map_or(0, Map::len);
        (!expected.is_partial, listed)
    };
    let met = unused
        .iter()
        .filter(|expected| names_it(expected) && expected.is_met_by(tool, &sent));
    let Some(used) = met.max_by_key(|expected| exactness(expected)).copied() else {
        return (AnswerGrade::OtherArguments, None);
    };
    unused.retain(|expected| *expected != used);
    if used.is_partial && !is_read_only(tool) {
        unused.clear();
    }
    (AnswerGrade::Right, None)
}
