//! Cuts a result to a size. JSON stays JSON wherever it can.

use std::sync::Arc;

use toolpact_schema::{
    Json, child_pointer, rounded_floats, rounded_integer, shortened, start_of, unescape_step,
};

use crate::output::{Output, Part};

/// Each step measures the whole value. JSON that needs more is cut as text.
const MAX_STEPS: usize = 32;
/// A string inside JSON keeps at least this much.
const SHORTEST_STRING: usize = 64;
/// An object with more members than this is taken for a map, whose entries are like a list's items.
const MOST_FIELDS: usize = 32;
/// Stands where the middle of a text was.
const GAP: &str = " […] ";

/// At most `limit` bytes of `output` and a note on the rest, if it is longer. JSON is only cut in ways
/// that `is_valid` allows. Media is kept whole or left out.
pub(crate) fn cut(
    output: &Output,
    limit: usize,
    hint: Option<&str>,
    is_valid: &dyn Fn(&Json) -> bool,
) -> Option<Output> {
    let total: usize = output.parts().iter().map(Part::size).sum();
    if total <= limit {
        return None;
    }
    let mut parts: Vec<_> = output.parts().iter().map(|part| (part, None)).collect();
    let mut room = limit;
    let mut remarks = Vec::new();
    // The smallest go first, so that a line after a large part is not lost with it.
    let mut by_size: Vec<_> = parts.iter_mut().collect();
    by_size.sort_by_key(|(part, _)| part.size());
    for (part, kept) in by_size {
        *kept = match *part {
            _ if part.size() <= room => Some(Part::clone(part)),
            Part::Media(_) => None,
            Part::Text(text) => Some(Part::Text(start_and_end(text, room))),
            Part::Json(text) => Some(match cut_json(text, room, is_valid) {
                Some(shortened) => {
                    remarks.extend(shortened.remarks());
                    Part::Json(shortened.value.to_string())
                }
                None => Part::Text(start_and_end(text, room)),
            }),
        };
        room -= kept.as_ref().map_or(0, Part::size);
    }

    let mut note = format!(
        "[The result was cut: {} of {total} bytes are left out.",
        total - (limit - room)
    );
    remarks.extend(hint.map(|hint| hint.trim().to_owned()));
    for sentence in remarks {
        note = format!("{note} {sentence}");
    }
    let kept = parts
        .into_iter()
        .filter_map(|(_, kept)| kept)
        .filter(|part| part.size() > 0);
    Some(Output(kept.collect()).and(note + "]"))
}

fn start_and_end(text: &str, limit: usize) -> String {
    if limit < 3 * GAP.len() {
        return start_of(text, limit).to_owned();
    }
    let room = limit - GAP.len();
    let end = (text.len() - room / 2..=text.len()).find_map(|at| text.get(at..));
    format!(
        "{}{GAP}{}",
        start_of(text, room - room / 2),
        end.unwrap_or_default()
    )
}

/// Strings and maps are only cut if dropping items is not enough.
fn cut_json(text: &str, limit: usize, is_valid: &dyn Fn(&Json) -> bool) -> Option<Shortened> {
    let whole = Json::parse(text).ok()?;
    // Writing it anew would change such a number, unless serde_json has written it so.
    let is_rounded = rounded_integer(text).is_some() || rounded_floats(text).next().is_some();
    if is_rounded && whole.to_string() != text {
        return None;
    }
    [false, true].into_iter().find_map(|cuts_strings| {
        let mut shortened = Shortened {
            whole: whole.clone(),
            value: whole.clone(),
            cuts_strings,
            changed: Vec::new(),
            finished: Vec::new(),
        };
        shortened.fit(limit, is_valid).map(|()| shortened)
    })
}

/// A JSON value on its way to a size.
struct Shortened {
    whole: Json,
    value: Json,
    cuts_strings: bool,
    /// The pointers of the lists and strings that have been cut.
    changed: Vec<String>,
    /// Those that cannot be cut any further.
    finished: Vec<String>,
}

/// A list or a string, with the bytes that cutting it can save.
#[derive(Default)]
struct Candidate {
    pointer: String,
    saving: usize,
}

impl Shortened {
    fn fit(&mut self, limit: usize, is_valid: &dyn Fn(&Json) -> bool) -> Option<()> {
        for _ in 0..MAX_STEPS {
            let mut longest = Candidate::default();
            let size = self.measure(&self.value, "", &mut longest);
            if size <= limit {
                return Some(());
            }
            if longest.saving == 0 {
                return None;
            }
            let part = shorter(self.value.pointer(&longest.pointer)?, size - limit);
            let value = replaced(&self.value, &longest.pointer, part)?;
            if is_valid(&value) {
                self.value = value;
                self.changed.retain(|pointer| *pointer != longest.pointer);
                self.changed.push(longest.pointer);
            } else {
                self.finished.push(longest.pointer);
            }
        }
        None
    }

