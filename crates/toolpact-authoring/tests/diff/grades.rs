//! The grade of each kind of edit.

use std::collections::HashSet;

use toolpact_authoring::{
    diff::{Grade, compare},
    handler_breaks::mark_breaks,
};

use crate::contract;

/// Old keys, new keys, and the worst grade. `!` is a witness and `rust` broken handler code.
const EDITS: &str = r#"
args: {a: {enum: [s, m]}} | args: {a: {type: Size}} | none
args: {a: {type: string}} | parameters: {type: object, properties: {a: {type: string}}, required: [a]} | none
args: {a: {type: integer, minimum: 1}} | args: {a: {type: integer, exclusiveMinimum: 0}} | none
args: {a: {type: integer, maximum: 50}} | args: {a: {type: integer, maximum: 20}} | breaking !
args: {a: {type: integer}} | args: {a: {type: number}} | additive rust
args: {a: {type: integer, format: int32}} | args: {a: {type: integer, format: uint8}} | breaking !
args: {a: {type: integer, format: int8}} | args: {a: {type: integer, format: int32}} | behavioural
args: {a: {type: array, items: {type: integer}}} | args: {a: {type: [integer, array], maximum: 5, items: {type: integer}}} | breaking ! rust
args: {a: {type: array, items: {type: Size}}} | args: {a: {anyOf: [{type: Size}, {type: array, items: {type: Size}}]}} | additive rust
args: {a: {type: string}} | args: {a: {type: string, optional: true}} | additive rust
args: {} | args: {a: {type: string, optional: true}} | additive
args: {} | args: {a: {type: string}} | breaking !
args: {a: {type: string, optional: true}} | args: {b: {type: string, optional: true, x-rust-name: a}} | breaking !
args: {a: {type: string, optional: true}} | args: {} | breaking ! rust
args: {a: {type: string, nullable: true}} | args: {a: {type: string, optional: true}} | behavioural
args: {a: {type: integer, default: 1}} | args: {a: {type: integer, default: 2}} | behavioural
args: {a: {enum: [low]}} | args: {a: {enum: [LOW]}} | behavioural
args: {a: {enum: [low]}} | args: {a: {enum: [low, high]}} | additive rust
args: {a: {enum: [low]}} | args: {a: {enum: [low, Low]}} | breaking ! rust
args: {a: {type: string, pattern: "^O-[0-9]{6}$"}} | args: {a: {type: string, pattern: "^O-[0-9]{6,8}$"}} | additive
args: {a: {type: string, pattern: "^O-[0-9]{6,8}$"}} | args: {a: {type: string, pattern: "^O-[0-9]{6}$"}} | breaking !
args: {a: {type: integer}} | args: {a: {type: [integer, string], pattern: ^x}} | breaking ! rust
args: {a: {type: integer}} | args: {a: {oneOf: [{type: integer}, {type: number}]}} | breaking ! rust
args: {a: {type: string}} | args: {a: {type: string}}, strict: true | behavioural
args: {a: {type: integer}} | args: {a: {type: integer}}, strict: true | behavioural
returns: {fields: {a: {type: string}}} | returns: {fields: {a: {type: string}, b: {type: string}}} | additive rust
returns: {fields: {a: {type: string}}} | returns: {fields: {a: {type: string, optional: true}}} | breaking rust
returns: {enum: [a]} | returns: {enum: [a, b]} | breaking
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {fields: {a: {type: string}}}} | breaking ! rust
args: {a: {fields: {a: {type: string}}}} | args: {a: {type: object, additionalProperties: {type: string}}} | behavioural rust
returns: {type: object, additionalProperties: {type: string}} | returns: {fields: {a: {type: string}}} | additive rust
returns: {fields: {a: {type: string}}} | returns: {type: object, additionalProperties: {type: string}} | breaking rust
args: {a: {type: array, prefixItems: [{type: number}, {type: number}], minItems: 2, maxItems: 2}} | args: {a: {type: array, items: {type: number}}} | additive rust
args: {a: {type: array, prefixItems: [{type: number}, {type: integer}], minItems: 2, maxItems: 2}} | args: {a: {type: array, items: {type: number}, minItems: 2, maxItems: 2}} | additive rust
returns: {type: array, prefixItems: [{type: number}, {type: integer}], minItems: 2, maxItems: 2} | returns: {type: array, items: {type: number}, minItems: 2, maxItems: 2} | breaking rust
args: {a: {type: array, items: {type: number}, minItems: 2, maxItems: 2}} | args: {a: {type: array, prefixItems: [{type: number}, {type: integer}], minItems: 2, maxItems: 2}} | breaking ! rust
args: {a: {type: integer}} | args: {a: {type: [integer, string]}} | additive rust
args: {a: {type: array, items: {type: number}}} | args: {a: {anyOf: [{type: string}, {type: array, items: {type: number}}]}} | additive rust
args: {a: {enum: [a, b]}} | args: {a: {type: string}} | additive rust
args: {a: {type: string}} | args: {a: {anyOf: [{type: string, format: date}, {type: string}]}} | behavioural rust
args: {a: {enum: [a, b]}} | args: {a: {anyOf: [{enum: [a, b]}, {type: string}]}} | additive rust
args: {a: {anyOf: [{fields: {n: {type: integer, maximum: 2}}}, {type: object}]}} | args: {a: {anyOf: [{fields: {n: {type: integer, maximum: 4}}}, {type: object}]}} | behavioural
args: {a: {type: string, format: email}} | args: {a: {type: string, format: email, maxLength: 254}} | breaking !
args: {a: {type: string, format: email}} | args: {a: {type: string, format: email, minLength: 6}} | breaking !
args: {a: {type: string, format: uri}} | args: {a: {type: string, format: uri, maxLength: 2000}} | breaking !
args: {a: {type: string, format: uri}} | args: {a: {type: string, format: uri, pattern: "^https://"}} | breaking !
args: {a: {type: string, format: hostname}} | args: {a: {type: string, format: hostname, maxLength: 100}} | breaking !
args: {a: {type: string, format: date-time}} | args: {a: {type: string, format: date-time, maxLength: 25}} | breaking !
args: {a: {type: string, format: time}} | args: {a: {type: string, format: time, maxLength: 12}} | breaking !
args: {a: {type: string, format: duration}} | args: {a: {type: string, format: duration, maxLength: 10}} | breaking !
args: {a: {type: string, format: ipv4}} | args: {a: {type: string, format: ipv4, maxLength: 12}} | breaking !
args: {a: {type: string, format: ipv6}} | args: {a: {type: string, format: ipv6, maxLength: 20}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {type: object, additionalProperties: {type: string}, maxProperties: 50}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {pattern: "^[a-z]+$"}}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {maxLength: 100}}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {enum: [other, x]}}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {pattern: "^[a-z]+$"}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {pattern: "^[a-z]+$"}, maxProperties: 20}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {pattern: "^[A-Z]+$"}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {pattern: "^[A-Z]{1,3}$"}}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}, minProperties: 5}} | args: {a: {type: object, additionalProperties: {type: string}, minProperties: 6}} | breaking !
args: {a: {type: object, additionalProperties: {type: string}}} | args: {a: {type: object, additionalProperties: {type: string}, propertyNames: {type: string}}} | none
timeout: 1 | timeout: 2 | breaking
timeout: 2 | timeout: 1 | behavioural
max_result: {bytes: 9} | max_result: {bytes: 10} | breaking
max_result: {bytes: 9} | max_result: {bytes: 9, hint: Ask for less.} | behavioural
approval_mode: always_require | approval_mode: always_require, approval_message: Go on. | behavioural
args: {a: {type: string, secret: true}} | args: {a: {type: string}} | breaking
args: {a: {type: string, format: password}} | args: {a: {type: string, secret: true}} | behavioural
args: {a: {type: string}} | args: {a: {type: string, secret: true}} | behavioural
sync: false | sync: true | additive rust
"#;

