//! Keeps a rewording from moving any code.
//!
//! rustc's incremental cache places a field or a method by its distance in bytes from the start of its
//! struct or trait. One longer description would have every later method checked again.

/// The least room that the docs of a field or a method take.
const MIN_PADDED_BYTES: usize = 128;

/// Printed source in which the docs of each member, with spaces at the end of the line before them,
/// take a power of two of bytes.
pub(crate) fn padded(source: &str) -> String {
    let mut padded = String::with_capacity(2 * source.len());
    let mut docs = String::new();
    for line in source.lines() {
        if line.starts_with(' ') && line.trim_ascii_start().starts_with("///") {
            docs.push('\n');
            docs.push_str(line);
            continue;
        }
        if !docs.is_empty() {
            let room = docs.len().next_power_of_two().max(MIN_PADDED_BYTES);
            padded.push_str(&" ".repeat(room - docs.len()));
            padded.push_str(&docs);
            docs.clear();
        }
        if !padded.is_empty() {
            padded.push('\n');
        }
        padded.push_str(line);
    }
    padded + "\n"
}

#[cfg(test)]
mod tests {
    use super::padded;

    #[test]
    fn a_rewording_moves_no_code() {
        let place = |docs: &str| {
            let source = padded(&format!("trait T {{\n    /// {docs}\n    fn a();\n}}\n"));
            assert!(source.contains(&format!("\n    /// {docs}\n")));
            source.find("fn a").unwrap()
        };
        assert_eq!(
            place("Finds."),
            place("Finds an order.\n    /// Use it first.")
        );
    }
}
