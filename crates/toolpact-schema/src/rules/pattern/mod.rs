//! The `pattern` keyword: ECMA-262 regular expressions, matched in linear time.

mod automaton;
mod translate;

use std::sync::OnceLock;

use regex_automata::{
    dfa::{Automaton as _, StartKind, dense},
    util::{primitives::StateID, start},
};

use automaton::Automaton;

/// Past these sizes, building a DFA costs more than it saves.
const MAX_DFA_BYTES: usize = 256 * 1024;
const MAX_STATES_FOR_DFA: usize = 2_000;

/// A class such as `\p{L}` takes kilobytes to parse, before any state is counted.
const MAX_SOURCE_BYTES: usize = 64 * 1024;

/// Each one is a scan of the whole text, and a table as long.
const MAX_LOOK_AROUNDS: usize = 32;

/// A compiled regular expression.
#[derive(Debug)]
pub struct Pattern {
    source: String,
    translated: String,
    automaton: Automaton,
    /// Built at the first match, so that checking a contract does not pay for it.
    dfa: OnceLock<Option<Dfa>>,
}

/// A deterministic automaton, which is the fast way to match where one can be built.
#[derive(Debug)]
struct Dfa {
    table: dense::DFA<Vec<u32>>,
    start: StateID,
}

impl Dfa {
    /// On text as short as an identifier, setting up the library's search costs more than this walk.
    #[inline]
    fn is_match(&self, text: &str) -> bool {
        let table = &self.table;
        let mut state = self.start;
        for byte in text.bytes() {
            state = table.next_state(state, byte);
            if table.is_special_state(state) {
                // With no acceleration and no byte to quit at, it is a match or a dead end.
                return table.is_match_state(state);
            }
        }
        table.is_match_state(table.next_eoi_state(state))
    }
}

impl Pattern {
    /// The error says what is wrong with `source`.
    pub fn new(source: &str) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err("it is longer than the limit of 64 KiB".into());
        }
        let translated = translate::translate(source)?;
        let hir = regex_syntax::parse(&translated).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        if hir.properties().explicit_captures_len() > MAX_LOOK_AROUNDS {
            return Err(format!(
                "it passes the limit of {MAX_LOOK_AROUNDS} look-arounds"
            ));
        }
        let automaton = Automaton::new(&hir)
            .ok_or("its repetitions expand past the limit of 100,000 states")?;
        Ok(Self {
            source: source.to_owned(),
            translated,
            automaton,
            dfa: OnceLock::new(),
        })
    }

    /// For a pattern that toolpact itself wrote.
    ///
    /// # Panics
    ///
    /// `source` is no pattern, which is a fault in toolpact.
    pub fn built_in(source: &str) -> Self {
        Self::new(source).unwrap_or_else(|reason| panic!("the pattern {source} is wrong: {reason}"))
    }

    /// The pattern as written.
    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// Whether it looks ahead or behind, which some providers refuse.
    pub fn has_look_around(&self) -> bool {
        self.automaton.has_look_around()
    }

    /// Whether it matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        match self.built() {
            Some(dfa) => dfa.is_match(text),
            None => self.automaton.is_match(text),
        }
    }

    /// As [`is_match`](Self::is_match), for a pattern that is not used often enough to pay for a DFA.
    pub fn is_match_once(&self, text: &str) -> bool {
        self.automaton.is_match(text)
    }

    /// Whether it has `\p{...}` or `\u{...}`, which need ECMA-262's `u` flag. Some providers refuse them.
    pub fn has_unicode_escape(&self) -> bool {
        let without_backslashes = self.source.replace(r"\\", "");
        [r"\p", r"\P", r"\u{"]
            .iter()
            .any(|escape| without_backslashes.contains(escape))
    }

    /// An unanchored DFA, unless the pattern looks around or is too large for one.
    pub fn dfa(&self) -> Option<&dense::DFA<Vec<u32>>> {
        self.built().map(|dfa| &dfa.table)
    }

    #[inline]
    fn built(&self) -> Option<&Dfa> {
        self.dfa.get_or_init(|| self.build_dfa()).as_ref()
    }

    /// The number of its states.
    pub fn size(&self) -> usize {
        self.automaton.size()
    }

    fn build_dfa(&self) -> Option<Dfa> {
        // A DFA finds `\B` inside a character, where the pattern must not match.
        let splits_characters = self.translated.contains(r"\B");
        if self.has_look_around() || splits_characters || self.size() > MAX_STATES_FOR_DFA {
            return None;
        }
        let config = dense::Config::new()
            .start_kind(StartKind::Unanchored)
            .accelerate(false)
            .dfa_size_limit(Some(MAX_DFA_BYTES))
            .determinize_size_limit(Some(MAX_DFA_BYTES));
        let mut builder = dense::Builder::new();
        let table = builder.configure(config).build(&self.translated).ok()?;
        let start = table.start_state(&start::Config::new()).ok()?;
        Some(Dfa { table, start })
    }
}
