//! A call as a `tracing` span, under OpenTelemetry's names for generative AI.

use toolpact_schema::shortened;
use tracing::{
    Span,
    field::{Empty, display},
    info_span,
};

use super::{info::ToolInfo, outcome::Outcome, registry::Registry};
use crate::{call::ToolCall, result::Failure};

/// The name of an unknown tool is the model's own text, and is shortened.
pub(super) fn open<C>(registry: &Registry<C>, call: &ToolCall) -> Span {
    let description = registry.tool_of(call).map(ToolInfo::description);
    let arguments = || registry.masked(call).arguments().to_owned();
    let name = || description.map_or_else(|| shortened(call.tool()), |_| call.tool().to_owned());
    info_span!(
        target: "toolpact",
        "execute_tool",
        otel.name = format!("execute_tool {}", name()),
        otel.status_code = Empty,
        gen_ai.operation.name = "execute_tool",
        gen_ai.tool.name = name(),
        "gen_ai.tool.type" = "function",
        gen_ai.tool.description = description,
        gen_ai.tool.call.id = call.id(),
        gen_ai.tool.call.arguments = registry.settings.traces_content.then(arguments),
        gen_ai.tool.call.result = Empty,
        "error.type" = Empty,
        toolpact.outcome = Empty,
    )
}

pub(super) fn close(span: &Span, outcome: &Outcome, traces_content: bool) {
    if span.is_disabled() {
        return;
    }
    let word = match outcome {
        Outcome::Done(_) => "done",
        Outcome::Failed(result) => {
            let kind = result.failure().map_or("tool_error", Failure::kind);
            span.record("error.type", kind);
            span.record("otel.status_code", "ERROR");
            "failed"
        }
        Outcome::NeedsApproval(_) => "needs_approval",
        Outcome::External(_) => "external",
    };
    span.record("toolpact.outcome", word);
    if traces_content && let Some(result) = outcome.result() {
        span.record("gen_ai.tool.call.result", display(result.masked_output()));
    }
}
