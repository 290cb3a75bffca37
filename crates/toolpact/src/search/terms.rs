//! Splits text into search terms. A stemming crate would be built by every user, with or without search.

const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "can", "for", "from", "if", "in", "is", "it",
    "its", "not", "of", "on", "or", "that", "the", "this", "to", "use", "using", "will", "with",
    "you", "your",
];

/// English endings, of which a word loses the first that fits.
const SUFFIXES: &[&str] = &[
    "ation", "ator", "ion", "ing", "ment", "ed", "er", "or", "ate", "e",
];
const SHORTEST_STEM: usize = 3;

pub(super) fn terms(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    let same_run = |left: &char, right: &char| {
        left.is_alphanumeric()
            && right.is_alphanumeric()
            && is_unspaced(*left) == is_unspaced(*right)
    };
    let mut terms = Vec::new();
    let runs = characters.chunk_by(same_run);
    for run in runs.filter(|run| run[0].is_alphanumeric()) {
        if is_unspaced(run[0]) {
            terms.extend(run.windows(run.len().min(2)).map(String::from_iter));
            continue;
        }
        // `GitHub` must match both `git_hub` and `github`.
        let mut words = camel_case_parts(run);
        if words.len() > 1 {
            words.push(run);
        }
        for word in words {
            let word = String::from_iter(word).to_lowercase();
            if !STOP_WORDS.contains(&word.as_str()) {
                terms.push(stem(word));
            }
        }
    }
    terms
}

/// Thai, Chinese, Japanese and Korean do not set each word apart, so pairs of characters stand in.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// `parseHTMLPage2` has the parts `parse`, `HTML`, `Page` and `2`.
fn camel_case_parts(word: &[char]) -> Vec<&[char]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for index in 1..word.len() {
        let previous = word[index - 1];
        let current = word[index];
        let starts_word = current.is_uppercase()
            && (previous.is_lowercase()
                || word.get(index + 1).is_some_and(|next| next.is_lowercase()));
        if starts_word || previous.is_numeric() != current.is_numeric() {
            parts.push(&word[start..index]);
            start = index;
        }
    }
    parts.push(&word[start..]);
    parts
}

fn stem(mut word: String) -> String {
    if !word.is_ascii() || word.len() <= SHORTEST_STEM {
        return word;
    }
    let is_singular = ["ss", "us", "is"].iter().any(|end| word.ends_with(end));
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if word.ends_with('s') && !is_singular {
        word.pop();
    }
    let mut stems = SUFFIXES
        .iter()
        .filter_map(|suffix| word.strip_suffix(suffix));
    if let Some(length) = stems.find(|stem| stem.len() >= SHORTEST_STEM).map(str::len) {
        word.truncate(length);
    }
    // `shipping` has lost its ending, and must now match `ship`.
    if word.len() > SHORTEST_STEM && matches!(word.as_bytes(), [.., before, last] if before == last)
    {
        word.pop();
    }
    word
}

#[cfg(test)]
mod tests {
    use super::terms;

    #[test]
    fn forms_of_a_word_give_the_same_terms() {
        for (left, right) in [
            ("Shipping the queries", "ship_query"),
            ("generator", "generates"),
            ("ÉTÉ", "été"),
        ] {
            assert_eq!(terms(left), terms(right));
        }
        assert_eq!(terms("getHTML2"), ["get", "html", "2", "gethtml2"]);
        assert_eq!(terms("查询pdf文件夹"), ["查询", "pdf", "文件", "件夹"]);
    }
}
