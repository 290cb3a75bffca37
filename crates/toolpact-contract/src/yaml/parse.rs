//! The visitor that builds nodes and counts them against the limits.

use std::{
    collections::{BTreeSet, HashMap},
    fmt,
};

use serde::de::{self, DeserializeSeed, Deserializer, VariantAccess, Visitor};
use toolpact_schema::{Json, shortened};

use super::{
    node::{Entry, Node, Value},
    probe::suspect_starts,
    syntax_errors::{self, KEY_EXPECTED, TWO_DOCUMENTS},
};
use crate::{
    diagnostic::Diagnostic,
    limits::{Limit, Size, path_cost},
    source::{Source, Span},
};

/// Builds the nodes as written: repeated keys and merge keys are still there, and only keys have
/// their places.
pub(super) fn parse(source: &Source, total: &mut Size) -> Result<Node, Vec<Diagnostic>> {
    let says = |error: &serde_yaml::Error, words| error.to_string().contains(words);
    for start in suspect_starts(source.text()) {
        let mut builder = Builder::new(source, start);
        // Any other error may come from the cut.
        if let Err(error) = builder.run()
            && (builder.passed.is_some()
                || says(&error, KEY_EXPECTED)
                || says(&error, TWO_DOCUMENTS))
        {
            return Err(vec![builder.explain(&error)]);
        }
    }
    let mut builder = Builder {
        size: *total,
        ..Builder::new(source, source.text())
    };
    let root = builder.run();
    *total = builder.size;
    let root = root.map_err(|error| vec![builder.explain(&error)])?;
    let mut faults = builder.unsupported;
    if faults.is_empty() {
        faults = repeated_anchors(source);
    }
    if faults.is_empty() {
        Ok(root)
    } else {
        Err(faults)
    }
}

/// What `text` means as a value without quotes.
pub(crate) fn plain_scalar(text: &str) -> Json {
    let source = Source::new("", text);
    let node = Builder::new(&source, source.text()).run().ok();
    match node.as_ref().and_then(Node::scalar) {
        Some(value) if value.as_str().is_none() => value.clone(),
        _ => text.into(),
    }
}

/// serde_yaml gives an alias the wrong value once an anchor's name has been used twice, and never
/// shows anchors. It does show tags, so each `&name` that repeats is tagged with its offset, and
/// the tags that come back tell the anchors from comments and text.
fn repeated_anchors(source: &Source) -> Vec<Diagnostic> {
    let text = source.text();
    let name_at = |at: usize| {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let rest = &text[at + 1..];
        rest.split(|c| !is_name(c)).next().unwrap_or_default()
    };
    let mut places: Vec<_> = text.match_indices('&').map(|(at, _)| at).collect();
    let mut counts = HashMap::<_, usize>::new();
    for at in &places {
        *counts.entry(name_at(*at)).or_default() += 1;
    }
    places.retain(|at| !name_at(*at).is_empty() && counts[name_at(*at)] > 1);
    if places.is_empty() {
        return Vec::new();
    }
    let mut tagged = String::new();
    let mut copied = 0;
    for at in places {
        tagged += &format!("{}!{at} ", &text[copied..at]);
        copied = at;
    }
    tagged += &text[copied..];
    let tagged = Source::new(source.path(), tagged);
    let mut builder = Builder::new(&tagged, tagged.text());
    // The tags met before any error still count.
    builder.run().ok();
    let offsets = builder.tags.iter().filter_map(|tag| tag.parse().ok());
    let anchors: BTreeSet<usize> = offsets.collect();

    let span = |at: usize| source.span(at..at + 1 + name_at(at).len());
    let mut firsts = HashMap::new();
    let repeats = anchors.into_iter().filter_map(|at| {
        let first = *firsts.entry(name_at(at)).or_insert(at);
        let message = format!("the anchor `&{}` is set twice", shortened(name_at(at)));
        (first != at).then(|| {
            Diagnostic::error("duplicate-anchor", message, span(at))
                .also(span(first), "first set here")
                .help("give each anchor its own name")
        })
    });
    repeats.collect()
}

/// Where `part` lies in `text`, and whether it stands there without quotes.
pub(super) fn place(source: &Source, part: &str) -> Option<(Span, bool)> {
    let text = source.text();
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    let end = start + part.len();
    let before = text.get(..start)?;
    let after = text.get(end..)?;
    let quoted = ['"', '\'']
        .into_iter()
        .any(|q| before.ends_with(q) && after.starts_with(q));
    Some(if quoted {
        (source.span(start - 1..end + 1), false)
    } else {
        (source.span(start..end), true)
    })
}

