//! Matches a pattern with look-around in linear time.
//!
//! The engines that take look-around all backtrack, so a model could stall them. Here each
//! look-around is first decided for every position in one scan (backwards, for a look-ahead), and
//! the pattern's own scan then treats it like `^` or `\b`.

use std::collections::HashMap;

use regex_syntax::hir::{Class, Hir, HirKind, Look};

const MAX_STATES: usize = 100_000;
const MATCH: usize = 0;

/// A state of the nondeterministic automaton.
#[derive(Debug)]
enum State {
    Match,
    Character {
        class: usize,
        next: usize,
    },
    Either(usize, usize),
    Assertion {
        look: Look,
        next: usize,
    },
    Around {
        table: usize,
        wanted: bool,
        next: usize,
    },
}

/// One pass over the text: its first state and its direction.
#[derive(Clone, Copy, Debug)]
struct Scan {
    start: usize,
    backwards: bool,
}

/// A pattern as a nondeterministic finite automaton.
#[derive(Debug)]
pub(super) struct Automaton {
    states: Vec<State>,
    classes: Vec<Vec<(char, char)>>,
    /// Inner look-arounds come before those that hold them.
    look_arounds: Vec<Scan>,
    start: usize,
}

/// Builds an automaton from the end of the pattern to its start.
struct Builder {
    automaton: Automaton,
    classes: HashMap<Vec<(char, char)>, usize>,
    /// The index of the group that each look-around came from.
    groups: Vec<u32>,
}

impl Builder {
    fn push(&mut self, state: State) -> Option<usize> {
        let states = &mut self.automaton.states;
        states.push(state);
        (states.len() <= MAX_STATES).then(|| states.len() - 1)
    }

    fn character(&mut self, ranges: Vec<(char, char)>, next: usize) -> Option<usize> {
        let classes = &mut self.automaton.classes;
        let class = *self.classes.entry(ranges).or_insert_with_key(|ranges| {
            classes.push(ranges.clone());
            classes.len() - 1
        });
        self.push(State::Character { class, next })
    }

    /// Adds states that match `hir` and go on to `next`.
    fn add(&mut self, hir: &Hir, mut next: usize, backwards: bool) -> Option<usize> {
        match hir.kind() {
            HirKind::Empty => Some(next),
            HirKind::Look(look) => self.push(State::Assertion { look: *look, next }),
            HirKind::Literal(literal) => {
                for character in last_first(str::from_utf8(&literal.0).ok()?.chars(), backwards) {
                    next = self.character(vec![(character, character)], next)?;
                }
                Some(next)
            }
            HirKind::Class(class) => {
                let class = match class {
                    Class::Unicode(class) => class.clone(),
                    Class::Bytes(class) => class.to_unicode_class()?,
                };
                let ranges = class.iter().map(|range| (range.start(), range.end()));
                self.character(ranges.collect(), next)
            }
            HirKind::Concat(parts) => last_first(parts.iter(), backwards)
                .into_iter()
                .try_fold(next, |next, part| self.add(part, next, backwards)),
            HirKind::Alternation(branches) => {
                let (first, others) = branches.split_first()?;
                let first = self.add(first, next, backwards)?;
                others.iter().try_fold(first, |earlier, branch| {
                    let branch = self.add(branch, next, backwards)?;
                    self.push(State::Either(earlier, branch))
                })
            }
            HirKind::Repetition(repeat) => {
                let exit = next;
                if let Some(max) = repeat.max {
                    for _ in repeat.min..max {
                        let body = self.add(&repeat.sub, next, backwards)?;
                        next = self.push(State::Either(body, exit))?;
                    }
                } else {
                    next = self.push(State::Match)?;
                    let body = self.add(&repeat.sub, next, backwards)?;
                    self.automaton.states[next] = State::Either(body, exit);
                }
                (0..repeat.min).try_fold(next, |next, _| self.add(&repeat.sub, next, backwards))
            }
            HirKind::Capture(group) => {
                let name = group.name.as_deref()?;
                if !self.groups.contains(&group.index) {
                    let backwards = name.contains("ahead");
                    let start = self.add(&group.sub, MATCH, backwards)?;
                    self.automaton.look_arounds.push(Scan { start, backwards });
                    self.groups.push(group.index);
                }
                let table = self.groups.iter().position(|own| *own == group.index)?;
                let wanted = !name.starts_with("not");
                self.push(State::Around {
                    table,
                    wanted,
                    next,
                })
            }
        }
    }
}

