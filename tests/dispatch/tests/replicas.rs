//! The manual's recipe for a stored conversation, with several requests at once.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use toolpact::{Conversation, ConversationError, Exchange, Registry, Reply, Tool, ToolError};

use crate::support::*;

struct Store(Mutex<String>);

impl Store {
    fn load(&self, registry: &Registry<()>) -> (String, Conversation<()>) {
        let loaded = self.0.lock().unwrap().clone();
        let conversation = restored(registry, &loaded).0;
        (loaded, conversation)
    }

    fn swap(&self, loaded: &str, conversation: &Conversation<()>) -> bool {
        let mut current = self.0.lock().unwrap();
        let is_current = *current == loaded;
        if is_current {
            *current = stored(conversation);
        }
        is_current
    }
}

/// Gives the exchange if this was the response's last call.
async fn approve(
    registry: &Registry<()>,
    store: &Store,
    id: &str,
) -> Result<Option<Exchange>, ConversationError> {
    let outcome = loop {
        let (loaded, conversation) = store.load(registry);
        let granted = conversation.grant(id)?;
        tokio::task::yield_now().await;
        if store.swap(&loaded, &conversation) {
            break granted.run().await;
        }
    };
    let conversation = loop {
        let (loaded, conversation) = store.load(registry);
        conversation.record(id, &outcome)?;
        tokio::task::yield_now().await;
        if store.swap(&loaded, &conversation) {
            break conversation;
        }
    };
    let recorded = stored(&conversation);
    let reply = conversation.resume().await?;
    store.swap(&recorded, &conversation);
    Ok(match reply {
        Reply::Ready(exchange) => Some(exchange),
        _ => None,
    })
}

/// `pay` needs approval, takes a moment, and fails for no cents.
fn paying(limits: fn(Tool<()>) -> Tool<()>) -> (Registry<()>, Arc<Mutex<Vec<u64>>>) {
    let paid = Arc::new(Mutex::new(Vec::new()));
    let record = paid.clone();
    let pay = tool("pay")
        .needs_approval(|_, _| true)
        .handler(move |_, arguments| {
            let paid = record.clone();
            async move {
                let cents = arguments["cents"]
                    .as_u64()
                    .ok_or(ToolError::for_model("No cents."))?;
                tokio::time::sleep(Duration::from_millis(cents % 3)).await;
                paid.lock().unwrap().push(cents);
                Ok(format!("paid {cents}").into())
            }
        });
    (Registry::new().with(limits(pay)).unwrap(), paid)
}

async fn store_with(registry: &Registry<()>, arguments: &[&str]) -> Arc<Store> {
    let conversation = registry.conversation(());
    let calls: Vec<_> = arguments
        .iter()
        .map(|arguments| ("pay", *arguments))
        .collect();
    paused(conversation.respond_to_turn(turn(&calls)).await.unwrap());
    Arc::new(Store(Mutex::new(stored(&conversation))))
}

/// Clicks each of three approvals twice, all at once, and gives what the model reads.
async fn click_together(registry: &Registry<()>, store: &Arc<Store>) -> Vec<String> {
    let replies = race(6, |click| {
        let registry = registry.clone();
        let store = store.clone();
        async move { approve(&registry, &store, &format!("c{}", click % 3)).await }
    });
    let replies: Vec<_> = replies.await.into_iter().flatten().collect();
    assert_eq!(replies.len(), 3);
    let exchanges: Vec<_> = replies.iter().flatten().collect();
    assert_eq!(exchanges.len(), 1);
    texts(exchanges[0])
}

const THREE: [&str; 3] = [r#"{"cents":2}"#, r#"{"cents":3}"#, r#"{"cents":4}"#];

#[tokio::test(flavor = "multi_thread")]
async fn approvals_that_are_clicked_together_each_run_once_and_are_told_truthfully() {
    for _ in 0..3 * ROUNDS {
        let (registry, paid) = paying(|pay| pay);
        let store = store_with(&registry, &THREE).await;
        assert_eq!(
            click_together(&registry, &store).await,
            ["paid 2", "paid 3", "paid 4"]
        );
        assert_eq!(paid.lock().unwrap().len(), 3);
        assert_eq!(
            store.load(&registry).1.usage("pay").unwrap().invocations(),
            3
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_limit_holds_under_that_race() {
    for _ in 0..ROUNDS {
        let (registry, paid) = paying(|pay| pay.max_invocations(2));
        let store = store_with(&registry, &THREE).await;
        let read = click_together(&registry, &store).await;
        assert_eq!(
            read.iter().filter(|text| text.starts_with("paid")).count(),
            2
        );
        assert_eq!(paid.lock().unwrap().len(), 2);
        assert_eq!(
            store.load(&registry).1.usage("pay").unwrap().invocations(),
            2
        );
    }
}

#[tokio::test]
async fn a_response_stays_paused_until_a_granted_call_is_recorded() {
    let (registry, _) = paying(|pay| pay);
    let store = store_with(&registry, &["{}", SMALL]).await;
    let (_, first) = store.load(&registry);
    let granted = first.grant("c0").unwrap();
    let (second, _) = restored(&registry, &stored(&first));
    let other = second.approve("c1").await.unwrap();
    assert_eq!(paused(second.resume().await.unwrap()), [""; 0]);
    assert_eq!(second.running()[0].id(), "c0");

    let outcome = granted.run().await;
    assert!(matches!(
        second.record("c0", &other),
        Err(ConversationError::OtherCall(_))
    ));
    second.record("c0", &outcome).unwrap();
    assert!(matches!(
        second.record("c0", &outcome),
        Err(ConversationError::NotRunning(_))
    ));
    assert_eq!(
        texts(&ready(second.resume().await.unwrap())),
        ["No cents.", "paid 100"]
    );
    assert_eq!(second.usage("pay").unwrap().exceptions(), 1);
}

#[tokio::test]
async fn an_approved_call_that_goes_on_to_wait_is_recorded_as_waiting() {
    let (registry, _) = shop();
    let first = registry.conversation(());
    paused(
        first
            .respond_to_turn(turn(&[("open_till", "{}")]))
            .await
            .unwrap(),
    );
    let granted = first.grant("c0").unwrap();
    let (second, _) = restored(&registry, &stored(&first));
    second.record("c0", &granted.run().await).unwrap();

    let (third, _) = restored(&registry, &stored(&second));
    assert_eq!(said(&third.answer("c0", "Open.").unwrap()), "Open.");
    assert_eq!(texts(&ready(third.resume().await.unwrap())), ["Open."]);
}

#[tokio::test]
async fn ten_thousand_approvals_under_one_id_take_linear_time() {
    let conversation = shop().0.conversation(());
    let start = std::time::Instant::now();
    for order in 1..=10_000 {
        park(
            &conversation,
            "a",
            "cancel",
            &format!(r#"{{"order":{order}}}"#),
        )
        .await;
    }
    assert_eq!(
        park(&conversation, "a", "cancel", r#"{"order":"9999"}"#)
            .await
            .id(),
        "a#9999"
    );
    for pending in conversation.pending() {
        let _ = conversation.deny(pending.id(), "").unwrap();
    }
    assert!(start.elapsed() < Duration::from_secs(10));
}
