//! Tool choice in each provider's spelling.

use serde_json::json;
use toolpact::{Provider::*, ToolChoice};

use crate::{assert_json, assert_refused};

#[test]
fn each_choice_is_spelled_or_refused() {
    let choices = [
        ToolChoice::Auto,
        ToolChoice::None,
        ToolChoice::Required,
        ToolChoice::Tool("now".into()),
    ];
    let gemini = |config| json!({"functionCallingConfig": config});
    // `null` is a field to leave out, and `false` a refusal.
    for (provider, expected) in [
        (
            OpenAi,
            json!(["auto", "none", "required", {"type": "function", "function": {"name": "now"}}]),
        ),
        (
            OpenAiResponses,
            json!(["auto", "none", "required", {"type": "function", "name": "now"}]),
        ),
        (
            Anthropic,
            json!([{"type": "auto"}, {"type": "none"}, {"type": "any"}, {"type": "tool", "name": "now"}]),
        ),
        (
            Gemini,
            json!([
                gemini(json!({"mode": "AUTO"})),
                gemini(json!({"mode": "NONE"})),
                gemini(json!({"mode": "ANY"})),
                gemini(json!({"mode": "ANY", "allowedFunctionNames": ["now"]})),
            ]),
        ),
        (
            Bedrock,
            json!([{"auto": {}}, false, {"any": {}}, {"tool": {"name": "now"}}]),
        ),
        (Ollama, json!([null, false, false, false])),
        (Mcp, json!([null, false, false, false])),
        (Adaline, json!([null, false, false, false])),
    ] {
        for (choice, expected) in choices.iter().zip(expected.as_array().unwrap()) {
            let spelled = choice.to_value(provider);
            if *expected == false {
                assert_refused!(spelled, Unsupported, provider.as_str());
            } else {
                assert_json(spelled.unwrap(), expected.clone());
            }
        }
    }
}
