//! The changes that let a tool do more, or make it look safer, than it did.

use toolpact_contract::Tool;
use toolpact_manifest::ApprovalMode;
use toolpact_schema::Json;

/// Whether the setting at `path` is a safeguard, and is weaker in `new`.
pub(super) fn is_weakened(path: &str, old: &Tool, new: &Tool) -> bool {
    let strength = |tool: &Tool| match tool.policy.approval {
        ApprovalMode::Never => 0,
        ApprovalMode::Conditional => 1,
        ApprovalMode::Always => 2,
    };
    // Clients differ in what they assume of an absent hint, so it lies between the two values.
    let looks_safer = |hint: &str, safe_value: bool| {
        let value = |tool: &Tool| tool.annotations.as_ref()?.get(hint).and_then(Json::as_bool);
        match (value(old), value(new)) {
            (before, Some(after)) => after == safe_value && before != Some(after),
            (Some(before), None) => before && !safe_value,
            (None, None) => false,
        }
    };
    let both = [old, new];
    match path {
        "/approval_mode" => strength(new) < strength(old),
        "/max_result" => is_raised(both.map(|tool| Some(tool.max_result.as_ref()?.bytes))),
        "/max_invocations" => is_raised(both.map(|tool| tool.policy.max_invocations)),
        "/max_invocation_exceptions" => {
            is_raised(both.map(|tool| tool.policy.max_invocation_exceptions))
        }
        "/timeout" => is_raised(both.map(|tool| tool.policy.timeout)),
        _ => match path.strip_prefix("/annotations/") {
            Some(hint @ ("readOnlyHint" | "idempotentHint")) => looks_safer(hint, true),
            Some(hint @ ("destructiveHint" | "openWorldHint")) => looks_safer(hint, false),
            _ => false,
        },
    }
}

fn is_raised<T: Ord>([old, new]: [Option<T>; 2]) -> bool {
    old.is_some_and(|old| new.is_none_or(|new| new > old))
}
