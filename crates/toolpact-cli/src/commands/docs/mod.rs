//! `toolpact docs`

mod html;
mod markdown;
mod page;
mod reference;

use crate::{
    contract::{self, ContractFile},
    exit::{Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Docs {
    #[command(flatten)]
    contract: ContractFile,
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Markdown)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With GitHub's tables
    #[value(alias = "md")]
    Markdown,
    /// One page that loads nothing else
    Html,
}

impl Docs {
    pub fn run(self) -> Outcome {
        let Some(contract) = contract::load(&self.contract.read()?) else {
            return Ok(Verdict::Findings);
        };
        let page = reference::page(&contract);
        terminal::print(match self.format {
            Format::Markdown => markdown::render(&page),
            Format::Html => html::render(&page),
        })?;
        Ok(Verdict::Fine)
    }
}
