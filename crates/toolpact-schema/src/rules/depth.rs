//! Bounds how deeply checking a value can recurse, so that no schema overflows the stack.

use super::{Node, NodeId, Rule, SchemaError};
use crate::json::MAX_DEPTH;

/// The most subschemas that may be open at once. This many fit a 2 MiB stack in a debug build.
const MAX_OPEN_NODES: usize = 640;

pub(super) fn check(nodes: &[Node]) -> Vec<SchemaError> {
    let mut depths = vec![Depth::Unknown; nodes.len()];
    let mut chains = Vec::new();
    let mut errors = Vec::new();
    for id in 0..nodes.len() {
        match in_place_depth(nodes, id, 0, &mut depths) {
            Ok(depth) => chains.push(depth),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        errors.extend(too_many_open(nodes, &chains));
    }
    errors
}

/// Checks the stack that the deepest allowed value would need. A recursive schema repeats its chain
/// of references and unions at every level of the value. `chains` has each node's length.
fn too_many_open(nodes: &[Node], chains: &[usize]) -> Option<SchemaError> {
    let longest = *chains.iter().max()?;
    if (longest + 1) * MAX_DEPTH <= MAX_OPEN_NODES {
        return None;
    }
    let mut shortest_first = Vec::new();
    for length in 0..=longest {
        shortest_first.extend((0..nodes.len()).filter(|id| chains[*id] == length));
    }
    let mut open = vec![0; nodes.len()];
    for _ in 0..MAX_DEPTH {
        let below = open.clone();
        for &id in &shortest_first {
            let mut deepest = 0;
            for (in_place, inside) in nodes[id].rules.iter().map(Rule::subschemas) {
                let here = in_place.iter().map(|node| open[*node]);
                let further = inside.iter().map(|node| below[*node]);
                deepest = here.chain(further).fold(deepest, usize::max);
            }
            open[id] = 1 + deepest;
            if open[id] > MAX_OPEN_NODES {
                return Some(SchemaError::new(
                    &nodes[id].pointer,
                    "a deep value would take this schema past the limit of 640 nested subschemas",
                    "use fewer references and unions between one level of the value and the next",
                ));
            }
        }
        if open == below {
            break;
        }
    }
    None
}

/// How far measuring a node has come. Meeting `Measuring` again means that there is a cycle.
#[derive(Clone, Copy)]
enum Depth {
    Unknown,
    Measuring,
    Known(usize),
}

/// The longest chain of references and unions below a node that all apply to one value. Later
/// passes recurse along these chains, so this bounds their stack.
fn in_place_depth(
    nodes: &[Node],
    id: NodeId,
    above: usize,
    depths: &mut [Depth],
) -> Result<usize, SchemaError> {
    let error = |message: &str, help| Err(SchemaError::new(&nodes[id].pointer, message, help));
    match depths[id] {
        Depth::Measuring => error(
            "this schema refers to itself without end",
            "a schema may hold itself only in a field or in a list's items",
        ),
        Depth::Known(depth) if above + depth <= MAX_DEPTH => Ok(depth),
        Depth::Unknown if above <= MAX_DEPTH => {
            depths[id] = Depth::Measuring;
            let mut inner = nodes[id].rules.iter().flat_map(Rule::in_place_nodes);
            let depth = inner.try_fold(0, |deepest, node| {
                Ok(deepest.max(1 + in_place_depth(nodes, node, above + 1, depths)?))
            });
            depths[id] = Depth::Known(*depth.as_ref().unwrap_or(&0));
            depth
        }
        _ => error(
            "references and unions are chained past the limit of 64 levels",
            "refer to the last schema of the chain directly",
        ),
    }
}
