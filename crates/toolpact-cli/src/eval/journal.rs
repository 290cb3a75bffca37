//! The answers of a run that has not finished, so that the next run need not pay for them again.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{digest, judge::Answer, lock::ResultsLock};
use crate::{exit::Failure, files};

const VERSION: u32 = 1;

/// One line of the journal: an answer and the key of its question.
#[derive(Serialize, Deserialize)]
struct JournalEntry {
    version: u32,
    question: String,
    answer: Answer,
}

/// Answers by their question's key.
pub type Answers = HashMap<String, Vec<Answer>>;

/// A file beside the results, which all runs of one model on one server share.
pub struct Journal {
    results: PathBuf,
    pub path: PathBuf,
}

impl Journal {
    /// Also gives the answers so far. Locking shows before any request that the folder can be written.
    pub fn open(results: &Path, run: &str) -> Result<(Self, Answers), Failure> {
        let journal = Self {
            results: results.to_owned(),
            path: files::with_ending(results, &format!("{}.partial", digest(run))),
        };
        let _lock = ResultsLock::acquire(results)?;
        let mut answers = Answers::new();
        for line in journal.lines()? {
            answers.entry(line.question).or_default().push(line.answer);
        }
        Ok((journal, answers))
    }

    pub fn add(&self, question: &str, answer: &Answer) -> Result<(), Failure> {
        let line = JournalEntry {
            version: VERSION,
            question: question.to_owned(),
            answer: answer.clone(),
        };
        let _lock = ResultsLock::acquire(&self.results)?;
        let file = File::options().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(line.to_text().as_bytes()))
            .map_err(|cause| Failure::writing_file(&self.path, &cause))
    }

    /// Takes out the answers that a finished run has used, and leaves those of other runs.
    pub fn remove(self, mut used: Answers) -> Result<(), Failure> {
        let _lock = ResultsLock::acquire(&self.results)?;
        let mut kept = String::new();
        for line in self.lines()? {
            let unmatched = used.entry(line.question.clone()).or_default();
            match unmatched.iter().position(|answer| *answer == line.answer) {
                Some(index) => drop(unmatched.swap_remove(index)),
                None => kept += &line.to_text(),
            }
        }
        let written = if !kept.is_empty() {
            fs::write(&self.path, kept)
        } else if self.path.exists() {
            fs::remove_file(&self.path)
        } else {
            Ok(())
        };
        written.map_err(|cause| Failure::writing_file(&self.path, &cause))
    }

    fn lines(&self) -> Result<Vec<JournalEntry>, Failure> {
        let bytes = files::read_if_any(&self.path)?;
        // A line that an interruption cut off is asked again.
        let lines = bytes.split(|byte| *byte == b'\n');
        let lines = lines.flat_map(serde_json::from_slice::<JournalEntry>);
        Ok(lines.filter(|line| line.version == VERSION).collect())
    }
}

impl JournalEntry {
    /// Starts with a line break, to end a previous line that an interruption cut off.
    fn to_text(&self) -> String {
        "\n".to_owned() + &serde_json::to_string(self).expect("its keys are text")
    }
}
