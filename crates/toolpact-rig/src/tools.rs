//! From a conversation to rig's tools.

use std::{fmt, sync::Arc};

use rig_core::{message::ToolName, tool::DynamicTool};
use toolpact::{Conversation, Output, Pending, Provider, RegistryError, ToolError};

use crate::{
    convert,
    dispatch::{Decision, Dispatcher},
};

/// Makes rig tools of one conversation's tools.
///
/// They share that conversation's context and limits, so make new ones, and a new agent, for each
/// conversation.
#[must_use = "`build` makes the tools"]
pub struct Tools<C>(Dispatcher<C>);

impl<C: Send + Sync + 'static> Tools<C> {
    /// Takes a `Conversation`, or an `Arc` of one that the application goes on using.
    pub fn new(conversation: impl Into<Arc<Conversation<C>>>) -> Self {
        Self(Dispatcher {
            conversation: conversation.into(),
            decide: None,
            answer: None,
        })
    }

    /// Decides on each valid call that needs approval, while the agent waits. Without this, all such
    /// calls are denied. So is one whose run is dropped during the wait. Show the approver
    /// [`Pending::message`] beside [`Pending::arguments`].
    pub fn on_approval<F>(mut self, decide: impl Fn(Pending) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Decision> + Send + 'static,
    {
        self.0.decide = Some(Box::new(move |pending| Box::pin(decide(pending))));
        self
    }

    /// Answers each valid call of a declaration-only tool. Without this, those tools are left out.
    /// An answer that does not meet the tool's `returns` fails the call, as does a dropped run.
    pub fn on_external<F>(mut self, answer: impl Fn(Pending) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        self.0.answer = Some(Box::new(move |pending| Box::pin(answer(pending))));
        self
    }

    /// The tools, with their descriptions and schemas in the form of the model's `provider`.
    /// It fails where [`Registry::declarations`](toolpact::Registry::declarations) does.
    ///
    /// A failed call gives a `ToolExecutionError` whose text is what the model may read. Its source
    /// is the [`toolpact::Failure`], for the application.
    ///
    /// Text and JSON go to the model as text and PNG, JPEG, GIF and WebP as images, and rig itself handles arguments that
    /// are no JSON object.
    pub fn build(self, provider: Provider) -> Result<Vec<DynamicTool>, RegistryError> {
        let dispatcher = Arc::new(self.0);
        let registry = dispatcher.conversation.registry();
        let offered = registry
            .tools()
            .filter(|tool| dispatcher.answer.is_some() || !tool.is_declaration_only());
        let registry = registry.only(offered.map(|tool| tool.name()))?;
        let declarations = registry.declarations(provider)?;
        let tools = registry.tools().zip(declarations.iter());
        Ok(tools
            .map(|(tool, declaration)| dynamic_tool(tool.name(), declaration, dispatcher.clone()))
            .collect())
    }
}

fn dynamic_tool<C: Send + Sync + 'static>(
    name: &str,
    declaration: &str,
    dispatcher: Arc<Dispatcher<C>>,
) -> DynamicTool {
    let (description, schema) = convert::description_and_schema(declaration);
    let rig_name = ToolName::new(name).expect("a registry has no empty name");
    let name = name.to_owned();
    DynamicTool::new(rig_name, description, schema, move |arguments| {
        let dispatcher = dispatcher.clone();
        let name = name.clone();
        Box::pin(async move { convert::result(&dispatcher.call(name, &arguments).await) })
    })
}

impl<C> fmt::Debug for Tools<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tools")
            .field("conversation", &self.0.conversation)
            .finish_non_exhaustive()
    }
}
