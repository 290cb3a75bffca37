//! Reads the keys of a tool that decide whether and how long its handler runs.

use std::time::Duration;

use toolpact_manifest::{ApprovalMode, MaxResult, Policy};
use toolpact_schema::Json;

use crate::{lints, report::Report, source::Span, yaml::Node};

/// Keys that would never take effect beside a flag that is `true`, and why.
const POINTLESS: &[(&str, &str, &str)] = &[
    ("timeout", "sync", "nothing can interrupt a plain function"),
    ("timeout", "declaration_only", "there is no handler to time"),
    ("sync", "declaration_only", "there is no handler"),
];

pub(super) fn policy(tool: &Node, report: &mut Report) -> Policy {
    for (key, flag, reason) in POINTLESS {
        if let (Some(entry), Some(other)) = (tool.entry(key), tool.entry(flag))
            && other.value.as_bool() == Some(true)
            && entry.value.as_bool() != Some(false)
        {
            report.conflict(entry, other, &format!("remove one of the two: {reason}"));
        }
    }
    Policy {
        declaration_only: report.flag_at(tool, "declaration_only").unwrap_or(false),
        approval: approval(tool, report).unwrap_or_default(),
        max_invocations: limit(tool, "max_invocations", report),
        max_invocation_exceptions: limit(tool, "max_invocation_exceptions", report),
        timeout: timeout(tool, report),
    }
}

pub(super) const MAX_RESULT_KEYS: &[&str] = &["bytes", "hint"];

/// The `max_result` of a tool or a contract. A key that it lacks is taken from `inherited`.
pub(super) fn max_result(
    holder: &Node,
    inherited: Option<&MaxResult>,
    report: &mut Report,
) -> Option<MaxResult> {
    let Some(node) = holder.get("max_result") else {
        return inherited.cloned();
    };
    let help = "write `max_result: {bytes: 8000, hint: Narrow the search.}`";
    if node.entries().is_none() {
        report.wrong_type("`max_result`", node, "a map", help);
        return None;
    }
    report.unknown_keys(node, "`max_result`", MAX_RESULT_KEYS);
    if node.get("bytes").is_none() && inherited.is_none() {
        let message = "`max_result` has no `bytes`";
        report.error("missing-key", &node.span, message, help);
    }
    let hint = report.text_at(node, "hint");
    if let Some(entry) = node.entry("hint") {
        lints::yaml::in_sentence(entry, report);
    }
    let bytes = limit(node, "bytes", report).map(|bytes| bytes as usize);
    Some(MaxResult {
        bytes: bytes.or(inherited.map(|inherited| inherited.bytes))?,
        hint: hint.map(str::to_owned).or_else(|| inherited?.hint.clone()),
    })
}

pub(super) fn hint_span(holder: &Node) -> Option<Span> {
    Some(holder.get("max_result")?.get("hint")?.span.clone())
}

fn approval(tool: &Node, report: &mut Report) -> Option<ApprovalMode> {
    let node = tool.get("approval_mode")?;
    if let Some(is_required) = node.as_bool() {
        let meant = if is_required {
            ApprovalMode::Always
        } else {
            ApprovalMode::Never
        };
        let help = format!("write `approval_mode: {}`", meant.as_str());
        report.wrong_type("`approval_mode`", node, "the name of a mode", &help);
        return None;
    }
    let word = report.text("approval_mode", node)?;
    let known = ApprovalMode::ALL.map(ApprovalMode::as_str);
    let position = known.iter().position(|name| *name == word);
    if position.is_none() {
        report.unknown_value("approval mode", word, node, &known);
    }
    position.map(|position| ApprovalMode::ALL[position])
}

pub(super) fn limit(tool: &Node, key: &str, report: &mut Report) -> Option<u64> {
    let node = tool.get(key)?;
    let count = node.scalar().and_then(Json::as_f64);
    let count = count.filter(|count| *count >= 1.0 && count.fract() == 0.0);
    if count.is_none() {
        let help = format!("write a count such as `{key}: 3`, or remove the key");
        report.wrong_type(&format!("`{key}`"), node, "a whole number from 1 up", &help);
    }
    count.map(|count| count as u64)
}

fn timeout(tool: &Node, report: &mut Report) -> Option<Duration> {
    let node = tool.get("timeout")?;
    let timeout = match node.scalar() {
        Some(Json::String(text)) => humantime::parse_duration(text).ok(),
        other => other
            .and_then(Json::as_f64)
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
    };
    let timeout = timeout.filter(|timeout| !timeout.is_zero());
    if timeout.is_none() {
        let help = "write seconds, as in `timeout: 30`, or add a unit: `500ms`, `30s`, `2m`";
        report.wrong_type("`timeout`", node, "a time above zero", help);
    }
    timeout
}
