//! Decides how far a result's schema follows its references.

use toolpact_contract::subschemas::subschemas;
use toolpact_schema::Json;

use super::references::referred;

/// How many schemas all results of a document may have together, and the bounds of one result's share.
const SCHEMAS_IN_ALL: usize = 60_000;
const SCHEMAS_IN_ONE: [usize; 2] = [30, 1000];

/// Deeper types would pass the nesting that a contract allows.
const MAX_LEVELS: usize = 8;

/// The most schemas that one result may have, once its types are written out.
pub(super) fn limit(operations: usize) -> usize {
    let [least, most] = SCHEMAS_IN_ONE;
    (SCHEMAS_IN_ALL / operations.max(1)).clamp(least, most)
}

/// Whether a schema has no members and no references. It is never cut.
pub(super) fn is_leaf(schema: &Json) -> bool {
    !schema.holds(&|inner| inner.has_any(&["properties", "$ref"]))
}

/// How many levels of named types fit in `limit`, and at least one. `None` if all of them do.
pub(super) fn levels(document: &Json, schema: &Json, limit: usize) -> Option<usize> {
    if is_within(document, schema, MAX_LEVELS, limit) {
        return None;
    }
    let fits = |levels: &usize| fits(document, schema, *levels, limit, true);
    Some((2..=MAX_LEVELS).take_while(fits).last().unwrap_or(1))
}

/// Whether `schema` needs no more than `levels` levels of named types.
pub(super) fn is_within(document: &Json, schema: &Json, levels: usize, limit: usize) -> bool {
    fits(document, schema, levels, limit, false)
}

fn fits(document: &Json, schema: &Json, levels: usize, room: usize, may_cut: bool) -> bool {
    let mut counter = Counter {
        document,
        room,
        may_cut,
        path: Vec::new(),
    };
    counter.count(schema, levels).is_some()
}

struct Counter<'a> {
    document: &'a Json,
    room: usize,
    may_cut: bool,
    /// The references that are being followed. Uncut, a type that holds itself is written once.
    path: Vec<&'a str>,
}

impl<'a> Counter<'a> {
    /// `None` as soon as there is no room, or no level left where nothing may be cut.
    fn count(&mut self, schema: &'a Json, levels: usize) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        for (_, _, inner) in subschemas(schema, "") {
            self.count(inner, levels)?;
        }
        let Some((reference, target)) = referred(self.document, schema) else {
            return Some(());
        };
        if is_leaf(target) || (!self.may_cut && self.path.contains(&reference)) {
            return Some(());
        }
        if levels == 0 {
            return self.may_cut.then_some(());
        }
        self.path.push(reference);
        self.count(target, levels - 1)?;
        self.path.pop();
        Some(())
    }
}
