//! Repairs one argument in passing, so that a slip does not cost a second reading of the whole call.

use super::cursor::{Cursor, require};
use crate::{
    json::{Json, MAX_DEPTH},
    read::{decode::Slot, deliver::add_repairs, syntax::is_quoted_null, tree::TreeReader},
    rules::step_pointer,
    schema::Schema,
    shape::{Field, Kind},
};

/// Has the tree reader take the argument that the streaming reader has given up on, and that starts
/// at `start`.
#[cold]
pub(super) fn repair_argument(
    schema: &Schema,
    (key, field): (&String, &Field),
    cursor: &mut Cursor<'_>,
    start: usize,
    slot: &mut dyn Slot,
) -> Option<()> {
    // Where several variants could take the call, a repair can change which one does.
    let is_plain_root = matches!(schema.shape(schema.root().shape).kind, Kind::Object(_));
    let repairs = cursor.repairs.filter(|_| is_plain_root)?;
    // Such a slot would not learn that a number in quotes has lost digits.
    require(!slot.is_inside_own_type())?;
    cursor.return_to_argument(start);
    let sent = match cursor.peek()? {
        b'"' => Json::from(&*cursor.string()?),
        _ => cursor.tree()?,
    };
    // What this means depends on the field, and not only on its shape.
    require(!is_quoted_null(&sent))?;
    let mut reader = TreeReader::new(schema, repairs.mode);
    reader.levels = MAX_DEPTH - 1;
    let reading = reader.read(field.shape_ref.shape, &sent).ok()?;
    reader.deliver_to(&field.shape_ref, &reading.value, slot)?;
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
