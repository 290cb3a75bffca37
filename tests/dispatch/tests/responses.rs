use std::sync::Arc;

use serde_json::json;
use toolpact::{ConversationError, Provider, Reply};

use crate::support::*;

const STOPPED: &str = "The call was denied. The tool did not run. Reason: Stopped.";

#[tokio::test]
async fn one_call_goes_from_a_response_to_its_messages() {
    let message = json!({"role": "assistant", "content": null, "tool_calls": [
        {"id": "a", "type": "function", "function": {"name": "lookup", "arguments": ORDER}},
    ]});
    let response = json!({"choices": [{"finish_reason": "tool_calls", "message": message}]});
    let conversation = shop().0.conversation(());
    let exchange = ready(
        conversation
            .respond(Provider::OpenAi, &response.to_string())
            .await
            .unwrap(),
    );
    assert_eq!(exchange.messages()[0]["tool_calls"], message["tool_calls"]);
    assert_eq!(
        exchange.messages()[1..],
        [json!({"role": "tool", "tool_call_id": "a", "content": r#"{"total":700}"#})]
    );
    assert!(matches!(
        conversation.resume().await,
        Err(ConversationError::NoTurn)
    ));
    assert!(matches!(
        conversation
            .respond(Provider::Anthropic, &response.to_string())
            .await,
        Err(ConversationError::Wire(_))
    ));
}

#[tokio::test]
async fn a_response_pauses_and_resumes_across_restarts() {
    let (registry, mock) = shop();
    let restart = |conversation| restored(&registry, &stored(&conversation)).0;
    let response = response(&[
        ("refund", LARGE),
        ("refund", SMALL),
        ("ask", QUESTION),
        ("cancel", ORDER),
    ]);
    let conversation = registry.conversation(());
    assert_eq!(
        paused(
            conversation
                .respond(Provider::Anthropic, &response.to_string())
                .await
                .unwrap()
        ),
        ["c0", "c2", "c3"]
    );

    let conversation = restart(conversation);
    let _ = conversation.deny("c3", "Stopped.").unwrap();
    let _ = conversation.approve("c0").await.unwrap();
    assert_eq!(paused(conversation.resume().await.unwrap()), ["c2"]);

    let conversation = restart(conversation);
    let _ = conversation
        .answer("c2", json!({"choice": "keep"}))
        .unwrap();
    let exchange = ready(restart(conversation).resume().await.unwrap());
    assert_eq!(
        texts(&exchange),
        [
            "paid 9000 by card",
            "paid 100 by card",
            r#"{"choice":"keep"}"#,
            STOPPED
        ]
    );
    assert_eq!(exchange.messages()[0]["content"], response["content"]);
    assert_eq!(exchange.messages()[1]["content"][3]["is_error"], true);
    assert_eq!(mock.calls().len(), 2);
}

#[tokio::test]
async fn in_order_a_waiting_call_holds_up_the_rest() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    let turn = turn(&[("rules", "{}"), ("cancel", ORDER), ("refund", SMALL)]);
    assert_eq!(
        paused(conversation.respond_to_turn_in_order(turn).await.unwrap()),
        ["c1"]
    );
    let (conversation, _) = restored(&registry, &stored(&conversation));
    assert_eq!(paused(conversation.resume().await.unwrap()), ["c1"]);
    assert_eq!(mock.calls().len(), 1);
    let _ = conversation.approve("c1").await.unwrap();
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        ["30 days", "cancelled 7", "paid 100 by card"]
    );
}

#[tokio::test]
async fn a_new_response_cannot_wipe_out_results_that_the_model_has_not_had() {
    let conversation = shop().0.conversation(());
    let refund = || conversation.respond_to_turn(turn(&[("refund", LARGE)]));
    paused(refund().await.unwrap());
    assert!(matches!(
        refund().await,
        Err(ConversationError::UnfinishedTurn)
    ));
    let _ = conversation.approve("c0").await.unwrap();
    assert!(matches!(
        refund().await,
        Err(ConversationError::UnfinishedTurn)
    ));
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        ["paid 9000 by card"]
    );
    assert_eq!(paused(refund().await.unwrap()), ["c0#2"]);
}

#[tokio::test]
async fn a_cancelled_response_keeps_what_finished_and_runs_nothing_twice() {
    let (registry, mock) = shop();
    let conversation = registry.with(hanging("slow")).unwrap().conversation(());
    let running = started(conversation.respond_to_turn(turn(&[("slow", "{}"), ("refund", SMALL)])));
    assert!(paused(conversation.resume().await.unwrap()).is_empty());
    assert!(matches!(
        conversation.abandon(""),
        Err(ConversationError::UnfinishedTurn)
    ));
    drop(running);
    assert_eq!(
        texts(&ready(conversation.resume().await.unwrap())),
        [INTERRUPTED, "paid 100 by card"]
    );
    assert_eq!(mock.calls().len(), 1);
}

