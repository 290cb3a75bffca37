//! Fixes the faults that published schemas are known for.

mod dialects;
mod editor;
mod references;
mod root;
mod structure;
mod types;
mod values;

use toolpact_schema::Json;

pub(super) use self::values::fix as fix_values;

use super::{changes::ChangeLog, edit::unquoted};

/// `enclosing` is what the schema was published in, innermost first. References may lead there.
pub(super) fn fix_parameters(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let schema = root::as_schema(parsed(published, log), log);
    let schema = root::as_object(fix_keywords(schema, enclosing, log), log);
    values::fix(schema, log)
}

pub(super) fn fix_result(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let schema = fix_keywords(parsed(published, log), enclosing, log);
    values::fix(schema, log)
}

fn parsed(published: Json, log: &mut ChangeLog<'_>) -> Json {
    let Some(schema @ Json::Object(_)) = unquoted(&published) else {
        return published;
    };
    log.note("", "read the schema out of its JSON text");
    schema
}

fn fix_keywords(published: Json, enclosing: &[Json], log: &mut ChangeLog<'_>) -> Json {
    let mut schema = dialects::fix_each(&published, "", log);
    references::fix(&mut schema, &[&[published], enclosing].concat(), log);
    schema
}
