//! Makes a toolset of a generated `Tools`.

use std::{any::TypeId, future::ready, sync::Arc};

use serde::Serialize;
use toolpact_schema::{ArgumentError, Repair};

use super::{embedded::Embedded, finite::has_only_finite_numbers};
use crate::{
    approval::Approval,
    dispatch::{Arguments, Runner, Running, ToolInfo, Toolset},
    invocation::Invocation,
    output::Output,
    result::UnwritableResult,
    tool_error::ToolError,
    typed_call::{Calls, ContractTool, read_call},
};

/// The generated `Tools`.
#[allow(missing_docs)]
pub trait Generated: Send + Sync + 'static {
    type Context: Send + Sync + 'static;
    type Call: Calls;

    /// `None` for a tool without an approval rule.
    fn needs_approval<'a>(
        &'a self,
        cx: Invocation<'a, Self::Context>,
        call: &'a Self::Call,
    ) -> Option<Running<'a, Approval>>;

    /// `None` for a declaration-only tool.
    fn run<'a>(
        &'a self,
        cx: Invocation<'a, Self::Context>,
        call: Self::Call,
    ) -> Option<Running<'a>>;
}

type Answer<T> = Result<T, ToolError>;

/// The future of an async method.
pub fn running<'a, T>(
    future: impl Future<Output = Answer<T>> + Send + 'a,
) -> Option<Running<'a, T>> {
    Some(Box::pin(future))
}

/// The answer of a sync method.
pub fn finished<'a, T: Send + 'a>(answer: Answer<T>) -> Option<Running<'a, T>> {
    running(ready(answer))
}

/// Turns a `returns` type into JSON. It takes a boxed future so that it is compiled once per type,
/// and not once per tool.
pub fn typed<'a, T: Serialize + 'a>(future: Option<Running<'a, T>>) -> Option<Running<'a>> {
    let future = future?;
    running(async {
        let result = future.await?;
        let output = Output::json(&result).map_err(|error| UnwritableResult(error.to_string()))?;
        // serde_json writes such a number as null.
        if output.as_json().is_some_and(|json| json.contains("null"))
            && !has_only_finite_numbers(&result)
        {
            return Err(UnwritableResult("it holds NaN or an infinite number".into()).into());
        }
        Ok(output)
    })
}

/// The runner of the tool at an index of a generated `Tools`.
struct GeneratedRunner<G> {
    tools: Arc<G>,
    index: usize,
}

impl<G: Generated> Runner<G::Context> for GeneratedRunner<G> {
    fn read(
        &self,
        tool: &ToolInfo,
        text: &str,
        repairs: &mut Vec<Repair>,
    ) -> Result<Arguments, ArgumentError> {
        Ok(Box::new(read_call::<G::Call>(
            tool.arguments(),
            tool.spec.strict,
            self.index,
            text,
            Some(repairs),
        )?))
    }

    fn needs_approval<'a>(
        &'a self,
        cx: Invocation<'a, G::Context>,
        arguments: &'a Arguments,
    ) -> Option<Running<'a, Approval>> {
        self.tools.needs_approval(cx, arguments.downcast_ref()?)
    }

    fn run<'a>(
        &'a self,
        cx: Invocation<'a, G::Context>,
        arguments: Arguments,
    ) -> Option<Running<'a>> {
        self.tools.run(cx, *arguments.downcast().ok()?)
    }
}

/// The contract's tools, handled by `tools`.
pub fn toolset<G: Generated>(contract: &Embedded, tools: G) -> Toolset<G::Context> {
    let contract = contract.get();
    let tools = Arc::new(tools);
    let mut toolset = Toolset::new(&contract.name);
    toolset.description.clone_from(&contract.description);
    toolset.search.clone_from(&contract.search);
    for (index, spec) in contract.tools.iter().enumerate() {
        toolset.push(
            spec.clone(),
            Some(ContractTool {
                call_type: TypeId::of::<G::Call>(),
                index,
            }),
            Arc::new(GeneratedRunner {
                tools: tools.clone(),
                index,
            }),
        );
    }
    toolset
}
