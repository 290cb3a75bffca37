//! Repairs one argument in passing, so that a slip does not cost a second reading of the whole call.

use std::cell::RefCell;

use super::{ValueReader, cursor::Cursor};
use crate::{
    json::{Json, MAX_DEPTH},
    read::{
        Repair,
        decode::Slot,
        deliver::add_repairs,
        tree::{Mode, TreeReader},
    },
    rules::step_pointer,
    shape::{Field, Kind},
};

/// How the arguments of a call may be repaired, and what has been put right.
pub(in crate::read) struct Repairs {
    pub(in crate::read) mode: Mode,
    /// `None` if nobody will read them, which saves writing their messages.
    pub(in crate::read) made: Option<RefCell<Vec<Repair>>>,
}

/// Has the tree reader take the argument that the streaming reader has given up on, and that starts
/// at `start`.
#[cold]
pub(super) fn repair_argument(
    reader: ValueReader<'_>,
    (key, field): (&String, &Field),
    cursor: &mut Cursor<'_>,
    start: usize,
    slot: &mut dyn Slot,
) -> Option<()> {
    // Where several variants could take the call, a repair can change which one does.
    let is_plain_root = matches!(
        reader.schema.shape(reader.schema.root().shape).kind,
        Kind::Object(_)
    );
    let repairs = cursor.repairs.filter(|_| is_plain_root)?;
    cursor.return_to_argument(start);
    let sent = match cursor.peek()? {
        b'"' => Json::from(&*cursor.string()?),
        _ => cursor.tree()?,
    };
    let mut tree_reader = TreeReader::new(reader.schema, repairs.mode);
    tree_reader.levels = MAX_DEPTH - 1;
    let reading = tree_reader.read(field.shape_ref.shape, &sent).ok()?;
    tree_reader.deliver_to(&field.shape_ref, &reading.value, slot)?;
    if let Some(made) = &repairs.made {
        add_repairs(
            &sent,
            &reading.value,
            &mut step_pointer(key),
            &mut made.borrow_mut(),
        );
    }
    Some(())
}
