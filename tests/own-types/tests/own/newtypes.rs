//! `x-rust-newtype`.

use std::collections::BTreeSet;

use own_types_tests::tools::{Due, Percent, Ratio, TicketId};

#[test]
fn a_string_is_checked_on_every_way_in() {
    let id: TicketId = "T-001".parse().unwrap();
    assert_eq!(
        (id.as_str(), id.len(), format!("{id:>6}")),
        ("T-001", 5, " T-001".into())
    );
    assert_eq!(TicketId::try_from("T-001".to_owned()).as_ref(), Ok(&id));
    assert_eq!(BTreeSet::from([id.clone(), id.clone()]).len(), 1);
    assert_eq!(id.into_inner(), "T-001");

    let error = "U-001".parse::<TicketId>().unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"expected text matching ^T-[0-9]{3}$, got "U-001""#
    );
    assert_eq!(TicketId::try_from("U-001"), Err(error.clone()));
    assert_eq!(TicketId::try_from("U-001".to_owned()), Err(error));
    assert!(serde_json::from_str::<TicketId>(r#""U-001""#).is_err());
}

#[test]
fn a_number_is_checked_on_every_way_in() {
    assert_eq!(*"100".parse::<Percent>().unwrap(), 100_u8);
    assert_eq!(u8::from(Percent::try_from(7).unwrap()), 7);
    assert!(Percent::try_from(101).is_err());
    assert!(serde_json::from_str::<Percent>("101").is_err());
    for text in ["101", "-1", "1.5", "many", "", "\"5\""] {
        assert!(text.parse::<Percent>().is_err(), "{text}");
    }
    assert_eq!(format!("{:.2}", Ratio::try_from(0.5).unwrap()), "0.50");
    assert!(Ratio::try_from(f64::NAN).is_err() && Ratio::try_from(-0.5).is_err());
}

#[test]
fn a_formatted_string_reads_what_it_displays() {
    let due: Due = "2026-01-31T09:30:00+01:00".parse().unwrap();
    assert_eq!(due.to_string().parse(), Ok(due));
    assert_eq!(due.offset().local_minus_utc(), 3600);
}
