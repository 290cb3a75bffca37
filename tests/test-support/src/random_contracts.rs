//! Random contracts: the run time's random schemas, under awkward names and descriptions.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use toolpact_contract::{Contract, Source, load};

use crate::{random_schemas, random_values::near};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "self", "Self", "super", "crate", "gen", "async", "type", "std", "core", "toolpact", "bool", "i64", "str",
    "Option", "Some", "None", "Result", "Ok", "Err", "Box", "Vec", "String", "Call", "Handler", "Tools", "Mock",
    "user_id", "userId", "UserId", "USER_ID", "user-id", "extra", "Extra", "item", "value", "token", "map", "a_l_l",
    "new", "_", "__", "2fa", "+1", "-1", "<=", "r#fn", "雨", "é", "🙂", "a b", "\"#", "*/", "```", "\u{202e}x", "\u{1}",
];
const TYPE_NAMES: &[&str] = &[
    "Option", "Box", "Vec", "String", "Self", "Call", "Std", "Bool", "T0", "L1", "H", "C", "SKU",
    "Sku", "Some",
];
const PROSE: &[&str] = &[
    "Text.",
    "\n",
    "\n\n",
    "    ",
    "\t",
    "```",
    "```rust\n",
    "~~~",
    "`",
    "- ",
    "1. ",
    "> ",
    "*/",
    "/*",
    "\"#",
    "\\",
    "[a]",
    "[a]: b",
    "<b>",
    "\r",
    "\0",
    "\u{202e}",
    "\u{200b}",
    "\u{ad}",
    "fn main() {}",
    "http://example.com",
];

/// A contract that passes `check`, with one tool.
pub struct Case {
    pub seed: u64,
    pub text: String,
    pub contract: Contract,
    /// Arguments as JSON text. Many of them are valid.
    pub calls: Vec<String>,
}

/// `None` where the schema is one that reading refuses.
pub fn case(seed: u64) -> Option<Case> {
    let rng = &mut Rng::with_seed(seed);
    let mut schema = random_schemas::schema(rng, true);
    let definitions = schema.as_object_mut()?.remove("$defs")?;
    let mut root = json!({"type": "object", "required": ["a"], "properties": {
        "a": schema,
        "b": {"$ref": "#/$defs/d1"},
        "c": {"type": "array", "items": {"$ref": "#/$defs/d2"}},
    }});
    root["$defs"] = definitions;

    let words = ["a", "b", "c", "red", "green", "ab", "Ab"];
    let mut names = rng.choose_multiple(NAMES.iter().copied(), words.len() + 1);
    rng.shuffle(&mut names);
    let tool = names.pop()?;
    let is_portable = tool.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let names: HashMap<_, _> = words.into_iter().zip(names).collect();
    let calls = (0..30).map(|_| renamed(&near(rng, &root, &root), &names).to_string());
    let calls: Vec<_> = calls.collect();
    let types = rng.choose_multiple(TYPE_NAMES.iter().copied(), 3);
    let types = rng.bool().then_some(types);

    // Most random defaults break their own schema, so each attempt keeps fewer.
    [1.0, 0.5, 0.3, 0.3, 0.1, 0.1, 0.0]
        .into_iter()
        .find_map(|share| {
            let mut root = renamed(&root, &names);
            dress(rng, &mut root, share, types.as_deref());
            let mut contract = json!({
                "providers": ["mcp"],
                "lints": {
                    "enum-of-maps": "allow",
                    "inapplicable-keyword": "allow",
                    "missing-description": "allow",
                    "unknown-required": "allow",
                    "unsatisfiable": "allow",
                },
            });
            if let Some(types) = &types {
                let definitions = root.as_object_mut()?.remove("$defs")?;
                for (index, name) in types.iter().enumerate() {
                    contract["types"][name] = definitions[format!("d{index}")].clone();
                }
            }
            contract["tools"] = json!([{
                "name": if is_portable { tool } else { "run" },
                "description": format!("Runs. {}", prose(rng)),
                "parameters": root,
                "returns": root,
                "sync": rng.bool(),
            }]);
            let text = contract.to_string();
            let contract = load(&Source::new("tools.yaml", text.clone())).contract?;
            Some(Case {
                seed,
                text,
                contract,
                calls: calls.clone(),
            })
        })
}

fn prose(rng: &mut Rng) -> String {
    (0..rng.usize(1..8))
        .map(|_| random_schemas::pick(rng, PROSE))
        .collect()
}

fn renamed(value: &Value, names: &HashMap<&str, &str>) -> Value {
    let name = |word: &str| names.get(word).unwrap_or(&word).to_string();
    match value {
        Value::String(word) => name(word).into(),
        Value::Array(items) => items.iter().map(|item| renamed(item, names)).collect(),
        Value::Object(members) => {
            let members = members
                .iter()
                .map(|(key, value)| (name(key), renamed(value, names)));
            Map::from_iter(members).into()
        }
        _ => value.clone(),
    }
}

/// Adds descriptions, keeps a `share` of the defaults, and turns references into named `types`.
fn dress(rng: &mut Rng, schema: &mut Value, share: f32, types: Option<&[&str]>) {
    let Value::Object(keywords) = schema else {
        return;
    };
    if rng.f32() >= share {
        keywords.remove("default");
    }
    if rng.u8(..3) == 0 {
        keywords.insert("description".into(), prose(rng).into());
    }
    if let Some(types) = types
        && let Some(Value::String(target)) = keywords.remove("$ref")
    {
        let index: usize = target.trim_start_matches("#/$defs/d").parse().unwrap();
        keywords.insert("type".into(), types[index].into());
    }
    for (keyword, value) in keywords {
        let parts: Vec<_> = match (keyword.as_str(), value) {
            ("default" | "const" | "enum", _) => continue,
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs",
                Value::Object(parts),
            ) => parts.values_mut().collect(),
            ("dependencies" | "dependentRequired", _) => continue,
            (_, Value::Array(parts)) => parts.iter_mut().collect(),
            (_, part) => vec![part],
        };
        for part in parts {
            dress(rng, part, share, types);
        }
    }
}
