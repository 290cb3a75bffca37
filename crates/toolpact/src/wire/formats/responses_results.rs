//! The items of OpenAI's Responses API that answer calls.

use serde_json::{Value, json};

use crate::wire::answer::{Answer, Attachment, ERROR_MARK};

pub(super) fn result(answer: &Answer<'_>) -> Value {
    let kind = answer.item["type"].as_str().unwrap_or_default();
    let is_error = answer.result.is_error();
    let given = || serde_json::from_str::<Value>(answer.result.output().as_json()?).ok();
    let text = || answer.split(media_part).0;
    let mut item = json!({"type": format!("{kind}_output"), "call_id": answer.id});
    match kind {
        "tool_search_call" => {
            let found = answer.result.found_declarations().into();
            let tools = given().filter(Value::is_array).unwrap_or(found);
            return json!({"type": "tool_search_output", "execution": "client", "call_id": answer.id, "status": "completed", "tools": tools});
        }
        "mcp_approval_request" => {
            let is_approved =
                !is_error && given().is_some_and(|given| given == true || given["approve"] == true);
            return json!({"type": "mcp_approval_response", "approval_request_id": answer.id, "approve": is_approved});
        }
        "apply_patch_call" => {
            item["status"] = if is_error { "failed" } else { "completed" }.into();
            item["output"] = text().into();
        }
        "shell_call" => {
            let outcome = json!({"type": "exit", "exit_code": u8::from(is_error)});
            let plain = || json!([{"stdout": text(), "stderr": "", "outcome": outcome}]);
            item["output"] = given().filter(Value::is_array).unwrap_or_else(plain);
        }
        "computer_call" => {
            item["output"] = given()
                .filter(Value::is_object)
                .unwrap_or(json!({"type": "computer_screenshot"}));
            if let Some(image) = answer.split(media_part).1.first() {
                item["output"]["image_url"] = image["image_url"].clone();
            }
        }
        _ => item["output"] = output(answer),
    }
    answer.repeat("caller", &mut item);
    item
}

/// A text, or a list of parts if there is media.
fn output(answer: &Answer<'_>) -> Value {
    let (text, media) = answer.split(media_part);
    if !media.is_empty() {
        let text_part = |text: &str| json!({"type": "input_text", "text": text});
        let mark = answer.result.is_error().then(|| text_part(ERROR_MARK));
        let parts = answer.blocks(|text| Some(text_part(text)), media_part);
        mark.into_iter().chain(parts).collect()
    } else if answer.lacks_promised_json {
        // The API parses the output of a tool that has an `output_schema`, so text goes inside an object.
        answer.labelled(text.into()).to_string().into()
    } else {
        answer.marked(text).into()
    }
}

/// Only the audio models take sound.
fn media_part(media: &Attachment<'_>) -> Option<Value> {
    if media.is_pdf() {
        let name = format!("{}.pdf", media.name);
        return Some(
            json!({"type": "input_file", "filename": name, "file_data": media.data_url()}),
        );
    }
    media.image_format()?;
    Some(json!({"type": "input_image", "image_url": media.data_url()}))
}
