//! Random schemas over every enforced keyword. The vocabulary is small, so that keywords collide.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use toolpact_schema::{Json, subschemas::rewrite};

pub const KEYS: [&str; 5] = ["a", "b", "c", "kind", "x_1"];
pub const WORDS: [&str; 9] = [
    "",
    "a",
    "ab",
    "Ab",
    "red",
    "green",
    "5",
    "雨雨",
    "2026-01-31",
];
const TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "null", "array", "object",
];
const DEFINITIONS: usize = 3;

pub fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

pub fn scalar(rng: &mut Rng) -> Value {
    match rng.u8(..8) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 | 3 => json!(rng.i8(-2..8)),
        4 => json!(f64::from(rng.i8(-4..12)) / 2.0),
        _ => json!(pick(rng, &WORDS)),
    }
}

/// With `extended`, it also has what plain JSON Schema lacks: closed objects, defaults, `nullable`.
pub fn schema(rng: &mut Rng, extended: bool) -> Value {
    let mut maker = Maker { rng, extended };
    // In place, a definition refers only to earlier ones. Inside a value it may refer to any.
    let definitions = (0..DEFINITIONS).map(|index| (format!("d{index}"), maker.any(2, index)));
    let definitions: Map<_, _> = definitions.collect();
    let mut root = maker.keywords(3, DEFINITIONS);
    root["$defs"] = definitions.into();
    root
}

/// `schema` with an `x-rust-type` on some of its subschemas.
pub fn with_own_types(rng: &mut Rng, schema: &Value) -> Value {
    let schema = Json::parse(&schema.to_string()).expect("it is JSON");
    let marked = rewrite(&schema, "", &mut |_, inner| {
        if let Some(keywords) = inner.as_object_mut().filter(|_| rng.u8(..4) == 0) {
            keywords.insert("x-rust-type".into(), "Json".into());
        }
    });
    marked.to_value()
}

struct Maker<'a> {
    rng: &'a mut Rng,
    extended: bool,
}

