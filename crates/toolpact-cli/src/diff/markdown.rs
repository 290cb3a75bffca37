//! The review as a pull request comment.
//!
//! Users' text stands in code spans alone. Escaping would not stop `@name` or `#12` from linking.

use toolpact_authoring::diff::code;

use super::{Affected, Entry, GRADES, Report, Review, Totals, sentence, words};
use crate::{exit::Failure, terminal};

/// GitHub takes comments of up to 65,536 characters. These leave room for the replay.
const MAX_CHANGE_BYTES: usize = 45_000;
const MAX_CALL_BYTES: usize = 4_000;
const MAX_QUOTED: usize = 2_000;

#[derive(Default)]
pub struct Markdown {
    calls: String,
    calls_left_out: usize,
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => code(&text[..end]) + " …",
        None => code(text),
    }
}

fn place(tool: &str, path: &str) -> String {
    let parts = [tool, path].into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(quoted)).join(" ")
}

fn rust_warning(breaks_rust: bool) -> &'static str {
    if breaks_rust {
        " **Breaks handler code.**"
    } else {
        ""
    }
}

fn item(entry: Entry<'_>) -> String {
    let (change, rust) = (entry.change(), rust_warning(entry.breaks_rust()));
    let place = match entry.shared_type() {
        Some((name, path)) => format!("Type {}", place(name, path)),
        None => place(&change.tool, &change.path),
    };
    let mut text = format!("- {place}: {}.{rust}\n", sentence(change));
    text.extend(
        entry
            .shared_type()
            .map(|_| format!("  - Reaches {}\n", entry.tools())),
    );
    if let Some(wording) = &change.wording {
        text += &format!("  - {}\n", quoted(&words::diff(wording)));
    }
    if let Some(witness) = &change.witness {
        let (call, refusal) = (
            quoted(&witness.arguments.to_string()),
            quoted(&witness.refusal),
        );
        let tool = entry
            .shared_type()
            .map_or(String::new(), |_| quoted(&change.tool) + " ");
        text += &format!("  - Was accepted: {tool}{call}\n  - Is refused: {refusal}\n");
    }
    text
}

impl Report for Markdown {
    fn review(&mut self, review: &Review) -> Result<(), Failure> {
        let mut text = format!(
            "## Tool contract\n\n**{}.** {}.\n",
            review.summary(),
            review.cost()
        );
        text.extend(review.origin().map(|origin| format!("\n{origin}.\n")));
        let graded = ["Breaking", "Behavioural", "Additive"]
            .into_iter()
            .zip(GRADES);
        let sections =
            graded.map(|(title, grade)| (title, Vec::from_iter(review.graded(grade).map(item))));
        let rust = review.rust_changes.iter().map(|change| {
            format!(
                "- {}: {}.{}\n",
                place(&change.tool, &change.path),
                change.message,
                rust_warning(change.breaks_rust)
            )
        });
        for (title, items) in sections.chain([("In Rust only", rust.collect())]) {
            if !items.is_empty() {
                text += &format!("\n### {title}\n\n");
            }
            for (shown, item) in items.iter().enumerate() {
                if text.len() + item.len() > MAX_CHANGE_BYTES {
                    text += &left_out(items.len() - shown);
                    break;
                }
                text += item;
            }
        }
        terminal::print(text)
    }

    fn call(&mut self, call: &Affected) -> Result<(), Failure> {
        match self.calls.len() < MAX_CALL_BYTES {
            true => {
                self.calls += &format!(
                    "- Line {}, {}: {}\n",
                    call.line,
                    call.verdict(),
                    quoted(&call.detail())
                )
            }
            false => self.calls_left_out += 1,
        }
        Ok(())
    }

    fn end(&mut self, totals: Option<&Totals>) -> Result<(), Failure> {
        let Some(totals) = totals else { return Ok(()) };
        let text = format!(
            "\n### Replay\n\n{}.\n\n{}{}",
            totals.summary(),
            self.calls,
            left_out(self.calls_left_out)
        );
        terminal::print(format_args!("{}\n", text.trim_end()))
    }
}

fn left_out(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("- And {count} more, which `--format text` shows.\n"),
    }
}
