//! What happens to a result between its handler and the model.

use toolpact_schema::{ArgumentError, Json, Schema, summary};

use super::{
    futures::catch_panic, info::ToolInfo, outcome::Outcome, prefix::Renaming, registry::Registry,
    toolset::Entry, unfinished::SlotGuard,
};
use crate::{
    call::ToolCall,
    cut::cut,
    output::{Output, Part},
    result::{Failure, ToolResult},
};

/// Why `output` does not meet the tool's `returns`, if it has any.
pub(super) fn check_result(tool: &ToolInfo, output: &Output) -> Result<(), Failure> {
    let (Some(returns), Some(json)) = (&tool.spec.returns, output.as_json()) else {
        return Ok(());
    };
    let value = Json::parse(json).map_err(|error| Failure::InvalidResult(error.to_string()))?;
    check_value(returns.get(), &value).map_err(|error| Failure::InvalidResult(summary(&error)))
}

fn check_value(returns: &Schema, value: &Json) -> Result<(), ArgumentError> {
    returns.check_serialized(returns.root().shape, value, true)
}

impl<C> Entry<C> {
    /// The tool's `returns`, unless a `format_result` hook has taken it out of the declarations.
    fn declared_returns(&self) -> Option<&Schema> {
        let returns = self.info.spec.returns.as_ref()?;
        self.format_hook.is_none().then(|| returns.get())
    }
}

/// A successful result, after the tool's `format_result` hook.
pub(super) fn formatted<C>(
    entry: Option<&Entry<C>>,
    call: &ToolCall,
    output: Output,
) -> ToolResult {
    let hook = entry.and_then(|entry| entry.format_hook.as_ref());
    let formatted = hook.map(|format_hook| catch_panic(|| format_hook(&output)));
    let mut result = ToolResult::done(call, output);
    match formatted {
        Some(Ok(formatted)) => result.replace_output(formatted),
        Some(Err(panic)) => result = result.withheld(panic),
        None => {}
    }
    result
}

/// The result of a call that did not run here, cut as if it had.
pub fn fitted_result<C>(
    registry: &Registry<C>,
    call: &ToolCall,
    mut result: ToolResult,
) -> ToolResult {
    registry.fit_to_contract(registry.entry_of(call), &mut result);
    result
}

impl<C> Registry<C> {
    /// Reports a failure, cuts the result to the size cap, and records it in the paused response if the
    /// call is part of one.
    pub(super) fn finish(
        &self,
        slot_guard: &SlotGuard<'_>,
        sent: &ToolCall,
        result: ToolResult,
    ) -> Outcome {
        let mut result = result.answering(sent);
        self.hooks.explain(&mut result);
        self.report(sent, &result);
        let entry = self.entry_of(sent);
        if let Some(entry) = entry {
            self.name_tools_with_prefix(&entry.info, &mut result);
        }
        self.fit_to_contract(entry, &mut result);
        self.note_output_schema(sent, &mut result);
        slot_guard.finish(&result);
        result.into()
    }

    /// Makes the output meet the size limit, and keeps JSON that breaks `returns` from passing for it.
    fn fit_to_contract(&self, entry: Option<&Entry<C>>, result: &mut ToolResult) {
        let returns = entry
            .and_then(Entry::declared_returns)
            .filter(|_| !result.is_error());
        let is_valid =
            |value: &Json| returns.is_none_or(|returns| check_value(returns, value).is_ok());
        // The handler's own result has been checked. Middleware may have given another.
        if returns.is_some() && !self.layers.is_empty() {
            let checked = result.output().parts().iter().map(|part| match part {
                Part::Json(json) if !Json::parse(json).is_ok_and(|value| is_valid(&value)) => {
                    Part::Text(json.clone())
                }
                other => other.clone(),
            });
            result.replace_output(Output(checked.collect()));
        }

        let is_refusal = result.failure().is_some_and(Failure::is_before_handler);
        let own = entry
            .and_then(|entry| entry.info.spec.max_result.as_ref())
            .filter(|_| !is_refusal);
        let limits = [own.map(|own| own.bytes), self.settings.max_result_bytes];
        let hint = own.and_then(|own| own.hint.as_deref());
        if let Some(limit) = limits.into_iter().flatten().min()
            && let Some(output) = cut(result.output(), limit, hint, &is_valid)
        {
            result.replace_output(output);
        }
    }

    /// An error's sentence names the tool's siblings as the contract does.
    fn name_tools_with_prefix(&self, tool: &ToolInfo, result: &mut ToolResult) {
        if tool.prefix().is_empty() || !matches!(result.failure(), Some(Failure::Error(_))) {
            return;
        }
        let siblings = self.tools().filter(|other| other.prefix() == tool.prefix());
        let renaming = Renaming {
            prefix: tool.prefix(),
            names: siblings.map(|other| &*other.spec.name).collect(),
        };
        if let [Part::Text(text)] = result.output().parts() {
            result.replace_output(renaming.in_text(text).into());
        }
    }

    /// Tells the application of the result's failure, if it has one. No lock may be held.
    pub(super) fn report(&self, sent: &ToolCall, result: &ToolResult) {
        if let Some(failure) = result.failure() {
            self.hooks
                .report(&self.masked(&self.with_current_name(sent)), failure);
        }
    }

    /// Tells `result` if its tool is declared with an output schema, and what in it is secret.
    pub(super) fn note_output_schema(&self, sent: &ToolCall, result: &mut ToolResult) {
        let Some(entry) = self.entry_of(sent) else {
            return;
        };
        if let Some(returns) = entry.declared_returns() {
            result.promise_json(returns);
        }
        // A `format_result` hook may have written the secrets into its text.
        if let Some(returns) = &entry.info.spec.returns {
            result.mask_secrets(returns.get());
        }
    }
}
