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
    /// A tool list, a `tools/list` result, a request body or an OpenAPI document, in JSON or YAML
    file: PathBuf,
    /// Import only the OpenAPI operations that have this tag; may be repeated
    #[arg(long)]
    tag: Vec<String>,
}

impl Import {
    pub fn run(self) -> Outcome {
        let source = Source::read(&self.file).map_err(Failure::new)?;
        let imported = import(source.text(), &self.tag, &toolpact_build::__private::check)
            .map_err(|cause| Failure::new(format!("cannot import {}: {cause}", source.path())))?;
        imported.changes.iter().for_each(terminal::note);
        terminal::print(&imported.yaml)?;
        Ok(Verdict::Fine)
    }
}
