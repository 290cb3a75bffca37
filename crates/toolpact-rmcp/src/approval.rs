//! Asking the user about a call, by elicitation.

use rmcp::{
    RoleServer,
    model::{
        ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
        ElicitationSchema, InputRequest, InputRequiredResult, InputResponses, ServerRequest,
    },
    service::{PeerRequestOptions, RequestContext},
};
use serde_json::json;
use toolpact::Pending;

use crate::questions::TIME_TO_ANSWER;

const INPUT: &str = "approval";
const FIELD: &str = "approve";
const DECLINED: &str = "The user declined.";
const UNANSWERED: &str = "It needs the user's approval, and got no answer.";

/// Approval, or the reason that the model reads.
pub(crate) type Verdict = Result<(), &'static str>;

/// A capability that names no mode stands for forms.
pub(crate) fn can_ask(request: &RequestContext<RoleServer>) -> bool {
    let modes = request
        .client_capabilities()
        .and_then(|client| client.elicitation);
    modes.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

/// The form has a field, so that a client which accepts every form with its defaults approves nothing.
fn form(pending: &Pending) -> ElicitRequest {
    let schema = json!({
        "type": "object",
        "properties": {FIELD: {"type": "boolean", "title": "Allow this call", "default": false}},
        "required": [FIELD],
    });
    let question = format!(
        "Allow {} to run with these arguments?\n{}",
        pending.tool(),
        pending.arguments()
    );
    let paragraphs = [pending.message(), pending.reason(), Some(&question)];
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: Vec::from_iter(paragraphs.into_iter().flatten()).join("\n\n"),
        requested_schema: serde_json::from_value::<ElicitationSchema>(schema)
            .expect("it is a form"),
    })
}

fn verdict(reply: Option<ElicitResult>) -> Verdict {
    let reply = reply.ok_or(UNANSWERED)?;
    let choice = reply.content.and_then(|form| form[FIELD].as_bool());
    match (reply.action, choice) {
        (ElicitationAction::Accept, Some(true)) => Ok(()),
        (ElicitationAction::Accept, Some(false)) | (ElicitationAction::Decline, _) => Err(DECLINED),
        _ => Err(UNANSWERED),
    }
}

/// From revision 2026-07-28, the question is the request's result.
pub(crate) fn input_required(pending: &Pending, token: String) -> InputRequiredResult {
    let input = (INPUT.to_owned(), InputRequest::Elicitation(form(pending)));
    InputRequiredResult::new(Some([input].into()), Some(token))
}

/// The reply to [`input_required`], which comes with the repeated call.
pub(crate) fn verdict_in(replies: Option<InputResponses>) -> Verdict {
    let reply = replies.and_then(|mut replies| replies.remove(INPUT));
    verdict(reply.and_then(|reply| serde_json::from_value(reply).ok()))
}

/// Before revision 2026-07-28, the question is a request to the client.
pub(crate) async fn ask(pending: &Pending, request: &RequestContext<RoleServer>) -> Verdict {
    let question = ServerRequest::ElicitRequest(form(pending));
    let sent = request
        .peer
        .send_cancellable_request(question, PeerRequestOptions::no_options());
    let mut sent = sent.await.map_err(|_| UNANSWERED)?;
    let reply = tokio::time::timeout(TIME_TO_ANSWER, &mut sent.rx);
    match request.ct.run_until_cancelled(reply).await {
        Some(Ok(Ok(Ok(ClientResult::ElicitResult(reply))))) => verdict(Some(reply)),
        Some(Ok(_)) => Err(UNANSWERED),
        Some(Err(_)) | None => {
            // This takes the form off the user's screen. It fails only if the client has gone.
            let _ = sent.cancel(None).await;
            Err(UNANSWERED)
        }
    }
}
