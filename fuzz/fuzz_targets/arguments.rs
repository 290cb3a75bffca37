//! A schema on the first line, then a call: the streaming reader must agree with the tree one.
#![no_main]

use libfuzzer_sys::fuzz_target;
use test_support::recorder::{Recorder, directly};
use toolpact_schema::{Json, Schema, is_unprintable};

fuzz_target!(|input: &str| {
    let Some((document, call)) = input.split_once('\n') else {
        return;
    };
    let schema = Json::parse(document).ok();
    let schema = schema.and_then(|document| Schema::compile(&document).ok());
    if let Some(schema) = schema.filter(|schema| schema.check_defaults().is_empty()) {
        compare(&schema, call, true);
        compare(&schema, call, false);
    }
});

fn compare(schema: &Schema, call: &str, strict: bool) {
    let streamed = directly(schema, call);
    let Ok(sent) = Json::parse(call) else {
        assert_eq!(
            streamed, None,
            "only the streaming reader takes this for JSON"
        );
        return;
    };
    let accepted = match schema.read_value(&sent, strict) {
        Ok(accepted) => accepted,
        Err(refusal) => {
            assert_eq!(streamed, None, "{refusal}");
            let shown = refusal.to_string().replace('\n', " ");
            assert!(!shown.contains(is_unprintable), "{shown:?}");
            assert!(!shown.contains("does not fit the tool's types"));
            return;
        }
    };
    let mut recorder = Recorder::new(schema, schema.root());
    let repairs = schema.fill_from_tree(schema.root().shape, &sent, strict, &mut recorder);
    // An own type may refuse what its schema allows, such as a number that would be rounded.
    if schema.has_own_types() && repairs.is_err() {
        assert_eq!(streamed, None);
        return;
    }
    assert_eq!(repairs.as_ref(), Ok(&accepted.repairs));
    let from_tree = recorder.record().expect("a value");
    assert_eq!(from_tree.value, accepted.arguments);
    // A repair in passing must give what a second reading would.
    let (mut combined, mut repairs) = (Recorder::new(schema, schema.root()), Vec::new());
    if sent.as_object().is_some()
        && schema
            .fill(call, strict, &mut combined, Some(&mut repairs))
            .is_ok()
    {
        assert_eq!(
            (combined.record().as_ref(), &repairs),
            (Some(&from_tree), &accepted.repairs)
        );
    }
    // The streaming reader may always give up, but it must not answer otherwise.
    if let Some(streamed) = streamed {
        assert_eq!(streamed, from_tree);
        assert_eq!(accepted.repairs, []);
    }
}
