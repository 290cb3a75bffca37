//! A turn that is saved while a call waits for approval.

use test_support::script::two_calls;
use toolpact::{Provider, Turn};

use crate::{answered, calls_of};

const VERSION_1: &str = concat!(
    r#"{"version":1,"provider":"gemini","messages":[{"parts":[{"functionCall":{"args":{"n":1.5},"name":"now"},"#,
    r#""thoughtSignature":"c2ln"}],"role":"model"}],"calls":[{"id":"call00001","tool":"now","arguments":"{\"n\":1.50}"}]}"#,
);

#[test]
fn a_stored_turn_is_the_same_turn() {
    for &provider in Provider::ALL {
        let turn = crate::scripted(provider, &two_calls());
        let loaded: Turn = serde_json::from_str(&serde_json::to_string(&turn).unwrap()).unwrap();
        assert_eq!(answered(&loaded), answered(&turn));
        assert_eq!(loaded, turn);
    }
}

#[test]
fn format_1_is_read_and_written() {
    let turn: Turn = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(calls_of(&turn), [["call00001", "now", r#"{"n":1.50}"#]]);
    assert_eq!(serde_json::to_string(&turn).unwrap(), VERSION_1);
}

#[test]
fn another_format_or_other_calls_are_refused() {
    for (from, to, words) in [
        (r#""version":1"#, r#""version":2"#, "stored in format 2"),
        (
            r#""tool":"now""#,
            r#""tool":"refund""#,
            "not those of its messages",
        ),
    ] {
        let error = serde_json::from_str::<Turn>(&VERSION_1.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_stored_message_that_is_no_object_goes_back_as_it_is() {
    let stored = r#"{"version":1,"provider":"openai","messages":[5],"calls":[]}"#;
    let turn: Turn = serde_json::from_str(stored).unwrap();
    assert_eq!(turn.messages(&[]).unwrap(), [5]);
}
