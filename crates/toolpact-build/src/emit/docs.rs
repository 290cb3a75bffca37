//! Descriptions as rustdoc that never becomes a doctest, a link or HTML.

use proc_macro2::TokenStream;
use quote::quote;
use toolpact_schema::escape_as_json;

pub(super) fn docs(text: &str) -> TokenStream {
    let lines = lines(text)
        .into_iter()
        .map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

fn lines(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_fenced = false;
    for line in text.trim().lines() {
        let line = escape_as_json(&line.replace('\t', "    "));
        let fence = line
            .trim_start()
            .strip_prefix("```")
            .or(line.trim_start().strip_prefix("~~~"));
        match fence.map(|rest| rest.trim_matches(['`', '~', ' '])) {
            Some(rest) if is_fenced => {
                is_fenced = false;
                lines.push("```".to_owned());
                lines.extend((!rest.is_empty()).then(|| prose(rest)));
            }
            Some(language) if !language.contains([' ', '`']) => {
                is_fenced = true;
                lines.push("```text".to_owned());
            }
            _ if is_fenced => lines.push(line),
            _ => lines.push(prose(&line)),
        }
    }
    if is_fenced {
        lines.push("```".to_owned());
    }
    if lines.is_empty() {
        lines.push("No description.".to_owned());
    }
    lines
}

/// Without runs of spaces and fences, Markdown cannot start a code block, even inside a list.
fn prose(line: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b',');
    if line.bytes().all(is_plain) && !line.contains("  ") {
        return line.trim_ascii().to_owned();
    }
    let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let has_code_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut is_code = false;
    let mut escaped = String::new();
    for character in line.chars() {
        if character == '`' && has_code_spans {
            is_code = !is_code;
        } else if !is_code && matches!(character, '`' | '~' | '[' | ']' | '<' | '\\') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn code_blocks_become_text() {
        let text = "Example:\n```\nstatus:open\n```\n\n    indented\n- ~~~rust\n~~~rust\nunclosed";
        let expected = [
            "Example:",
            "```text",
            "status:open",
            "```",
            "",
            "indented",
            r"- \~\~\~rust",
            "```text",
            "unclosed",
            "```",
        ];
        assert_eq!(lines(text), expected);
    }

    #[test]
    fn links_tags_and_direction_marks_stay_text() {
        assert_eq!(
            lines("[a] <b> `Vec<[c]>` \u{202e}"),
            [r"\[a\] \<b> `Vec<[c]>` \\u202e"]
        );
    }
}