impl Maker<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn several(&mut self, most: usize, make: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.rng.usize(1..=most)).map(|_| make(self)).collect()
    }

    fn distinct(&mut self, options: &[&str], most: usize) -> Value {
        let count = self.rng.usize(1..=most);
        json!(self.rng.choose_multiple(options, count))
    }

    fn any(&mut self, depth: u8, references: usize) -> Value {
        match self.rng.u8(..30) {
            0 => json!(true),
            1 if self.one_in(2) => json!(false),
            _ => self.keywords(depth, references),
        }
    }

    fn part(&mut self, depth: u8) -> Value {
        self.any(depth, DEFINITIONS)
    }

    fn keywords(&mut self, depth: u8, references: usize) -> Value {
        let mut schema = json!({});
        for _ in 0..pick(self.rng, &[1, 1, 1, 2]) {
            let group = match (
                self.rng.u8(..if depth == 0 { 7 } else { 18 }),
                depth.saturating_sub(1),
            ) {
                (0, _) if references > 0 => {
                    json!({"$ref": format!("#/$defs/d{}", self.rng.usize(..references))})
                }
                (0..=2, _) => self.string(),
                (3 | 4, _) => self.number(),
                (5, _) => json!({"type": self.distinct(&TYPES, 3)}),
                (6, _) => self.values(),
                (7 | 8, depth) => self.array(depth),
                (9..=12, depth) => self.object(depth, references),
                (13, depth) => self.tagged(depth, references),
                (_, depth) => self.combination(depth, references),
            };
            for (key, value) in group.as_object().unwrap() {
                schema[key] = value.clone();
            }
        }
        if self.extended && self.one_in(10) {
            schema["nullable"] = json!(true);
        }
        if self.extended && self.one_in(2) {
            schema["default"] = crate::random_values::near(self.rng, &json!({}), &schema);
        }
        schema
    }

    /// `type` most of the time, and each of `keywords` now and then.
    fn typed<const N: usize>(&mut self, name: &str, keywords: [(&str, Value); N]) -> Value {
        let mut schema = if self.one_in(6) {
            json!({})
        } else {
            json!({"type": name})
        };
        for (key, value) in keywords {
            if self.one_in(7) {
                schema[key] = value;
            }
        }
        schema
    }

    fn string(&mut self) -> Value {
        let keywords = [
            ("minLength", json!(self.rng.u8(..3))),
            ("maxLength", json!(self.rng.u8(1..6))),
            (
                "pattern",
                json!(pick(self.rng, &["^a", "e+", "^[a-z]*$", "^(?!r)"])),
            ),
            (
                "format",
                json!(pick(self.rng, &["date", "date", "uuid", "ipv4"])),
            ),
            ("enum", self.distinct(&WORDS, 4)),
        ];
        self.typed("string", keywords)
    }

    fn number(&mut self) -> Value {
        let keywords = [
            ("minimum", json!(self.rng.i8(-1..3))),
            ("maximum", json!(f64::from(self.rng.i8(2..12)) / 2.0)),
            ("exclusiveMinimum", json!(self.rng.i8(-1..3))),
            ("exclusiveMaximum", json!(self.rng.i8(2..7))),
            (
                "multipleOf",
                pick(self.rng, &[json!(2), json!(1.5), json!(0.5)]),
            ),
        ];
        let name = pick(self.rng, &["integer", "number"]);
        self.typed(name, keywords)
    }

    fn values(&mut self) -> Value {
        match self.rng.u8(..5) {
            0 => json!({"const": scalar(self.rng)}),
            1 => json!({"enum": [[1], {"a": 1}, "red", null, 2.5]}),
            2 => json!({"enum": self.several(4, |maker| scalar(maker.rng))}),
            _ => json!({"enum": self.distinct(&WORDS, 3)}),
        }
    }

    fn array(&mut self, depth: u8) -> Value {
        let keywords = [
            ("minItems", json!(self.rng.u8(..3))),
            ("maxItems", json!(self.rng.u8(1..4))),
            ("uniqueItems", json!(true)),
            ("contains", self.part(0)),
            ("minContains", json!(self.rng.u8(..3))),
            ("maxContains", json!(self.rng.u8(1..3))),
        ];
        let mut schema = self.typed("array", keywords);
        if !self.one_in(4) {
            schema["items"] = self.part(depth);
        }
        if self.one_in(3) {
            schema["prefixItems"] = self.several(2, |maker| maker.part(depth));
            if self.rng.bool() {
                schema["minItems"] = json!(schema["prefixItems"].as_array().unwrap().len());
                schema["items"] = json!(false);
            }
        }
        schema
    }

    fn object(&mut self, depth: u8, references: usize) -> Value {
        let key = pick(self.rng, &KEYS);
        let mut keywords = [
            ("minProperties", json!(self.rng.u8(..3))),
            ("maxProperties", json!(self.rng.u8(1..4))),
            ("patternProperties", json!({"^x_": self.part(depth)})),
            (
                "patternProperties",
                json!({"^[ab]": self.part(0), "a|c": self.part(0)}),
            ),
            ("propertyNames", json!({"maxLength": self.rng.u8(1..5)})),
            ("dependentRequired", json!({key: self.distinct(&KEYS, 1)})),
            (
                "dependentSchemas",
                json!({key: self.any(depth, references)}),
            ),
            ("dependencies", json!({key: self.distinct(&KEYS, 1)})),
        ];
        self.rng.shuffle(&mut keywords);
        let [first, second, third, fourth, ..] = keywords;
        let mut schema = self.typed("object", [first, second, third, fourth]);
        let count = self.rng.usize(..4);
        for key in self.rng.choose_multiple(KEYS, count) {
            schema["properties"][key] = self.part(depth);
        }
        if self.rng.bool() {
            schema["required"] = self.distinct(&KEYS[..count.max(1)], 2);
        }
        if !self.extended || self.rng.bool() {
            schema["additionalProperties"] = match self.rng.u8(..4) {
                0 => json!(false),
                1 => self.part(depth),
                _ => json!(true),
            };
        }
        schema
    }

    fn tagged(&mut self, depth: u8, references: usize) -> Value {
        let variants = ["red", "green", "ab"].map(|tag| {
            let mut variant = self.object(depth, references);
            variant["type"] = json!("object");
            variant["properties"]["kind"] = json!({"const": tag});
            if !self.one_in(6) {
                variant["required"] = json!(["kind"]);
            }
            variant
        });
        json!({pick(self.rng, &["anyOf", "oneOf"]): variants})
    }

    fn combination(&mut self, depth: u8, references: usize) -> Value {
        let branch: fn(&mut Self, u8, usize) -> Value = match self.rng.u8(..8) {
            0 | 1 => Self::object,
            2 => |maker, _, _| json!({"required": maker.distinct(&KEYS, 2)}),
            3 => |maker, _, _| maker.string(),
            _ => Self::any,
        };
        let branch = |maker: &mut Self| branch(maker, depth, references);
        match pick(
            self.rng,
            &["anyOf", "anyOf", "oneOf", "oneOf", "allOf", "if", "not"],
        ) {
            "not" => json!({"not": branch(self)}),
            "if" => json!({"if": branch(self), "then": branch(self), "else": branch(self)}),
            keyword => json!({keyword: self.several(3, branch)}),
        }
    }
}
