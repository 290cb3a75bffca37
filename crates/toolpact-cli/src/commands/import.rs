//! `toolpact import`

use std::path::PathBuf;

use toolpact_authoring::import::import;
use toolpact_contract::Source;

use crate::{
    exit::{Failure, Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Import {
    /// A JSON tool list, `tools/list` result or request body
    file: PathBuf,
}

impl Import {
    pub fn run(self) -> Outcome {
        let source = Source::read(&self.file).map_err(Failure::new)?;
        let imported = import(source.text(), &toolpact_build::__private::check)
            .map_err(|cause| Failure::new(format!("cannot import {}: {cause}", source.path())))?;
        imported.changes.iter().for_each(terminal::note);
        terminal::print(&imported.yaml)?;
        Ok(Verdict::Fine)
    }
}
