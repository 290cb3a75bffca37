//! A slot that takes exactly the tokens that a shape's generated type would, and writes them down.

use toolpact_schema::{
    Json, Kind, Map, Object, Schema, ShapeId, ShapeRef,
    decode::{ExtraSlot, Slot, Token},
    own_types::{Decoder, Serde},
};

/// What a handler would see.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub value: Json,
    /// Like `value`, with each union's value as `[variant, value]`.
    pub with_variants: Json,
}

pub struct Recorder<'s> {
    schema: &'s Schema,
    shape: ShapeId,
    records: Vec<Record>,
}

struct Extras<'s> {
    recorder: Recorder<'s>,
    members: Vec<(String, Record)>,
}

impl<'s> Recorder<'s> {
    pub fn new(schema: &'s Schema, shape_ref: &ShapeRef) -> Self {
        Self {
            schema,
            shape: shape_ref.shape,
            records: Vec::new(),
        }
    }

    /// The last value counts, as in a generated type: a repair fills a slot again.
    pub fn record(mut self) -> Option<Record> {
        self.records.pop()
    }

    fn read(&self, shape: ShapeId, token: Token<'_>) -> Option<Record> {
        let schema = self.schema;
        let value = match (&schema.shape(shape).kind, token) {
            (Kind::Null | Kind::Nullable(_), Token::Null) => Json::Null,
            (_, token @ Token::Own(_)) => <Serde as Decoder<Json>>::decode(token)?,
            (Kind::Nullable(inner), token) => return self.read(*inner, token),
            (Kind::Any, Token::Any(value)) => value.clone(),
            (Kind::Boolean, Token::Bool(value)) => Json::Bool(value),
            (Kind::Integer, Token::Integer(value)) => Json::Integer(value.into()),
            (Kind::Number, Token::Number(value)) => Json::Float(value),
            (Kind::String, Token::Text(text)) => text.into(),
            // An own type gets an enum's value as text.
            (Kind::Enum(values), Token::Text(text)) if values.contains(text) => text.into(),
            (Kind::Enum(values), Token::Enum(index)) => values[index].as_str().into(),
            (Kind::List(shape_ref), Token::Items(items)) => {
                let mut list = Self::new(schema, shape_ref);
                items.read(&mut [&mut list])?;
                return Some(array(&list.records));
            }
            (Kind::Tuple(shape_refs), Token::Items(items)) => {
                let mut parts: Vec<_> = shape_refs
                    .iter()
                    .map(|shape_ref| Self::new(schema, shape_ref))
                    .collect();
                items.read(&mut slots(&mut parts))?;
                let records = parts
                    .into_iter()
                    .map(|part| part.record().expect("an item"));
                return Some(array(&Vec::from_iter(records)));
            }
            (Kind::Object(object), token @ Token::Members(_)) => return self.object(object, token),
            (Kind::Union(union), Token::Variant(index, variant)) => {
                let mut inner = Self::new(schema, &union.variants[index]);
                variant.read(&mut inner)?;
                let Record {
                    value,
                    with_variants,
                } = inner.record().expect("a variant's value");
                let with_variants = vec![index.into(), with_variants].into();
                return Some(Record {
                    value,
                    with_variants,
                });
            }
            (kind, _) => panic!("a token that does not fit {kind:?}"),
        };
        Some(Record {
            with_variants: value.clone(),
            value,
        })
    }

    fn object(&self, object: &Object, token: Token<'_>) -> Option<Record> {
        let recorder = |shape_ref| Self::new(self.schema, shape_ref);
        let mut fields: Vec<_> = object
            .fields
            .values()
            .map(|field| recorder(&field.shape_ref))
            .collect();
        let mut extras = object.extra.as_ref().map(|shape_ref| Extras {
            recorder: recorder(shape_ref),
            members: Vec::new(),
        });
        let extra = extras.as_mut().map(|extras| extras as &mut dyn ExtraSlot);
        toolpact_schema::decode::fields(token, &mut slots(&mut fields), extra)?;
        let mut members = extras.map(|extras| extras.members).unwrap_or_default();
        for ((key, field), recorder) in object.fields.iter().zip(fields) {
            match recorder.record() {
                Some(record) => members.push((key.clone(), record)),
                None => assert!(!field.required && field.default.is_none(), "{key} is empty"),
            }
        }
        let map = |part: fn(&Record) -> &Json| {
            Map::from_iter(
                members
                    .iter()
                    .map(|(key, record)| (key.clone(), part(record).clone())),
            )
        };
        Some(Record {
            value: map(|record| &record.value).into(),
            with_variants: map(|record| &record.with_variants).into(),
        })
    }
}

fn slots<'a>(recorders: &'a mut [Recorder<'_>]) -> Vec<&'a mut dyn Slot> {
    recorders
        .iter_mut()
        .map(|recorder| recorder as &mut dyn Slot)
        .collect()
}

fn array(records: &[Record]) -> Record {
    Record {
        value: Json::array(records.iter().map(|record| record.value.clone())),
        with_variants: Json::array(records.iter().map(|record| record.with_variants.clone())),
    }
}

impl Slot for Recorder<'_> {
    fn fill(&mut self, token: Token<'_>) -> Option<()> {
        let record = self.read(self.shape, token)?;
        self.records.push(record);
        Some(())
    }
}

impl ExtraSlot for Extras<'_> {
    fn fill(&mut self, key: &str, read: &mut dyn FnMut(&mut dyn Slot) -> Option<()>) -> Option<()> {
        self.members
            .iter()
            .all(|(known, _)| known != key)
            .then_some(())?;
        read(&mut self.recorder)?;
        self.members
            .push((key.to_owned(), self.recorder.records.pop()?));
        Some(())
    }
}

/// What the fast way alone makes of a call.
pub fn directly(schema: &Schema, text: &str) -> Option<Record> {
    let mut recorder = Recorder::new(schema, schema.root());
    let is_filled = schema.fill_streaming(text, &mut recorder);
    is_filled.then(|| recorder.record().expect("a value"))
}
