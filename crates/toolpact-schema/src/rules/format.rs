//! The values of `format` that are enforced.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    sync::LazyLock,
};

use chrono::{DateTime, FixedOffset, NaiveDate};
use uuid::Uuid;

use super::{hostname::is_hostname, pattern::Pattern};
use crate::text::quoted;

/// A format that strings are checked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    Date,
    Time,
    DateTime,
    Duration,
    Email,
    Hostname,
    Ipv4,
    Ipv6,
    Uri,
    Uuid,
}

/// In the enum's order: each format, its name, and a value to show a model that got it wrong.
const FORMATS: [(Format, &str, &str); 10] = [
    (Format::Date, "date", "2026-01-31"),
    (Format::Time, "time", "09:30:00Z"),
    (Format::DateTime, "date-time", "2026-01-31T09:30:00Z"),
    (Format::Duration, "duration", "P1DT12H"),
    (Format::Email, "email", "name@example.com"),
    (Format::Hostname, "hostname", "www.example.com"),
    (Format::Ipv4, "ipv4", "192.0.2.1"),
    (Format::Ipv6, "ipv6", "2001:db8::1"),
    (Format::Uri, "uri", "https://example.com/page"),
    (Format::Uuid, "uuid", "123e4567-e89b-12d3-a456-426614174000"),
];

/// ISO 8601, in which any component may be left out. RFC 3339, which JSON Schema cites, has no
/// fractions and no `PT1H30S`, but Java and .NET print both.
static DURATION: LazyLock<Pattern> = LazyLock::new(|| {
    let n = r"\d+([.,]\d+)?";
    Pattern::built_in(&format!(
        "^P({n}W|({n}Y)?({n}M)?({n}D)?(T({n}H)?({n}M)?({n}S)?)?)$"
    ))
});

/// RFC 5321, `Local-part`.
static MAILBOX: LazyLock<Pattern> = LazyLock::new(|| {
    let atom = r"[\w!#$%&'*+/=?^`{|}~-]+";
    Pattern::built_in(&format!(
        r#"^({atom}(\.{atom})*|"([ !#-\[\]-~]|\\[ -~])*")$"#
    ))
});

/// RFC 3986, `URI`. What stands in brackets is checked apart.
static URI: LazyLock<Pattern> = LazyLock::new(|| {
    let plain = |also: &str| format!(r"([\w.~!$&'()*+,;={also}-]|%[0-9A-Fa-f]{{2}})");
    let user = plain(":");
    let host = plain("");
    let segment = plain(":@");
    let tail = plain(":@/?");
    let authority = format!(r"({user}*@)?(\[{user}+\]|{host}*)(:\d*)?");
    let path = format!("//{authority}(/{segment}*)*|/?({segment}+(/{segment}*)*)?");
    Pattern::built_in(&format!(
        r"^[A-Za-z][A-Za-z0-9+.-]*:({path})(\?{tail}*)?(#{tail}*)?$"
    ))
});

