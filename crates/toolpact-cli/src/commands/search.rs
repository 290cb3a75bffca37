//! `toolpact search`

use std::num::NonZeroUsize;

use serde_json::{Value, json};
use toolpact_contract::Tool;
use toolpact_manifest::SearchSpec;

use crate::{
    contract::{self, ContractFile},
    exit::{Outcome, Verdict},
    search, terminal,
};

#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    contract: ContractFile,
    /// What a model might search for
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: String,
    /// The most tools to show [default: the contract's own limit]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line for each tool
    Text,
    /// One JSON object
    Json,
}

impl Search {
    pub fn run(self) -> Outcome {
        let contract = contract::require(&self.contract.read()?)?;
        let own_limit = contract.search.as_ref().map(|search| search.limit);
        if own_limit.is_none() {
            terminal::note("note: no tool has `defer_loading`, so all of them are searched");
        }
        let limit = self.limit.map(usize::from).or(own_limit);
        let limit = limit.unwrap_or(SearchSpec::LIMIT);
        let found = search::Search::new(&contract).find(&contract, &self.query, limit);
        match self.format {
            Format::Json => {
                let tool =
                    |(tool, score): &(&Tool, f64)| json!({"tool": tool.name, "score": score});
                terminal::print_json(json!({"tools": Value::from_iter(found.iter().map(tool))}))?;
            }
            Format::Text if found.is_empty() => terminal::print("No tool matches.\n")?,
            Format::Text => {
                let line = |(tool, score): &(&Tool, f64)| format!("{score:6.2}  {}", tool.name);
                terminal::print(terminal::lines(found.iter().map(line)))?;
            }
        }
        Ok(Verdict::Fine)
    }
}
