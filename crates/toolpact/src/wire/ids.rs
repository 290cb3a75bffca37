//! Ids for calls that came without one, or with the id of an earlier call.

use std::collections::HashSet;

/// Hands out ids that are distinct within a turn.
pub(super) struct Ids {
    given: HashSet<String>,
    used: HashSet<String>,
    made: usize,
}

impl Ids {
    pub(super) fn avoiding<'a>(given: impl Iterator<Item = Option<&'a str>>) -> Self {
        Self {
            given: given.flatten().map(str::to_owned).collect(),
            used: HashSet::new(),
            made: 0,
        }
    }

    pub(super) fn distinct(&mut self, given: Option<&str>) -> String {
        if let Some(id) = given.filter(|id| self.used.insert((*id).to_owned())) {
            return id.to_owned();
        }
        loop {
            self.made += 1;
            // Nine letters and digits, the only form that Mistral takes.
            let id = format!("call{:05}", self.made);
            if !self.given.contains(&id) {
                return id;
            }
        }
    }
}
