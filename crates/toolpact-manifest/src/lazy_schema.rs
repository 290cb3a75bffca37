//! The schemas of a manifest. Each named type is stored once, and a schema is compiled on first use.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use toolpact_schema::{Json, Map, Schema, SchemaError, TYPES_KEY};

/// The name and the schema of each named type.
pub type DefinitionTable = Arc<Vec<(String, Box<RawValue>)>>;

/// The named types so far, while a manifest is written.
#[derive(Default)]
pub struct Definitions {
    all: Vec<(String, Json)>,
    /// A name has several entries if its type is written differently where it is merged, or in a result.
    by_name: IndexMap<String, Vec<usize>>,
}

impl Definitions {
    /// `linked`, with its `$types` kept here. It must be known to compile.
    pub fn share(&mut self, linked: &Json, is_arguments: bool) -> LazySchema {
        let mut root = linked.clone();
        let keywords = root.as_object_mut();
        let mut types = Vec::new();
        if let Some(Json::Object(named)) = keywords.and_then(|all| all.shift_remove(TYPES_KEY)) {
            for (name, schema) in named.iter() {
                types.push(self.index_of(name, schema));
            }
        }
        LazySchema {
            types,
            ..LazySchema::new(&root, is_arguments)
        }
    }

    fn index_of(&mut self, name: &str, schema: &Json) -> usize {
        let indexes = self.by_name.entry(name.to_owned()).or_default();
        if let Some(index) = indexes.iter().find(|index| self.all[**index].1 == *schema) {
            return *index;
        }
        indexes.push(self.all.len());
        self.all.push((name.to_owned(), schema.clone()));
        self.all.len() - 1
    }

    /// What the manifest keeps.
    pub fn to_table(&self) -> DefinitionTable {
        let entry = |(name, schema): &(String, Json)| (name.clone(), schema.to_raw());
        Arc::new(self.all.iter().map(entry).collect())
    }
}

/// A schema that is compiled on first use, so that a program pays only for the tools it calls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LazySchema {
    /// Without its `$types`.
    root: Box<RawValue>,
    /// Its `$types`, as indexes into `definitions`.
    types: Vec<usize>,
    is_arguments: bool,
    #[serde(skip)]
    pub(crate) definitions: DefinitionTable,
    #[serde(skip)]
    compiled: OnceLock<Arc<Schema>>,
    /// The compiled template, and the values to bind it to.
    #[serde(skip)]
    binding: Option<(Arc<Schema>, Arc<Map>)>,
}

impl LazySchema {
    /// `document` must be known to compile.
    pub fn new(document: &Json, is_arguments: bool) -> Self {
        Self {
            root: document.to_raw(),
            types: Vec::new(),
            is_arguments,
            definitions: DefinitionTable::default(),
            compiled: OnceLock::new(),
            binding: None,
        }
    }

    /// Compiles it now, for a schema that no build has checked.
    pub fn checked(document: &Json, is_arguments: bool) -> Result<Self, Vec<SchemaError>> {
        let schema = Self::new(document, is_arguments);
        let compiled = schema.compile(document)?;
        schema.compiled.get_or_init(|| compiled.into());
        Ok(schema)
    }

    fn compile(&self, document: &Json) -> Result<Schema, Vec<SchemaError>> {
        if self.is_arguments {
            Schema::compile_arguments(document)
        } else {
            Schema::compile(document)
        }
    }

    /// This schema, with these values for its variables.
    pub fn bound(&self, values: Arc<Map>) -> Self {
        let binding = Some((self.compiled().clone(), values));
        Self {
            compiled: OnceLock::new(),
            binding,
            ..self.clone()
        }
    }

    /// The compiled schema.
    #[inline]
    pub fn get(&self) -> &Schema {
        self.compiled()
    }

    #[inline]
    fn compiled(&self) -> &Arc<Schema> {
        const CHECKED: &str = "the build compiled this schema with the same code";
        self.compiled.get_or_init(|| match &self.binding {
            Some((template, values)) => template.bound(values),
            None => self.compile(&self.document()).expect(CHECKED).into(),
        })
    }

    /// The schema as it was written, with its types.
    pub fn document(&self) -> Json {
        let parse = |raw: &RawValue| Json::parse(raw.get()).expect("it was written from JSON");
        let mut document = parse(&self.root);
        if let Some(keywords) = document.as_object_mut().filter(|_| !self.types.is_empty()) {
            let types = self.types.iter().map(|index| &self.definitions[*index]);
            let types = Json::object(types.map(|(name, schema)| (name, parse(schema))));
            keywords.insert(TYPES_KEY.into(), types);
        }
        document
    }
}
