//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::{
    env, fmt,
    io::{self, IsTerminal, Write},
};

use toolpact_contract::{Diagnostic, escape_for_terminal};
use toolpact_schema::escape_as_json;

use crate::exit::Failure;

/// Writes a result to standard output.
pub fn print(text: impl fmt::Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    out.write_all(text.to_string().as_bytes())
        .and_then(|()| out.flush())
        .map_err(Failure::writing)
}

/// Each line with a line break, and with the characters that would steer a terminal escaped.
pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escaped = |line: &str| escape_for_terminal(line) + "\n";
    String::from_iter(lines.into_iter().map(|line| escaped(line.as_ref())))
}

/// JSON text and a line break. The characters that would steer a terminal can only stand inside its
/// strings, where an escape means the same.
pub fn json_lines(json: impl fmt::Display) -> String {
    let json = json.to_string();
    String::from_iter(json.lines().map(|line| escape_as_json(line) + "\n"))
}

pub fn print_json(json: impl fmt::Display) -> Result<(), Failure> {
    print(json_lines(json))
}

/// Writes one line to standard error, with the characters that would steer a terminal escaped.
pub fn note(line: impl fmt::Display) {
    write_error(&lines([line.to_string()]));
}

/// Shows diagnostics on standard error, in colour if that is a terminal.
pub fn show(diagnostics: &[Diagnostic]) {
    let color = has_colour(&io::stderr());
    for diagnostic in diagnostics {
        write_error(&(diagnostic.render(color) + "\n\n"));
    }
}

/// Whether `stream` is a terminal that shows colours, and the user wants them.
pub fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb")
        && reads_escapes()
}

/// A Windows console must be told to, and an old one cannot. An emulator such as mintty sets `TERM`.
fn reads_escapes() -> bool {
    anstyle_query::windows::enable_ansi_colors().unwrap_or(true) || env::var_os("TERM").is_some()
}

/// Such as `1 tool` or `2 tools`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn write_error(text: &str) {
    // There is nowhere left to report this failing, and the exit status still tells the result.
    io::stderr().write_all(text.as_bytes()).ok();
}