#[tokio::test]
async fn an_abandoned_response_is_answered_and_runs_nothing_more() {
    let (registry, mock) = shop();
    let conversation = registry.conversation(());
    let apart = park(&conversation, "apart", "cancel", ORDER).await;
    let calls = [("rules", "{}"), ("cancel", ORDER), ("refund", SMALL)];
    paused(
        conversation
            .respond_to_turn_in_order(turn(&calls))
            .await
            .unwrap(),
    );
    assert_eq!(
        texts(&conversation.abandon("Stopped.").unwrap()),
        ["30 days", STOPPED, STOPPED]
    );
    assert!(matches!(
        conversation.approve("c1").await,
        Err(ConversationError::AlreadySettled(_))
    ));

    paused(
        conversation
            .respond_to_turn(turn(&[("ask", QUESTION)]))
            .await
            .unwrap(),
    );
    assert_eq!(
        texts(&conversation.abandon("Stopped.").unwrap()),
        [INTERRUPTED]
    );
    assert_eq!(
        (mock.calls().len(), conversation.pending()),
        (1, vec![apart])
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn racing_responses_never_get_each_others_results() {
    for _ in 0..ROUNDS {
        let conversation = Arc::new(shop().0.conversation(()));
        let replies = race(4, |order| {
            let conversation = conversation.clone();
            let turn = turn(&[("lookup", &format!(r#"{{"order":{}}}"#, order + 1))]);
            async move { conversation.respond_to_turn(turn).await }
        });
        for (order, reply) in replies.await.into_iter().enumerate() {
            if !matches!(reply, Err(ConversationError::UnfinishedTurn)) {
                assert_eq!(
                    texts(&ready(reply.unwrap())),
                    [format!(r#"{{"total":{}00}}"#, order + 1)]
                );
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn of_tasks_that_approve_and_resume_exactly_one_gets_the_messages() {
    for _ in 0..ROUNDS {
        let conversation = Arc::new(shop().0.conversation(()));
        let ids = paused(
            conversation
                .respond_to_turn(turn(&[("cancel", ORDER); 4]))
                .await
                .unwrap(),
        );
        let replies = race(4, |index| {
            let conversation = conversation.clone();
            let id = ids[index].clone();
            async move {
                let _ = conversation.approve(&id).await.unwrap();
                conversation.resume().await
            }
        });
        let replies = replies.await.into_iter().flatten();
        let finished = replies.filter(|reply| matches!(reply, Reply::Ready(_)));
        assert_eq!(
            finished
                .map(|reply| texts(&ready(reply)))
                .collect::<Vec<_>>(),
            [["cancelled 7"; 4]]
        );
    }
}

#[tokio::test]
async fn a_repeated_key_in_a_response_is_refused() {
    let body = r#"{"role": "assistant", "stop_reason": "tool_use", "content": [
        {"type": "tool_use", "id": "a", "name": "lookup", "input": {"order": 1, "order": 2}}]}"#;
    let (registry, mock) = shop();
    let exchange = ready(
        registry
            .conversation(())
            .respond(Provider::Anthropic, body)
            .await
            .unwrap(),
    );
    assert!(exchange.results()[0].is_error());
    assert_eq!(mock.calls(), []);
}

#[tokio::test]
async fn an_mcp_result_always_meets_the_declared_output_schema() {
    let declared_and_sent = async |registry: toolpact::Registry<()>| {
        let declared = registry.declarations(Provider::Mcp).unwrap().to_value();
        let request = format!(r#"{{"name": "lookup", "arguments": {ORDER}}}"#);
        let exchange = ready(
            registry
                .conversation(())
                .respond(Provider::Mcp, &request)
                .await
                .unwrap(),
        );
        (
            declared[0].get("outputSchema").is_some(),
            exchange.messages()[0].get("structuredContent").cloned(),
        )
    };
    assert_eq!(
        declared_and_sent(shop().0.max_result_bytes(13)).await,
        (true, Some(json!({"total": 700})))
    );
    let hidden = shop()
        .0
        .format_result("lookup", |_| "Found it.".into())
        .unwrap();
    assert_eq!(
        declared_and_sent(hidden.max_result_bytes(5)).await,
        (false, None)
    );
}
