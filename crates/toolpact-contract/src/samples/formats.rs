//! Makes up texts of a format, in the lengths that bounds ask for.

use toolpact_schema::{Format, Json, Limit};

use super::MAX_LENGTH;

/// For each format among `limits`: its shortest text, and texts at and just past each length bound.
pub fn texts(limits: &[&Limit]) -> Vec<Json> {
    let bounds = limits.iter().flat_map(|limit| match limit {
        Limit::MinLength(count @ ..MAX_LENGTH) => vec![*count, count.saturating_sub(1)],
        Limit::MaxLength(count @ ..MAX_LENGTH) => vec![*count, count + 1],
        _ => Vec::new(),
    });
    let lengths: Vec<_> = bounds.chain([0]).collect();
    let formats = limits.iter().filter_map(|limit| match limit {
        Limit::Format(format) => Some(*format),
        _ => None,
    });
    let texts = |format| lengths.iter().map(move |length| near(format, *length));
    formats.flat_map(texts).map(Json::from).collect()
}

/// A text of about this length, where the format has one.
fn near(format: Format, length: usize) -> String {
    let padded = |start: &str, filler: &str, end: &str| {
        let room = length.saturating_sub(start.len() + end.len());
        format!("{start}{}{end}", filler.repeat(room.max(1)))
    };
    let example = format.example();
    let is_long = length > example.len();
    match format {
        Format::Email if is_long => padded("", "a", "@example.com"),
        Format::Email => padded("", "a", "@b"),
        Format::Uri if is_long => padded(example, "a", ""),
        Format::Uri => padded("a:", "b", ""),
        Format::Hostname => padded(&"a.".repeat(length.saturating_sub(1) / 2), "a", ""),
        Format::Time | Format::DateTime if is_long => padded(&example.replace('Z', "."), "0", "Z"),
        Format::Duration => padded("P", "1", "D"),
        Format::Ipv4 if is_long => "255.255.255.255".into(),
        Format::Ipv4 => "0.0.0.0".into(),
        Format::Ipv6 if is_long => ["ffff"; 8].join(":"),
        Format::Ipv6 => "::".into(),
        _ => example.into(),
    }
}
