//! `toolpact validate`

use std::{collections::HashMap, path::PathBuf};

use toolpact::ArgumentError;
use toolpact_contract::{Contract, Tool, escape_for_terminal};
use toolpact_schema::{Accepted, Json, MAX_ARGUMENT_BYTES, check_size, shortened, unknown_tool};

use crate::{
    call_log::{Call, CallLog, Entry},
    contract::{self, ContractFile},
    exit::{Outcome, Verdict},
    terminal::{self, counted},
};

#[derive(clap::Args)]
pub struct Validate {
    #[command(flatten)]
    contract: ContractFile,
    /// JSON lines, each {"tool": ..., "arguments": ...}; `-` for standard input
    #[arg(long, value_name = "LOG")]
    calls: PathBuf,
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

/// A fault or a repair.
struct Remark {
    path: String,
    message: String,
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
        let judge = Judge::new(&contract);
        let log = CallLog::open(&self.calls)?;
        let log_name = log.name().to_owned();
        let (mut calls, mut repaired, mut refused) = (0, 0, 0);
        for entry in log {
            let entry = entry?;
            let judgement = judge.judge(&entry);
            calls += 1;
            match judgement.arguments {
                Some(_) => repaired += usize::from(!judgement.remarks.is_empty()),
                None => refused += 1,
            }
            match self.format {
                Format::Json => terminal::print_json(judgement.to_json())?,
                Format::Text => terminal::print(judgement.to_text(&log_name, &entry))?,
            }
        }
        if self.format == Format::Text {
            let (accepted, calls) = (calls - refused, counted(calls, "call"));
            terminal::print(format!(
                "{calls}: {accepted} accepted ({repaired} repaired), {refused} refused\n"
            ))?;
        }
        Ok(match refused {
            0 => Verdict::Fine,
            _ => Verdict::Findings,
        })
    }
}

struct Judge<'a> {
    contract: &'a Contract,
    by_name: HashMap<&'a str, &'a Tool>,
}

impl<'a> Judge<'a> {
    fn new(contract: &'a Contract) -> Self {
        Self {
            contract,
            by_name: contract.tools_by_name(),
        }
    }

    fn judge(&self, entry: &Entry) -> Judgement {
        let remark = |path: &str, message: &str| Remark {
            path: path.to_owned(),
            message: message.to_owned(),
        };
        let (arguments, remarks) = match entry.call.as_ref().map(|call| self.read(call)) {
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
        Judgement { arguments, remarks }
    }

    fn read(&self, call: &Call) -> Result<Accepted, ArgumentError> {
        let names = self.contract.tools.iter().map(|tool| tool.name.as_str());
        let tool = (self.by_name.get(call.tool.as_str()))
            .ok_or_else(|| unknown_tool(&call.tool, names))?;
        check_size(&call.arguments, MAX_ARGUMENT_BYTES)?;
        tool.arguments.compiled.read(&call.arguments, tool.strict)
    }
}

impl Judgement {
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
            escape_for_terminal(&format!(
                "{log_name}:{line}: {word}{tool}{at}{path}: {message}"
            )) + "\n"
        });
        lines.collect()
    }
}
