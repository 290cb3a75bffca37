//! The levels that `lints` sets: for a contract, and for one tool or named type.

use std::collections::{BTreeMap, HashMap};

use crate::{
    codes::Lint,
    diagnostic::{Diagnostic, Severity},
    report::Report,
    source::{Source, Span},
    yaml::Node,
};

/// From the mildest to the strictest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

type Settings = HashMap<Lint, Level>;

#[derive(Default)]
pub(crate) struct Levels {
    of_contract: Settings,
    /// Those of each tool and named type.
    of_items: Vec<Settings>,
    /// The items that hold each key and value. An alias gives several items the same one.
    holders: BTreeMap<(Source, usize), Vec<usize>>,
}

impl Levels {
    /// `items` are the contract's tools and named types, and `others` its other parts. Each comes with the place
    /// where it starts.
    pub(crate) fn read(
        root: &Node,
        items: &[(&Span, &Node)],
        others: &[(&Span, &Node)],
        report: &mut Report,
    ) -> Self {
        let mut levels = Self {
            of_contract: settings(root, report),
            of_items: Vec::from_iter(items.iter().map(|(_, item)| settings(item, report))),
            holders: BTreeMap::new(),
        };
        if levels.of_items.iter().any(|settings| !settings.is_empty()) {
            for (start, other) in others {
                levels.add_span(start, None);
                levels.add_node(other, None);
            }
            for (index, (start, item)) in items.iter().enumerate() {
                levels.add_span(start, Some(index));
                levels.add_node(item, Some(index));
            }
        }
        levels
    }

    fn add_span(&mut self, span: &Span, item: Option<usize>) {
        let place = (span.source.clone(), span.start);
        let holders = self.holders.entry(place).or_default();
        if holders.last() != item.as_ref() {
            holders.extend(item);
        }
    }

    fn add_node(&mut self, node: &Node, item: Option<usize>) {
        self.add_span(&node.span, item);
        for entry in node.entries().unwrap_or_default() {
            self.add_span(&entry.key_span, item);
            self.add_node(&entry.value, item);
        }
        for inner in node.items().unwrap_or_default() {
            self.add_node(inner, item);
        }
    }

    pub(crate) fn apply(&self, strictest: Level, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|found| {
            let Some(lint) = Lint::of(found) else {
                return true;
            };
            found.severity = match self.level(lint, found).min(strictest) {
                Level::Allow => return false,
                Level::Warn => Severity::Warning,
                Level::Deny => Severity::Error,
            };
            true
        });
    }

    /// A finding belongs to the items that hold the nearest key or value before it.
    fn level(&self, lint: Lint, found: &Diagnostic) -> Level {
        let default = if found.is_error() {
            Level::Deny
        } else {
            Level::Warn
        };
        let general = *self.of_contract.get(&lint).unwrap_or(&default);
        let source = &found.span.source;
        let before = (source.clone(), 0)..=(source.clone(), found.span.start);
        let nearest = self.holders.range(before).next_back();
        let holders = nearest.into_iter().flat_map(|(_, holders)| holders);
        let levels = holders.map(|item| *self.of_items[*item].get(&lint).unwrap_or(&general));
        levels.max().unwrap_or(general)
    }
}

/// Reads the `lints` of `holder`.
fn settings(holder: &Node, report: &mut Report) -> Settings {
    let mut settings = Settings::new();
    for entry in report.map_at(holder, "lints") {
        let Some(lint) = Lint::named(&entry.key) else {
            let codes: Vec<_> = Lint::ALL.iter().map(|lint| lint.code()).collect();
            report.unknown_key(entry, "`lints`", &codes);
            continue;
        };
        let level = match report.text(&entry.key, &entry.value) {
            Some("deny") => Level::Deny,
            Some("warn") => Level::Warn,
            Some("allow") => Level::Allow,
            Some(word) => {
                report.unknown_value("lint level", word, &entry.value, &["deny", "warn", "allow"]);
                continue;
            }
            None => continue,
        };
        settings.insert(lint, level);
    }
    settings
}
