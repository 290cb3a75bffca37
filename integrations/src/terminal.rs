//! The person at the terminal approves calls, answers `ask_customer` and reads the answer.

use std::{io, process::ExitCode};

use order_support::{
    Customer,
    tools::{AskCustomerResult, Call},
};
use toolpact::{
    Conversation, ConversationError, Outcome, Output, Pending, ToolError, ToolResult, Turn,
};

use crate::Error;

/// What the model reads of a denial.
pub const DECLINED: &str = "The person who was asked said no.";

/// Asks about each call that waits.
pub async fn settle_all(conversation: &Conversation<Customer>) -> Result<(), ConversationError> {
    for pending in conversation.pending() {
        let _ = settle(conversation, &pending).await?;
    }
    Ok(())
}

/// The error for a turn that the model did not get to finish, with its text so far.
pub fn unfinished(turn: &Turn) -> Error {
    format!("{}: {}", turn.stop(), turn.text()).into()
}

/// Asks about a call that waits, and gives the conversation the reply.
pub async fn settle(
    conversation: &Conversation<Customer>,
    pending: &Pending,
) -> Result<Outcome, ConversationError> {
    if !pending.needs_approval() {
        match answer(pending) {
            Ok(output) => conversation.answer(pending.id(), output),
            Err(error) => conversation.fail(pending.id(), error),
        }
    } else if approves(pending) {
        conversation.approve(pending.id()).await
    } else {
        conversation.deny(pending.id(), DECLINED)
    }
}

/// Only `y` or `yes` approves. The end of input does not.
pub fn approves(pending: &Pending) -> bool {
    let lines = [pending.message(), pending.reason()].into_iter().flatten();
    let preface: String = lines.map(|line| format!("{line}\n")).collect();
    let (tool, arguments) = (pending.tool(), pending.arguments());
    let reply = ask(&format!("{preface}Allow {tool} with {arguments}? [y/N]"));
    matches!(reply.to_lowercase().as_str(), "y" | "yes")
}

/// Answers `ask_customer`, the contract's one declaration-only tool.
pub fn answer(pending: &Pending) -> Result<Output, ToolError> {
    let Some(Call::AskCustomer(args)) = pending.parse::<Call>() else {
        return Err(format!("the terminal cannot answer {}", pending.tool()).into());
    };
    let mut menu = format!("The agent asks: {}\n", args.question);
    for (number, choice) in (1..).zip(&args.choices) {
        menu += &format!("  {number}. {choice}\n");
    }
    let reply = ask(&(menu + "Number:"));
    let picked = (1..)
        .zip(args.choices)
        .find(|(number, _)| reply.parse() == Ok(*number));
    let (_, choice) = picked.ok_or_else(|| ToolError::for_model("The customer picked nothing."))?;
    Ok(Output::json(&AskCustomerResult { choice })?)
}

/// Shows what became of a call, with any internal error, which the model is not told.
pub fn log(result: &ToolResult) {
    let status = result.failure().map_or("done".into(), ToString::to_string);
    eprintln!("{}", plain(&format!("[{}] {status}", result.tool())));
}

/// Prints the model's answer, or the error.
pub fn finish(answer: Result<String, Error>) -> ExitCode {
    match answer {
        Ok(text) => {
            println!("{}", plain(&text));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", plain(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

/// Blocks, which suits a program with one user and one task.
fn ask(question: &str) -> String {
    eprint!("{} ", plain(question));
    let line = io::stdin().lines().next().and_then(Result::ok);
    line.unwrap_or_default().trim().to_owned()
}

/// A model's text must not move the cursor or reorder what the approver reads.
fn plain(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character.to_string(),
        '\0'..='\u{1f}'
        | '\u{7f}'..='\u{9f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(shown).collect()
}
