//! Legal schemas that cannot be meant are found, and their sound neighbours are not.

use toolpact_contract::{Source, load};

fn contract(schema: &str) -> String {
    format!(
        "providers: []\nlints: {{missing-description: allow, missing-items: allow, unused-type: allow}}\n\
         types: {{Percent: {{type: integer, maximum: 100}}, Place: {{properties: {{city: {{}}}}}}}}\n\
         tools: [{{name: t, description: T., args: {{a: {schema}}}}}]"
    )
}

#[track_caller]
fn finds(expected: &[&str], schemas: &[&str]) {
    for schema in schemas {
        assert_eq!(crate::codes(&contract(schema)), expected, "{schema}");
    }
}

#[test]
fn a_keyword_for_another_type() {
    finds(
        &["inapplicable-keyword"],
        &[
            "{type: [string, null], minimum: 1}",
            "{type: integer, maxLength: 1}",
            "{type: integer, format: date-time}",
            "{type: object, items: {}}",
            "{type: array, properties: {b: {}}}",
            "{enum: [a], maxItems: 1}",
            "{anyOf: [{type: string}, {type: 'null'}], maximum: 1}",
        ],
    );
    finds(
        &[],
        &[
            "{maximum: 1}",
            "{type: [string, integer], maximum: 1, maxLength: 1}",
            "{type: integer, format: int32}",
            "{type: Percent, minimum: 1}",
            "{anyOf: [{type: string}, {type: Percent}], maximum: 1}",
        ],
    );
}

#[test]
fn a_near_miss_of_a_format() {
    let codes = |format| crate::codes(&contract(&format!("{{type: string, format: {format}}}")));
    for format in [
        "date_time",
        "DateTime",
        "UUID",
        "e-mail",
        "emial",
        "dtae",
        "duraton",
    ] {
        assert_eq!(codes(format), ["misspelt-format"], "{format}");
    }
    for format in "iri urn cuid ulid guid mime data idn-email uri-reference ipv6 ip byte".split(' ')
    {
        assert_eq!(codes(format), [""; 0], "{format}");
    }
}

#[test]
fn nothing_can_pass() {
    finds(
        &["unsatisfiable"],
        &[
            "{type: string, minLength: 2, maxLength: 1}",
            "{type: array, minItems: 2, maxItems: 1}",
            "{type: array, contains: {}, minContains: 2, maxContains: 1}",
            "{type: object, minProperties: 2, maxProperties: 1}",
            "{fields: {b: {}, c: {}}, maxProperties: 1}",
            "{type: number, minimum: 1, exclusiveMaximum: 1}",
            "{type: integer, minimum: 0.1, maximum: 0.9}",
            "{type: Percent, minimum: 101}",
            "{type: Percent, const: 101}",
            "{enum: {}}",
        ],
    );
    finds(
        &[],
        &[
            "{type: integer, minimum: 1, maximum: 1}",
            "{type: integer, exclusiveMinimum: 0, exclusiveMaximum: 2}",
            "{type: integer, exclusiveMinimum: 9007199254740992, maximum: 9007199254740993}",
            "{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}",
            "{enum: [a, bb], minLength: 2}",
        ],
    );
}

#[test]
fn a_pattern_between_slashes() {
    finds(
        &["slashed-pattern"],
        &[
            "{pattern: '/^a/'}",
            "{pattern: '/a$/gi'}",
            "{patternProperties: {'/^a/': {}}}",
        ],
    );
    finds(
        &[],
        &[
            "{pattern: '^/a/$'}",
            "{pattern: '/api/'}",
            "{pattern: '/users/[0-9]+/'}",
            "{pattern: '/'}",
        ],
    );
}

#[test]
fn a_required_name_that_is_not_declared() {
    finds(
        &["unknown-required"],
        &[
            "{type: Place, required: [citty]}",
            "{properties: {city: {}}, anyOf: [{required: [citty]}]}",
            "{properties: {city: {}, zip: {}}, dependentRequired: {zip: [citty]}}",
        ],
    );
    finds(
        &[],
        &[
            "{type: object, required: [city]}",
            "{type: Place, required: [city]}",
            "{allOf: [{type: Place}, {properties: {zip: {}}, required: [city]}]}",
            "{properties: {zip: {}}, required: [city], additionalProperties: true}",
            "{properties: {zip: {}}, required: [city], patternProperties: {'^c': {}}}",
        ],
    );
}

#[test]
fn an_enum_of_objects_that_are_meant() {
    finds(
        &[],
        &[
            "{type: object, enum: [{open: Paid}]}",
            "{enum: [{kind: a}, {kind: b}]}",
            "{enum: [{x: 1}, {y: 2}]}",
        ],
    );
}

#[test]
fn help_names_our_way_to_say_it() {
    for (schema, expected) in [
        ("{type: 'list[str]'}", "`items: {type: string}`"),
        ("{type: 'Vec<Place>'}", "`items: {type: Place}`"),
        ("{type: array of strings}", "`items: {type: string}`"),
        (
            "{type: 'dict[str, float]'}",
            "`additionalProperties: {type: number}`",
        ),
        ("{type: 'string | null'}", "`type: [string, null]`"),
        ("{type: datetime}", "`format: date-time`"),
        ("{type: enum}", "`enum: [a, b]`"),
        ("{values: [a]}", "`enum`"),
        ("{choices: [a]}", "`enum`"),
        ("{type: integer, min: 1}", "`minimum`"),
        ("{type: array, max: 1}", "`maxItems`"),
        (
            "{fields: {type: object, properties: {}}}",
            "remove `fields`",
        ),
    ] {
        let found = load(&Source::new("tools.yaml", contract(schema))).diagnostics;
        let [only] = &found[..] else {
            panic!("{schema}: {found:?}")
        };
        assert!(only.help.as_ref().unwrap().contains(expected), "{only:?}");
    }
}

#[test]
fn a_bound_past_an_integer_format_is_a_conflict() {
    for (bound, codes) in [
        ("minimum: 300", &["format-conflict"][..]),
        ("maximum: 300", &[]),
    ] {
        let argument = format!("{{type: integer, format: uint8, {bound}, description: How many.}}");
        let text = format!("tools: [{{name: t, description: Counts., args: {{n: {argument}}}}}]");
        assert_eq!(crate::codes(&text), codes);
    }
}