/// The parts of a sequence, starting with the one that a scan meets last.
fn last_first<T>(parts: impl DoubleEndedIterator<Item = T>, backwards: bool) -> Vec<T> {
    if backwards {
        parts.collect()
    } else {
        parts.rev().collect()
    }
}

impl Automaton {
    /// `None` when the pattern needs too many states.
    pub(super) fn new(hir: &Hir) -> Option<Self> {
        let mut builder = Builder {
            automaton: Self {
                states: vec![State::Match],
                classes: Vec::new(),
                look_arounds: Vec::new(),
                start: MATCH,
            },
            classes: HashMap::new(),
            groups: Vec::new(),
        };
        builder.automaton.start = builder.add(hir, MATCH, false)?;
        Some(builder.automaton)
    }

    pub(super) fn size(&self) -> usize {
        self.states.len()
    }

    pub(super) fn has_look_around(&self) -> bool {
        !self.look_arounds.is_empty()
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        let text: Vec<char> = text.chars().collect();
        let mut tables = Vec::new();
        for scan in &self.look_arounds {
            tables.push(self.match_ends(*scan, &text, &tables));
        }
        let scan = Scan {
            start: self.start,
            backwards: false,
        };
        self.match_ends(scan, &text, &tables).contains(&true)
    }

    /// For each position, whether a match that began anywhere earlier in the scan ends there.
    fn match_ends(&self, scan: Scan, text: &[char], tables: &[Vec<bool>]) -> Vec<bool> {
        let mut ends = vec![false; text.len() + 1];
        let mut visited_in_step = vec![0; self.states.len()];
        let mut current = Vec::new();
        let mut following = Vec::new();
        for step in 1..=ends.len() {
            let at = if scan.backwards {
                ends.len() - step
            } else {
                step - 1
            };
            let before = at.checked_sub(1).map(|index| text[index]);
            let after = text.get(at).copied();
            let ahead = if scan.backwards { before } else { after };
            current.push(scan.start);
            while let Some(state) = current.pop() {
                if std::mem::replace(&mut visited_in_step[state], step) == step {
                    continue;
                }
                match self.states[state] {
                    State::Match => ends[at] = true,
                    State::Either(left, right) => current.extend([left, right]),
                    State::Assertion { look, next } => {
                        current.extend(edge_holds(look, before, after).then_some(next));
                    }
                    State::Around {
                        table,
                        wanted,
                        next,
                    } => {
                        current.extend((tables[table][at] == wanted).then_some(next));
                    }
                    State::Character { class, next } => {
                        following.extend(ahead.filter(|&c| self.holds(class, c)).map(|_| next));
                    }
                }
            }
            std::mem::swap(&mut current, &mut following);
        }
        ends
    }

    fn holds(&self, class: usize, character: char) -> bool {
        let ranges = &self.classes[class];
        let index = ranges.partition_point(|(_, end)| *end < character);
        ranges
            .get(index)
            .is_some_and(|(start, _)| *start <= character)
    }
}

fn edge_holds(look: Look, before: Option<char>, after: Option<char>) -> bool {
    let is_word = |side: Option<char>| side.is_some_and(|c| c.is_ascii_alphanumeric() || c == '_');
    match look {
        Look::Start => before.is_none(),
        Look::End => after.is_none(),
        Look::StartLF | Look::StartCRLF => matches!(before, None | Some('\n')),
        Look::EndLF | Look::EndCRLF => matches!(after, None | Some('\n')),
        Look::WordAsciiNegate => is_word(before) == is_word(after),
        // The translation writes no other kind than `\b`.
        _ => is_word(before) != is_word(after),
    }
}
