//! Makes a toolset of a generated `Tools`.

use std::{future::ready, sync::Arc};

use serde::Serialize;
use toolpact_schema::{ArgumentError, Repair};

use super::embedded::{Calls, Embedded, read_call};
use crate::{
    dispatch::{Arguments, Runner, Running, ToolInfo, Toolset},
    invocation::Invocation,
    output::Output,
    tool_error::ToolError,
};

/// The generated `Tools`.
#[allow(missing_docs)]
pub trait Generated: Send + Sync + 'static {
    type Context: Send + Sync + 'static;
    type Call: Calls;

    fn needs_approval(&self, cx: Invocation<'_, Self::Context>, call: &Self::Call) -> bool;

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
    running(async { Ok(Output::json(&future.await?)?) })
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

    fn needs_approval(&self, cx: Invocation<'_, G::Context>, arguments: &Arguments) -> bool {
        arguments
            .downcast_ref()
            .is_none_or(|call| self.tools.needs_approval(cx, call))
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
    let (contract_id, contract, tools) = (contract.id(), contract.get(), Arc::new(tools));
    let mut toolset = Toolset::new(&contract.name);
    toolset.description.clone_from(&contract.description);
    toolset.search.clone_from(&contract.search);
    for (index, spec) in contract.tools.iter().enumerate() {
        toolset.push(
            spec.clone(),
            contract_id,
            Arc::new(GeneratedRunner {
                tools: tools.clone(),
                index,
            }),
        );
    }
    toolset
}
