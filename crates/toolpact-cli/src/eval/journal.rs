//! The answers of a run that has not finished, so that the next run need not pay for them again.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::judge::Answer;
use crate::exit::Failure;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    question: String,
    answer: Answer,
}

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens it beside the results, which shows before any request that the folder can be written.
    /// Also gives the answers so far, by question.
    pub fn open(
        results: &Path,
        run: &str,
    ) -> Result<(Self, HashMap<String, Vec<Answer>>), Failure> {
        let path = results.with_added_extension(format!("{}.partial", super::digest(run)));
        let file = File::options().create(true).append(true).open(&path);
        let file = file.map_err(|cause| cannot_write(results, &cause))?;
        let bytes = fs::read(&path).map_err(|cause| Failure::reading(path.display(), cause))?;
        let mut answers: HashMap<_, Vec<_>> = HashMap::new();
        // A line that an interruption cut off is asked again.
        let lines = (bytes.split(|byte| *byte == b'\n'))
            .filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        for line in lines.filter(|line| line.version == VERSION) {
            answers.entry(line.question).or_default().push(line.answer);
        }
        Ok((Self { path, file }, answers))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&mut self, question: &str, answer: &Answer) -> Result<(), Failure> {
        let line = Line {
            version: VERSION,
            question: question.to_owned(),
            answer: answer.clone(),
        };
        // The break comes first, to end a line that was cut off.
        let text = "\n".to_owned() + &serde_json::to_string(&line).expect("its keys are text");
        (self.file.write_all(text.as_bytes())).map_err(|cause| cannot_write(&self.path, &cause))
    }

    pub fn is_empty(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() == 0)
    }

    pub fn remove(self) -> Result<(), Failure> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(|cause| cannot_write(&self.path, &cause))
    }
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Failure {
    Failure::new(format!("cannot write {}: {cause}", path.display()))
}