    /// The size of `value` as text. It also finds the longest candidate.
    fn measure(&self, value: &Json, pointer: &str, longest: &mut Candidate) -> usize {
        let (size, saving) = match value {
            Json::Array(items) => {
                let measured = items.iter().enumerate().map(|(index, item)| {
                    self.measure(item, &format!("{pointer}/{index}"), longest) + 1
                });
                let sizes: Vec<_> = measured.collect();
                // The first item goes last of all, since it may hold a list that can be cut.
                let saving = sizes.iter().skip(1).sum::<usize>() + usize::from(!sizes.is_empty());
                (1 + sizes.iter().sum::<usize>().max(1), saving)
            }
            Json::Object(members) => {
                let sizes = members.iter().map(|(key, member)| {
                    size_of(&key.as_str().into())
                        + 2
                        + self.measure(member, &child_pointer(pointer, key), longest)
                });
                let sizes: Vec<_> = sizes.collect();
                let size = 1 + sizes.iter().sum::<usize>().max(1);
                // A wide record with one long text loses some of that text, and not its fields.
                let saving = size - sizes.iter().max().unwrap_or(&0);
                let is_cut = self.cuts_strings && members.len() > MOST_FIELDS;
                (size, if is_cut { saving } else { 0 })
            }
            Json::String(text) if self.cuts_strings => {
                (size_of(value), text.len().saturating_sub(SHORTEST_STRING))
            }
            _ => (size_of(value), 0),
        };
        if saving > longest.saving && !self.finished.iter().any(|finished| finished == pointer) {
            *longest = Candidate {
                pointer: pointer.to_owned(),
                saving,
            };
        }
        size
    }

    /// A model must know of dropped items, or a cursor would take it past them.
    fn remarks(&self) -> impl Iterator<Item = String> {
        self.changed.iter().filter_map(|pointer| {
            let place = if pointer.is_empty() {
                String::new()
            } else {
                format!(" at {}", shortened(pointer))
            };
            let (kind, kept, count) =
                match (self.value.pointer(pointer)?, self.whole.pointer(pointer)?) {
                    (Json::Array(kept), Json::Array(all)) => ("list", kept.len(), all.len()),
                    (Json::Object(kept), Json::Object(all)) => ("map", kept.len(), all.len()),
                    _ => return Some(format!("The text{place} lacks its middle.")),
                };
            Some(format!(
                "The {kind}{place} lacks the last {} of its {count} items.",
                count - kept
            ))
        })
    }
}

fn size_of(value: &Json) -> usize {
    value.to_string().len()
}

/// A list, a map or a string that is shorter by `excess` bytes, or as much shorter as one step may make it.
fn shorter(value: &Json, excess: usize) -> Json {
    match value {
        Json::Array(items) => {
            let count = count_to_keep(items.iter().map(size_of), excess);
            items[..count].to_vec().into()
        }
        Json::Object(members) => {
            let size = |(key, member): (&String, _)| key.len() + 3 + size_of(member);
            let count = count_to_keep(members.iter().map(size), excess);
            let kept = members.iter().take(count);
            Json::object(kept.map(|(key, member)| (key, member.clone())))
        }
        _ => {
            let text = value.as_str().unwrap_or_default();
            // Escapes make the written text longer than the string.
            let share = 1.0 - excess as f64 / size_of(value) as f64;
            let length = (text.len() as f64 * share) as usize;
            start_and_end(text, length.clamp(SHORTEST_STRING, text.len() - 1)).into()
        }
    }
}

/// The first item is kept, unless it is the only one.
fn count_to_keep(
    sizes: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
    excess: usize,
) -> usize {
    let mut count = sizes.len();
    let mut saved = 0;
    for size in sizes.rev() {
        count -= 1;
        saved += size + 1;
        if saved >= excess || count == 1 {
            break;
        }
    }
    count
}

/// A copy of `value` with `part` at `pointer`.
fn replaced(value: &Json, pointer: &str, part: Json) -> Option<Json> {
    let Some((parent_pointer, step)) = pointer.rsplit_once('/') else {
        return Some(part);
    };
    let mut parent = value.pointer(parent_pointer)?.clone();
    match &mut parent {
        Json::Array(items) => Arc::make_mut(items)[step.parse::<usize>().ok()?] = part,
        other => other.as_object_mut()?[&unescape_step(step)] = part,
    }
    replaced(value, parent_pointer, parent)
}