/// The serde visitor that builds nodes.
struct Builder<'t> {
    source: &'t Source,
    /// All of the source's text, or its start.
    text: &'t str,
    size: Size,
    depth: usize,
    key_bytes_above: usize,
    last_key: Span,
    passed: Option<Limit>,
    tags: Vec<String>,
    unsupported: Vec<Diagnostic>,
}

impl<'t> Builder<'t> {
    fn new(source: &'t Source, text: &'t str) -> Self {
        Self {
            source,
            text,
            size: Size::default(),
            depth: 0,
            key_bytes_above: 0,
            last_key: source.span(0..0),
            passed: None,
            tags: Vec::new(),
            unsupported: Vec::new(),
        }
    }

    fn run(&mut self) -> Result<Node, serde_yaml::Error> {
        let document = serde_yaml::Deserializer::from_str(self.text);
        self.deserialize(document)
    }

    fn count<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.size += Size::node(bytes + path_cost(self.key_bytes_above), self.depth);
        self.passed = self.size.check().err();
        self.passed.map_or(Ok(()), |_| Err(E::custom("too large")))
    }

    fn node(&self, value: Value) -> Node {
        Node {
            value,
            span: self.last_key.clone(),
            plain: false,
        }
    }

    fn scalar<E: de::Error>(&mut self, value: Json) -> Result<Node, E> {
        self.count(value.as_str().map_or(0, str::len))?;
        Ok(self.node(Value::Scalar(value)))
    }

    fn refuse(&mut self, message: String, help: &str) {
        let fault = Diagnostic::error("yaml-unsupported", message, self.last_key.clone());
        self.unsupported.push(fault.help(help));
    }

    fn explain(&self, error: &serde_yaml::Error) -> Diagnostic {
        let at = error.location().map_or(0, |place| place.index());
        let at = toolpact_schema::start_of(self.text, at).len();
        match self.passed {
            Some(limit) => limit.diagnostic(self.source.span(at..at)),
            None => syntax_errors::explain(self.source, error, at, &self.last_key),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Json::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.scalar(Json::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.scalar(value.into())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.visit_i128(value.into())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.visit_i128(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.scalar(Json::Integer(value))
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        let rounded = Json::Float(value as f64);
        self.scalar(value.try_into().map_or(rounded, Json::Integer))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        if value.is_finite() {
            return self.scalar(Json::Float(value));
        }
        let help =
            "write a finite number or leave the key out; if it is text, put quotes around it";
        self.refuse("JSON has no `.inf` or `.nan`".into(), help);
        self.scalar(Json::Null)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Node, E> {
        self.scalar(value.into())
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        let (tag, value) = access.variant::<String>()?;
        self.count(tag.len())?;
        let shown = shortened(&tag);
        let message = format!("the YAML tag `!{shown}` has no meaning in a contract");
        let help = "remove it, or put quotes around text that starts with `!`";
        self.refuse(message, help);
        self.tags.push(tag);
        value.newtype_variant_seed(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        self.count(0)?;
        self.depth += 1;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(self.node(Value::List(items)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        self.count(0)?;
        self.depth += 1;
        let mut entries = Vec::new();
        while let Some((key, place)) = access.next_key_seed(Written(self.source))? {
            let (key_span, plain_key) = place.unwrap_or((self.last_key.clone(), false));
            self.last_key = key_span.clone();
            self.size.bytes += key.len();
            self.key_bytes_above += key.len();
            let value = access.next_value_seed(&mut *self)?;
            self.key_bytes_above -= key.len();
            entries.push(Entry {
                key,
                key_span,
                plain_key,
                value,
            });
        }
        self.depth -= 1;
        Ok(self.node(Value::Map(entries)))
    }
}

/// Reads any scalar as the text that was written, and gives its [`place`] if it is on one line.
pub(super) struct Written<'t>(pub(super) &'t Source);

impl<'de> DeserializeSeed<'de> for Written<'_> {
    type Value = (String, Option<(Span, bool)>);

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Written<'_> {
    type Value = (String, Option<(Span, bool)>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(KEY_EXPECTED)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        Ok((value.to_owned(), place(self.0, value)))
    }
}
