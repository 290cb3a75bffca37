//! An issue tracker as it is before it has any tool. The lines that only rmcp's macros need are
//! marked with the feature `schemars`.

use std::{fmt, sync::Mutex};

use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    Low,
    Normal,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Issue {
    pub id: u64,
    pub title: String,
    pub priority: Priority,
    pub state: State,
    pub assignee: Option<String>,
    pub minutes: u32,
    pub links: Vec<Url>,
}

#[derive(Debug)]
pub struct NoSuchIssue(pub u64);

impl fmt::Display for NoSuchIssue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "There is no issue {}. Search first.", self.0)
    }
}

impl std::error::Error for NoSuchIssue {}

#[derive(Default)]
pub struct Tracker(Mutex<Vec<Issue>>);

impl Tracker {
    pub fn create(&self, title: String, priority: Priority) -> Issue {
        let mut issues = self.0.lock().unwrap();
        let issue = Issue {
            id: issues.len() as u64 + 1,
            title,
            priority,
            state: State::Open,
            assignee: None,
            minutes: 0,
            links: Vec::new(),
        };
        issues.push(issue.clone());
        issue
    }

    pub fn search(&self, query: &str, state: Option<State>, limit: usize) -> Vec<Issue> {
        let issues = self.0.lock().unwrap();
        let found = issues.iter().filter(|issue| {
            issue.title.contains(query) && state.is_none_or(|state| issue.state == state)
        });
        found.take(limit).cloned().collect()
    }

    pub fn update(&self, id: u64, change: impl FnOnce(&mut Issue)) -> Result<Issue, NoSuchIssue> {
        let mut issues = self.0.lock().unwrap();
        let issue = issues
            .iter_mut()
            .find(|issue| issue.id == id)
            .ok_or(NoSuchIssue(id))?;
        change(issue);
        Ok(issue.clone())
    }
}
