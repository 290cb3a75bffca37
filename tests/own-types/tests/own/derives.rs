//! `x-rust-derive`.

use std::collections::HashSet;

use own_types_tests::{
    Priority,
    tools::{CountArgs, LogTimeArgs, NestArgs, Percent, Ticket, Tree},
};

#[test]
fn default_gives_the_contracts_defaults() {
    let args = CountArgs::default();
    assert_eq!((args.small, *args.percent, args.wide), (-3, 50, None));
    assert_eq!(Percent::default(), args.percent);
    assert!(NestArgs::default().links.is_empty());
}

#[test]
fn a_type_has_the_traits_that_its_own_types_have() {
    let args = |minutes, priority| LogTimeArgs {
        minutes,
        link: "https://example.com/".parse().unwrap(),
        priority,
    };
    let (low, high, long) = (
        args(1, Priority::Low),
        args(1, Priority::High),
        args(2, Priority::Low),
    );
    assert!(low < high && high < long && low.cmp(&long).is_lt() && high.cmp(&high).is_eq());
    assert_eq!(HashSet::from([low.clone(), low.clone(), high]).len(), 2);
    assert!(format!("{low:?}").starts_with("LogTimeArgs { minutes: 1, link: Url {"));

    let tree: Tree = serde_json::from_str(r#"{"branch": ["low", {}]}"#).unwrap();
    assert!(Tree::default() < tree);
}

#[test]
fn a_type_without_own_types_derives_them() {
    let ticket = |id: &str| Ticket {
        id: id.parse().unwrap(),
        title: "Late".into(),
        due: None,
    };
    assert!(ticket("T-001") < ticket("T-002"));
    assert_eq!(HashSet::from([ticket("T-001"), ticket("T-001")]).len(), 1);
}
