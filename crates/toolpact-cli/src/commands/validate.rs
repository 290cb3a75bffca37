//! `toolpact validate`

use std::path::PathBuf;

use toolpact_contract::{Contract, Tool};
use toolpact_schema::{Json, shortened, unknown_tool};

use crate::{
    call_log::{CallLog, Entry},
    call_summary::{Remark, Summary},
    contract::{self, ContractFile},
    exit::{Outcome, Verdict},
    terminal,
};

#[derive(clap::Args)]
pub struct Validate {
    #[command(flatten)]
    contract: ContractFile,
    /// JSON lines, each {"tool": ..., "arguments": ...}; `-` for standard input
    #[arg(long, value_name = "LOG")]
    calls: PathBuf,
    /// Print a line for each tool instead of each fault, the worst first
    #[arg(long)]
    summary: bool,

    /// How to print the results
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each fault and repair, then the totals
    Text,
    /// A JSON line for each call
    Json,
}

/// What became of one line of the log.
struct Judgement {
    /// `None` when the call is refused.
    arguments: Option<Json>,
    remarks: Vec<Remark>,
}

impl Validate {
    pub fn run(self) -> Outcome {
        let contract = contract::require(&self.contract.read()?)?;
        let tools = contract.tools_by_name();
        let log = CallLog::open(&self.calls)?;
        let log_name = log.name.clone();
        let mut summary = Summary::default();
        for entry in log {
            let entry = entry?;
            let called = entry.call.as_ref().ok().map(|call| call.tool.as_str());
            let tool = called.and_then(|name| tools.get(name).copied());
            let judgement = Judgement::of(&entry, tool, &contract);
            let name = tool.map(|tool| tool.name.as_str()).or(called);
            summary.add(name, judgement.arguments.is_none(), &judgement.remarks);
            match self.format {
                _ if self.summary => {}
                Format::Json => terminal::print_json(judgement.to_json())?,
                Format::Text => terminal::print(judgement.to_text(&log_name, &entry))?,
            }
        }
        match self.format {
            Format::Json if self.summary => terminal::print_json(summary.to_json(&contract))?,
            Format::Json => {}
            Format::Text if self.summary => {
                terminal::print(summary.to_text(&contract) + &summary.totals())?
            }
            Format::Text => terminal::print(summary.totals())?,
        }
        Ok(Verdict::findings_if(summary.has_refusals()))
    }
}

impl Judgement {
    /// `tool` is the one that the entry calls, if the contract has it.
    fn of(entry: &Entry, tool: Option<&Tool>, contract: &Contract) -> Self {
        let names = contract.tools.iter().map(|tool| tool.name.as_str());
        let read = entry.call.as_ref().map(|call| match tool {
            Some(tool) => call.read(tool),
            None => Err(unknown_tool(&call.tool, names)),
        });
        let remark = |path: &str, message: &str| Remark {
            path: path.to_owned(),
            message: message.to_owned(),
        };
        let (arguments, remarks) = match read {
            Ok(Ok(accepted)) => {
                let repairs = accepted.repairs.iter();
                let remarks = repairs.map(|repair| remark(repair.path(), repair.message()));
                (Some(accepted.arguments), remarks.collect())
            }
            Ok(Err(error)) => {
                let faults = error.faults().iter();
                let remarks = faults.map(|fault| remark(fault.path(), fault.message()));
                (None, remarks.collect())
            }
            Err(cause) => (None, vec![remark("", cause)]),
        };
        Self { arguments, remarks }
    }

    fn to_json(&self) -> Json {
        let remarks = Json::array(self.remarks.iter().map(|remark| {
            Json::object([
                ("path", remark.path.as_str().into()),
                ("message", remark.message.as_str().into()),
            ])
        }));
        match &self.arguments {
            Some(arguments) => Json::object([
                ("ok", true.into()),
                ("arguments", arguments.clone()),
                ("repairs", remarks),
            ]),
            None => Json::object([("ok", false.into()), ("errors", remarks)]),
        }
    }

    fn to_text(&self, log_name: &str, entry: &Entry) -> String {
        let word = match self.arguments {
            Some(_) => "repaired",
            None => "refused",
        };
        let tool = match &entry.call {
            Ok(call) => format!(" {}", shortened(&call.tool)),
            Err(_) => String::new(),
        };
        let lines = self.remarks.iter().map(|Remark { path, message }| {
            let at = if path.is_empty() { "" } else { " at " };
            let line = entry.line;
            format!("{log_name}:{line}: {word}{tool}{at}{path}: {message}")
        });
        terminal::lines(lines)
    }
}
