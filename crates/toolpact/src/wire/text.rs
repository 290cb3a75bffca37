//! What a turn says to the user, as one text.

/// A block of a turn, as far as its text goes.
#[derive(Clone, Copy)]
pub(super) enum TextBlock<'a> {
    /// Text that stands by itself.
    Whole(&'a str),
    /// Part of the sentences beside it, which the provider set apart for a citation or a signature.
    Inline(&'a str),
    /// A call, reasoning or anything else that is no text for the user.
    Other,
}

impl<'a> TextBlock<'a> {
    pub(super) fn new(text: Option<&'a str>, is_inline: bool) -> Self {
        match text {
            Some(text) if is_inline => Self::Inline(text),
            Some(text) => Self::Whole(text),
            None => Self::Other,
        }
    }
}

/// Separate blocks get a blank line between them, unless white space parts them already.
pub(super) fn segments<'a>(blocks: impl IntoIterator<Item = TextBlock<'a>>) -> Vec<&'a str> {
    let mut segments: Vec<&str> = Vec::new();
    let mut previous = TextBlock::Other;
    for block in blocks {
        if let TextBlock::Whole(text) | TextBlock::Inline(text) = block {
            if text.is_empty() {
                continue;
            }
            let continues = matches!(
                (previous, block),
                (TextBlock::Inline(_), _) | (TextBlock::Whole(_), TextBlock::Inline(_))
            );
            let would_touch = segments
                .last()
                .is_some_and(|last| !last.ends_with(char::is_whitespace))
                && !text.starts_with(char::is_whitespace);
            if would_touch && !continues {
                segments.push("\n\n");
            }
            segments.push(text);
        }
        previous = block;
    }
    segments
}