#[test]
fn the_search_for_witnesses_ends_on_objects_with_thousands_of_fields() {
    let wide = |retyped: usize| {
        let kind = |at| if at < retyped { "integer" } else { "string" };
        let fields = Vec::from_iter((0..4000).map(|at| format!("f{at}: {{type: {}}}", kind(at))));
        contract(&format!("args: {{{}}}", fields.join(", "))).unwrap()
    };
    for retyped in [1, 4000] {
        let changes = compare(&wide(0), &wide(retyped));
        let breaking = changes.iter().filter(|one| one.grade == Grade::Breaking);
        let paths = HashSet::<_>::from_iter(breaking.map(|one| &one.path));
        assert!(paths.contains(&"/args/f0".to_owned()) && paths.len() <= retyped);
    }
}

#[test]
fn edits_are_graded_by_what_they_do() {
    let mut wrong = Vec::new();
    for line in EDITS.trim().lines() {
        let parts: Vec<_> = line.split(" | ").collect();
        let [old, new] = [parts[0], parts[1]].map(|keys| contract(keys).expect(keys));
        let mut changes = compare(&old, &new);
        mark_breaks(&old, &new, &mut changes).unwrap();
        let worst = changes.iter().map(|change| change.grade).max();
        let mut found = worst.map_or("none", |grade| grade.as_str()).to_owned();
        found.extend(
            changes
                .iter()
                .find(|change| change.witness.is_some())
                .map(|_| " !"),
        );
        found.extend(
            changes
                .iter()
                .find(|change| change.breaks_rust)
                .map(|_| " rust"),
        );
        if found != parts[2] {
            wrong.push(format!("{line}: {found}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn rare_keywords_are_only_compared_for_equality() {
    for keyword in [
        "type: array, contains: PART",
        "type: array, not: {not: PART}",
        "type: array, if: {minItems: 1}, then: PART",
        "type: object, dependentSchemas: {b: PART}",
    ] {
        let with = |part| {
            let keyword = keyword.replace("PART", part);
            contract(&format!("args: {{a: {{{keyword}}}}}")).unwrap()
        };
        let old = with("{maxItems: 5, maxProperties: 5}");
        let same = compare(&old, &with("{allOf: [{maxItems: 5}, {maxProperties: 5}]}"));
        assert!(same.is_empty(), "{keyword}: {same:?}");
        let looser = compare(&old, &with("{maxItems: 6, maxProperties: 6}"));
        let verdicts = looser.iter().map(|one| (one.grade, one.is_undecided));
        assert!(
            verdicts.eq([(Grade::Breaking, true)]),
            "{keyword}: {looser:?}"
        );
    }
}

#[test]
fn a_renamed_tool_breaks_a_handler_only_if_its_method_changes() {
    let old = contract("args: {a: {type: string}}").unwrap();
    for (keys, breaks) in [
        ("args: {a: {type: string}}", true),
        ("args: {a: {type: string}}, x-rust-name: t", false),
        ("args: {a: {type: integer}}, x-rust-name: t", true),
    ] {
        let mut new = contract(keys).unwrap();
        new.tools[0].name = "renamed".into();
        let mut changes = compare(&old, &new);
        let others = mark_breaks(&old, &new, &mut changes).unwrap();
        let marks = changes.iter().map(|change| change.breaks_rust);
        let mut marks = marks.chain(others.iter().map(|change| change.breaks_rust));
        assert_eq!(marks.any(|mark| mark), breaks, "{keys}");
    }
}
