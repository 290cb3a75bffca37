mod derives;
mod errors;
mod losses;
mod newtypes;
mod reading;

use own_types_tests::tools;
use toolpact::{Outcome, Registry, ToolCall};

mod plain_mock {
    toolpact::include_mock!(own_types_tests::plain, "plain");
}

mod mock {
    toolpact::include_mock!(own_types_tests::tools);
}

const INTERNAL: &str = "The tool failed with an internal error.";

fn registry(mock: mock::Mock) -> Registry<()> {
    Registry::new().with(tools::Tools(mock)).unwrap()
}

fn call(registry: &Registry<()>, tool: &str, arguments: &str) -> Outcome {
    pollster::block_on(
        registry
            .conversation(())
            .call(ToolCall::new("1", tool, arguments)),
    )
}

/// What the model reads.
fn said(registry: &Registry<()>, tool: &str, arguments: &str) -> String {
    call(registry, tool, arguments)
        .result()
        .unwrap()
        .output()
        .to_string()
}