impl Format {
    /// Every format that is enforced.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|entry| entry.0)
    }

    /// `None` for a format that only annotates.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|format| format.name() == name)
    }

    /// The value of the `format` keyword.
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// A string in this format.
    pub fn example(self) -> &'static str {
        FORMATS[self as usize].2
    }

    /// Whether such strings reach a handler as a type of their own.
    pub fn has_own_type(self) -> bool {
        matches!(self, Self::Date | Self::DateTime | Self::Uuid)
    }

    pub(crate) fn accepts(self, text: &str) -> bool {
        match self {
            Self::Date => parse_date(text).is_some(),
            Self::Time => check_time(text).is_some(),
            Self::DateTime => parse_date_time(text).is_some(),
            Self::Duration => is_duration(text),
            Self::Email => is_email(text),
            Self::Hostname => is_hostname(text),
            Self::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::Uri => is_uri(text),
            Self::Uuid => parse_uuid(text).is_some(),
        }
    }

    /// The one edit that would put `text` in this format, for the mistakes that models often make.
    pub(crate) fn correction(self, text: &str) -> Option<String> {
        let fits = |edited: String| self.accepts(&edited);
        let fits_with = |more, from_end| fits(with_inserted(text, more, from_end));
        let has_time = matches!(self, Self::Time | Self::DateTime);
        let advice = match self {
            _ if has_time && fits(format!("{text}Z")) => {
                "the UTC offset is missing: end it with Z, or an offset such as +01:00"
            }
            Self::DateTime if parse_date(text).is_some() => {
                "the time of day and the UTC offset are missing"
            }
            Self::DateTime if fits(text.replacen(' ', "T", 1)) => {
                "write T between the date and the time"
            }
            _ if has_time && fits(format!("{}Z", text.replacen(' ', "T", 1))) => {
                "write T between the date and the time, and end with a UTC offset"
            }
            _ if has_time && fits_with(":00Z", 0) => "the seconds and the UTC offset are missing",
            _ if has_time && fits_with(":", 2) => "write the offset with a colon, as in +01:00",
            _ if has_time && (fits_with(":00", 1) || fits_with(":00", 6)) => {
                "the seconds are missing"
            }
            Self::Date if text.len() > 10 && text.get(..10).and_then(parse_date).is_some() => {
                "leave out what follows the date"
            }
            Self::Uri if fits(percent_encoded(text)) => {
                let first = text.matches(|c| !is_uri_character(c)).next()?;
                return Some(format!(
                    "use percent-encoding for characters such as {}, which is {}",
                    quoted(first),
                    percent_encoded(first)
                ));
            }
            Self::Uri if fits(text.replace('%', "%25")) => {
                "use percent-encoding for a plain \"%\", which is %25"
            }
            Self::Uri if fits(format!("https://{text}")) && text.contains('.') => {
                "the scheme is missing, such as https://"
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }
}

fn is_duration(text: &str) -> bool {
    let after_fraction = text.split_once(['.', ',']).map_or("", |(_, rest)| rest);
    let components_after = after_fraction.matches(char::is_alphabetic).count();
    DURATION.is_match(text) && !text.ends_with(['P', 'T']) && components_after <= 1
}

/// `text` with `more` before its last `count` bytes.
fn with_inserted(text: &str, more: &str, count: usize) -> String {
    let (start, end) = text.split_at(crate::start_of(text, text.len().saturating_sub(count)).len());
    format!("{start}{more}{end}")
}

fn is_uri_character(character: char) -> bool {
    character.is_ascii_graphic() && !r#""<>\^`{|}[]"#.contains(character)
}

fn percent_encoded(text: &str) -> String {
    let encoded = |byte: u8| {
        if is_uri_character(byte.into()) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    text.bytes().map(encoded).collect()
}

fn digits(bytes: &[u8]) -> Option<u32> {
    bytes.iter().try_fold(0, |sum, byte| {
        Some(sum * 10 + char::from(*byte).to_digit(10)?)
    })
}

/// chrono's own parser also takes `2026-1-5`, signs and spaces.
pub(crate) fn parse_date(text: &str) -> Option<NaiveDate> {
    let [year @ .., b'-', m1, m2, b'-', d1, d2] = <[u8; 10]>::try_from(text.as_bytes()).ok()?
    else {
        return None;
    };
    NaiveDate::from_ymd_opt(
        digits(&year)? as i32,
        digits(&[m1, m2])?,
        digits(&[d1, d2])?,
    )
}

fn minute_of_day(clock: &[u8]) -> Option<i32> {
    let [h1, h2, b':', m1, m2] = *clock else {
        return None;
    };
    let hour = digits(&[h1, h2])?;
    let minute = digits(&[m1, m2])?;
    (hour < 24 && minute < 60).then_some((hour * 60 + minute) as i32)
}

fn check_time(text: &str) -> Option<()> {
    let (clock, [b':', s1, s2, rest @ ..]) = text.as_bytes().split_at_checked(5)? else {
        return None;
    };
    let zone = match rest {
        [b'.', b'0'..=b'9', more @ ..] => &more[more.iter().position(|b| !b.is_ascii_digit())?..],
        _ => rest,
    };
    let offset = match zone {
        [b'Z' | b'z'] => 0,
        [b'+', offset @ ..] => minute_of_day(offset)?,
        [b'-', offset @ ..] => -minute_of_day(offset)?,
        _ => return None,
    };
    let ends_utc_day = (minute_of_day(clock)? - offset).rem_euclid(1440) == 1439;
    (digits(&[*s1, *s2])? <= 59 + u32::from(ends_utc_day)).then_some(())
}

pub(crate) fn parse_date_time(text: &str) -> Option<DateTime<FixedOffset>> {
    // chrono also takes a space for the `T`, and a leap second at any minute.
    check_time(text.get(10..)?.strip_prefix(['T', 't'])?)?;
    DateTime::parse_from_rfc3339(text).ok()
}

pub(crate) fn parse_uuid(text: &str) -> Option<Uuid> {
    Uuid::try_parse(text).ok().filter(|_| text.len() == 36)
}

fn is_email(text: &str) -> bool {
    let Some((mailbox, domain)) = text.rsplit_once('@') else {
        return false;
    };
    let address = domain
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    MAILBOX.is_match(mailbox)
        && match address.map(|address| (address, address.strip_prefix("IPv6:"))) {
            Some((_, Some(address))) => Format::Ipv6.accepts(address),
            Some((address, None)) => Format::Ipv4.accepts(address),
            None => is_hostname(domain),
        }
}

/// Most addresses have only characters that a host, a path and a query all allow. Testing for that
/// is faster than following the grammar.
fn is_plain_web_address(text: &str) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric()
            || matches!(byte, b'-' | b'.' | b'_' | b'~' | b'/' | b'?' | b'=' | b'&')
    };
    text.strip_prefix("https://")
        .is_some_and(|rest| rest.bytes().all(is_plain))
}

fn is_uri(text: &str) -> bool {
    if is_plain_web_address(text) {
        return true;
    }
    let literal = text
        .split_once('[')
        .and_then(|(_, rest)| rest.split(']').next());
    URI.is_match(text)
        && literal.is_none_or(|host| host.starts_with(['v', 'V']) || Format::Ipv6.accepts(host))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_web_address_meets_the_grammar() {
        let characters = || (0..=127).map(char::from);
        let addresses = characters().flat_map(|first| {
            characters().map(move |second| format!("https://{first}a/{second}?{first}"))
        });
        let plain: Vec<_> = addresses
            .filter(|address| is_plain_web_address(address))
            .collect();
        assert_eq!(plain.len(), 70 * 70);
        assert!(plain.iter().all(|address| URI.is_match(address)));
    }
}
