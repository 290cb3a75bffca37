//! The tools in a rig agent, which runs the loop itself.

use std::process::ExitCode;

use integrations::{Error, INSTRUCTIONS, MAX_TURNS, Options, terminal};
use order_support::Customer;
use rig_agent::AgentBuilder;
use rig_core::providers::openai::OpenAIConfig;
use toolpact::Provider;
use toolpact_rig::{Decision, Tools};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    terminal::finish(run(Options::read()).await)
}

async fn run(options: Options) -> Result<String, Error> {
    let config = OpenAIConfig::new(options.key.unwrap_or_default()).with_base_url(&options.url);
    let model = config.client().chat(options.model);

    let conversation = order_support::registry()?.conversation(Customer { id: 1 });
    let tools = Tools::new(conversation)
        .on_approval(|pending| async move {
            if terminal::approves(&pending) {
                Decision::Approve
            } else {
                Decision::Deny(terminal::DECLINED.into())
            }
        })
        .on_external(|pending| async move { terminal::answer(&pending) })
        .build(Provider::OpenAi)?;
    let agent = AgentBuilder::new(model)
        .preamble(INSTRUCTIONS)
        .dynamic_tools(tools)
        .build();
    let response = agent.prompt(options.prompt).max_turns(MAX_TURNS).await?;
    Ok(response.output())
}
