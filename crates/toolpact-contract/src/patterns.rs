//! Decides whether patterns cover or exclude each other, by running their automata side by side.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use regex_automata::{Anchored, dfa::Automaton, util::start};
use toolpact_schema::{Limit, Pattern};

const MAX_STATES: usize = 20_000;

/// Whether every text within `facts` is within `goal`, as far as patterns show.
pub fn follows(facts: &[&Limit], goal: &Limit) -> bool {
    let mut all = facts.iter().copied().chain([goal]);
    all.any(|limit| matches!(limit, Limit::Pattern(_))) && search(facts, Some(goal)) == Some(None)
}

/// A shortest text that is within `facts` and not within `broken`. Formats are not heeded.
pub fn example(facts: &[&Limit], broken: Option<&Limit>) -> Option<String> {
    search(facts, broken)?
}

/// Whether it is proved that no text is within all of `facts`.
pub fn are_disjoint(facts: &[&Limit]) -> bool {
    search(facts, None) == Some(None)
}

fn pattern(limit: &Limit) -> Option<Arc<Pattern>> {
    let source = match limit {
        Limit::Pattern(pattern) => return Some(pattern.clone()),
        Limit::MinLength(count @ ..=64) => format!(r"^[\s\S]{{{count}}}"),
        Limit::MaxLength(count @ ..=64) => format!(r"^[\s\S]{{0,{count}}}$"),
        _ => return None,
    };
    Some(Arc::new(Pattern::built_in(&source)))
}

/// `None` when it cannot be decided, and `Some(None)` when there is no such text.
fn search(facts: &[&Limit], broken: Option<&Limit>) -> Option<Option<String>> {
    let mut patterns: Vec<_> = facts.iter().filter_map(|limit| pattern(limit)).collect();
    patterns.retain(|pattern| pattern.dfa().is_some());
    // The automata read bytes, and this one holds them to UTF-8.
    patterns.push(Arc::new(Pattern::built_in(r"^[\s\S]*$")));
    let wanted = patterns.len();
    if let Some(limit) = broken {
        patterns.push(pattern(limit)?);
    }
    let dfas: Vec<_> = patterns
        .iter()
        .map(|pattern| pattern.dfa())
        .collect::<Option<_>>()?;

    // One byte of each class that the automata tell apart, the readable ones first.
    let mut classes = HashSet::new();
    let bytes = (b'a'..=b'z')
        .chain(b'0'..=b'9')
        .chain(b'A'..=b'Z')
        .chain(b' '..=255)
        .chain(0..b' ');
    let class = |byte| Vec::from_iter(dfas.iter().map(|dfa| dfa.byte_classes().get(byte)));
    let bytes: Vec<u8> = bytes.filter(|byte| classes.insert(class(*byte))).collect();

    // A pattern that has matched has no state any more.
    let config = start::Config::new().anchored(Anchored::No);
    let first = dfas
        .iter()
        .map(|dfa| dfa.start_state(&config).ok().map(Some));
    let first: Vec<_> = first.collect::<Option<_>>()?;
    let mut seen = HashSet::from([first.clone()]);
    let mut waiting = VecDeque::from([(first, Vec::new())]);
    while let Some((states, text)) = waiting.pop_front() {
        let running = || dfas.iter().zip(&states).enumerate();
        if running().all(|(at, (dfa, state))| {
            state.is_none_or(|state| dfa.is_match_state(dfa.next_eoi_state(state))) == (at < wanted)
        }) {
            return String::from_utf8(text).ok().map(Some);
        }
        let is_hopeless = running().any(|(at, (dfa, state))| match state {
            Some(state) => at < wanted && dfa.is_dead_state(*state),
            None => at >= wanted,
        });
        for &byte in bytes.iter().filter(|_| !is_hopeless) {
            let next = running().map(|(_, (dfa, state))| {
                Some(dfa.next_state((*state)?, byte)).filter(|next| !dfa.is_match_state(*next))
            });
            let next: Vec<_> = next.collect();
            if seen.insert(next.clone()) {
                waiting.push_back((next, [&text[..], &[byte]].concat()));
            }
        }
        if seen.len() > MAX_STATES {
            return None;
        }
    }
    Some(None)
}
