//! What stands in another order. That changes no meaning, but a model sees it.

use std::collections::{BTreeSet, HashMap, HashSet};

use toolpact_contract::{
    Contract, Tool,
    subschemas::{member_names, walk},
};
use toolpact_schema::Json;

use super::change::code;

/// Such as "the tools" and "the fields of `search`".
pub fn reordered(old: &Contract, new: &Contract) -> Vec<String> {
    let names = |contract: &Contract| {
        Vec::from_iter(contract.tools.iter().map(|tool| Json::from(&*tool.name)))
    };
    let mut found =
        Vec::from_iter(is_reordered(&names(old), &names(new)).then(|| "the tools".to_owned()));
    let new_tools = new.tools_by_name();
    let tools = old
        .tools
        .iter()
        .map(|tool| (tool, new_tools.get(&*tool.name).copied()));
    let outputs = old.outputs.iter().map(|output| {
        (
            output,
            new.outputs.iter().find(|after| after.name == output.name),
        )
    });
    for (before, after) in tools.chain(outputs) {
        let Some(after) = after else {
            continue;
        };
        let after = lists(after);
        let mut kinds = BTreeSet::new();
        for (place, items) in lists(before) {
            if let Some(others) = after.get(&place)
                && is_reordered(&items, others)
            {
                kinds.insert(place.0);
            }
        }
        for kind in kinds {
            found.push(format!("the {kind} of {}", code(&before.name)));
        }
    }
    found
}

/// Each list that a model reads of a tool, by what it lists and where.
fn lists(tool: &Tool) -> HashMap<(&'static str, String), Vec<Json>> {
    let examples = tool.examples.iter().map(|one| one.arguments.clone());
    let mut lists = HashMap::from([(("examples", String::new()), examples.collect())]);
    let result = tool.returns.iter().map(|document| ("/returns", document));
    for (root, document) in result.chain([("/args", &tool.arguments)]) {
        walk(&document.shown, root, &mut |pointer, schema| {
            let fields = member_names(schema, "properties").map(|name| Json::from(&**name));
            lists.insert(("fields", pointer.to_owned()), fields.collect());
            for key in ["enum", "anyOf", "oneOf"] {
                let kind = if key == "enum" { "values" } else { "variants" };
                if let Some(items) = schema.get(key).and_then(Json::as_array) {
                    lists.insert((kind, pointer.to_owned()), items.to_vec());
                }
            }
        });
    }
    lists
}

/// Whether the items that both have stand in another order.
fn is_reordered(old: &[Json], new: &[Json]) -> bool {
    let [in_old, in_new] = [old, new].map(HashSet::<&Json>::from_iter);
    old.iter()
        .filter(|item| in_new.contains(item))
        .ne(new.iter().filter(|item| in_old.contains(item)))
}
