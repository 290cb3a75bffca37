//! Reads each enforced keyword into its rule.

use std::sync::Arc;

use super::{
    Format, IntegerFormat, Limit, Members, NodeId, Pattern, Rule, SchemaError, Types,
    compile::{Compiler, Reference},
};
use crate::{
    json::{Json, Map, child_pointer},
    text::{nearest, quoted, shortened},
};

/// A keyword as written.
#[derive(Clone)]
struct Keyword<'a> {
    name: &'a str,
    value: &'a Json,
    pointer: String,
}

type Read<T> = Result<T, SchemaError>;

impl<'a> Keyword<'a> {
    fn wrong(&self, expected: &str, help: impl Into<String>) -> SchemaError {
        let (name, value) = (shortened(self.name), shortened(self.value));
        SchemaError::new(
            &self.pointer,
            format!("`{name}` must be {expected}, not {value}"),
            help,
        )
    }

    fn example(&self, expected: &str, value: &str) -> SchemaError {
        self.wrong(
            expected,
            format!("write it like `{}: {value}`", shortened(self.name)),
        )
    }

    fn number(&self) -> Read<Json> {
        match self.value {
            Json::Integer(_) | Json::Float(_) => Ok(self.value.clone()),
            _ => Err(self.example("a number", "10")),
        }
    }

    fn count(&self) -> Read<usize> {
        let count = self
            .value
            .as_f64()
            .filter(|count| *count >= 0.0 && count.fract() == 0.0);
        count
            .map(|count| count as usize)
            .ok_or_else(|| self.example("a whole number from 0", "1"))
    }

    fn text(&self, example: &str) -> Read<&'a str> {
        self.value
            .as_str()
            .ok_or_else(|| self.example("text", example))
    }

    fn names(&self) -> Read<Vec<String>> {
        let names = self.value.as_array().map(|names| names.iter());
        names
            .and_then(|names| names.map(|name| name.as_str().map(str::to_owned)).collect())
            .ok_or_else(|| self.example("a list of property names", "[city]"))
    }

    fn entries(&self) -> Read<Vec<Keyword<'a>>> {
        let entries = self
            .value
            .as_object()
            .ok_or_else(|| self.example("a map", "{name: ...}"))?;
        Ok(entries
            .iter()
            .map(|(name, value)| Self::under(&self.pointer, name, value))
            .collect())
    }

    fn under(parent: &str, name: &'a str, value: &'a Json) -> Self {
        Self {
            name,
            value,
            pointer: child_pointer(parent, name),
        }
    }

    fn pattern(&self, source: &str, compiler: &mut Compiler<'_>) -> Read<Arc<Pattern>> {
        compiler.pattern(source).map_err(|reason| {
            let message = format!("the pattern {} cannot be used: {reason}", quoted(source));
            let help = "write a JavaScript regular expression without back-references";
            SchemaError::new(&self.pointer, message, help)
        })
    }

    fn types(&self) -> Read<Types> {
        let names = self
            .value
            .as_array()
            .unwrap_or(std::slice::from_ref(self.value));
        let known = || Types::NAMED.into_iter();
        let expected = "string, number, integer, boolean, array, object or null";
        if names.is_empty() {
            return Err(self.example(expected, "string"));
        }
        names.iter().try_fold(Types::NONE, |all, name| {
            let name = name.as_str().unwrap_or_default();
            let found = known().find(|(known, _)| *known == name).ok_or_else(|| {
                let guess = nearest(name, known().map(|(known, _)| known));
                self.example(expected, guess.unwrap_or("string"))
            });
            Ok(all | found?.1)
        })
    }

    fn limit(&self) -> Read<Option<Limit>> {
        Ok(Some(match self.name {
            "minimum" => Limit::Minimum(self.number()?),
            "maximum" => Limit::Maximum(self.number()?),
            "exclusiveMinimum" => Limit::ExclusiveMinimum(self.number()?),
            "exclusiveMaximum" => Limit::ExclusiveMaximum(self.number()?),
            "multipleOf" if self.value.as_f64() > Some(0.0) => Limit::MultipleOf(self.number()?),
            "multipleOf" => return Err(self.example("a number above 0", "5")),
            "minLength" => Limit::MinLength(self.count()?),
            "maxLength" => Limit::MaxLength(self.count()?),
            "minItems" => Limit::MinItems(self.count()?),
            "maxItems" => Limit::MaxItems(self.count()?),
            "minProperties" => Limit::MinProperties(self.count()?),
            "maxProperties" => Limit::MaxProperties(self.count()?),
            "format" => return Ok(Format::named(self.text("date")?).map(Limit::Format)),
            _ => return Ok(None),
        }))
    }
}

impl Compiler<'_> {
    /// Rules keep the written order, which is what gives merged fields theirs.
    pub(super) fn keywords(&mut self, owner: NodeId, keywords: &Map, pointer: &str) {
        let sibling = |name: &str| {
            let (name, value) = keywords.get_key_value(name)?;
            Some(Keyword::under(pointer, name, value))
        };
        let first_of = |group: &[&str]| keywords.keys().find(|key| group.contains(&key.as_str()));
        let members = first_of(&["properties", "patternProperties", "additionalProperties"]);
        let items = first_of(&["prefixItems", "items"]);
        for (name, value) in keywords {
            let keyword = Keyword::under(pointer, name, value);
            let rules = if Some(name) == members {
                self.members(&sibling, pointer.is_empty())
            } else if Some(name) == items {
                self.items(&sibling)
            } else {
                self.keyword(owner, &keyword, &sibling)
            };
            match rules {
                Ok(rules) => self.nodes[owner].rules.extend(rules),
                Err(error) => self.errors.push(error),
            }
        }
    }

    fn keyword<'k>(
        &mut self,
        owner: NodeId,
        keyword: &Keyword<'k>,
        sibling: &dyn Fn(&str) -> Option<Keyword<'k>>,
    ) -> Read<Vec<Rule>> {
        let rule = match keyword.name {
            "type" => Rule::Types(keyword.types()?),
            "const" => Rule::Values(Arc::new([keyword.value.clone()].into())),
            "enum" => {
                let values = keyword.value.as_array();
                let values = values.ok_or_else(|| keyword.example("a list", "[small, large]"))?;
                Rule::Values(Arc::new(values.iter().cloned().collect()))
            }
            "uniqueItems" | "nullable" | "clearable" => match keyword.value.as_bool() {
                Some(true) if keyword.name == "uniqueItems" => Rule::UniqueItems,
                Some(_) => return Ok(Vec::new()),
                None => return Err(keyword.example("true or false", "true")),
            },
            "contains" => {
                let count = |name| sibling(name).map(|keyword| keyword.count()).transpose();
                let (min, max) = (count("minContains")?.unwrap_or(1), count("maxContains")?);
                Rule::Contains {
                    node: self.subschema(keyword),
                    min,
                    max,
                }
            }
            "minContains" | "maxContains" if sibling("contains").is_none() => {
                return keyword.count().map(|_| Vec::new());
            }
            "pattern" => {
                let source = keyword.text("\"^[a-z]+$\"")?;
                Rule::Limit(Limit::Pattern(keyword.pattern(source, self)?))
            }
            "format"
                if let Some(format) = keyword.value.as_str().and_then(IntegerFormat::named) =>
            {
                Rule::IntegerFormat(format)
            }
            "required" => Rule::Required(keyword.names()?),
            "propertyNames" => Rule::PropertyNames(self.subschema(keyword)),
            "dependentRequired" | "dependentSchemas" | "dependencies" => {
                let entries = keyword.entries()?;
                return entries
                    .iter()
                    .map(|entry| self.dependency(keyword.name, entry))
                    .collect();
            }
            "allOf" => Rule::All(self.subschemas(keyword)?),
            "anyOf" | "oneOf" => {
                let exclusive = keyword.name == "oneOf";
                Rule::Union {
                    branches: self.subschemas(keyword)?,
                    exclusive,
                }
            }
            "not" => Rule::Not(self.subschema(keyword)),
            "if" => Rule::If {
                condition: self.subschema(keyword),
                then: sibling("then").map(|then| self.subschema(&then)),
                otherwise: sibling("else").map(|otherwise| self.subschema(&otherwise)),
            },
            "$ref" => {
                let target = keyword.text("\"#/$defs/Name\"")?.to_owned();
                let rule = self.nodes[owner].rules.len();
                self.references.push(Reference {
                    node: owner,
                    rule,
                    target,
                });
                Rule::All(Vec::new())
            }
            "$anchor" => {
                let name = keyword.text("name")?;
                if !self.is_under_nested_id(&keyword.pointer) {
                    self.anchors.insert(name.to_owned(), owner);
                }
                return Ok(Vec::new());
            }
            "$defs" | "definitions" | "$types" => {
                for definition in keyword.entries()? {
                    self.subschema(&definition);
                }
                return Ok(Vec::new());
            }
            _ => return Ok(keyword.limit()?.map(Rule::Limit).into_iter().collect()),
        };
        Ok(vec![rule])
    }

    fn subschema(&mut self, keyword: &Keyword<'_>) -> NodeId {
        self.node(keyword.value, keyword.pointer.clone())
    }

    fn subschemas(&mut self, keyword: &Keyword<'_>) -> Read<Vec<NodeId>> {
        let schemas = keyword
            .value
            .as_array()
            .filter(|schemas| !schemas.is_empty());
        let schemas = schemas.ok_or_else(|| {
            keyword.example("a list of schemas", "[{type: string}, {type: integer}]")
        })?;
        let numbered = schemas.iter().enumerate();
        Ok(numbered
            .map(|(index, schema)| self.node(schema, format!("{}/{index}", keyword.pointer)))
            .collect())
    }

    fn dependency(&mut self, keyword: &str, entry: &Keyword<'_>) -> Read<Rule> {
        let key = entry.name.to_owned();
        let is_list = entry.value.as_array().is_some();
        if keyword == "dependentRequired" || (keyword == "dependencies" && is_list) {
            return Ok(Rule::DependentRequired {
                key,
                needs: entry.names()?,
            });
        }
        Ok(Rule::DependentSchema {
            key,
            node: self.subschema(entry),
        })
    }

    fn items<'k>(&mut self, sibling: &dyn Fn(&str) -> Option<Keyword<'k>>) -> Read<Vec<Rule>> {
        let rest = sibling("items");
        if let Some(list) = rest
            .as_ref()
            .filter(|items| items.value.as_array().is_some())
        {
            let help = "for a schema per position, rename `items` to `prefixItems`";
            return Err(list.wrong("one schema", help));
        }
        let prefix = sibling("prefixItems")
            .map(|prefix| self.subschemas(&prefix))
            .transpose()?;
        let rest = rest.map(|rest| self.subschema(&rest));
        Ok(vec![Rule::Items {
            prefix: prefix.unwrap_or_default(),
            rest,
        }])
    }

    fn members<'k>(
        &mut self,
        sibling: &dyn Fn(&str) -> Option<Keyword<'k>>,
        is_root: bool,
    ) -> Read<Vec<Rule>> {
        let entries = |name| sibling(name).map_or(Ok(Vec::new()), |keyword| keyword.entries());
        let mut members = Members::default();
        for entry in entries("properties")? {
            members
                .properties
                .insert(entry.name.to_owned(), self.subschema(&entry));
        }
        for entry in entries("patternProperties")? {
            members
                .patterns
                .push((entry.pattern(entry.name, self)?, self.subschema(&entry)));
        }
        members.rest = sibling("additionalProperties").map(|rest| self.subschema(&rest));
        // `properties: {}` means "no arguments" at the root, and "free-form" below it.
        members.lists_properties =
            !members.properties.is_empty() || (is_root && sibling("properties").is_some());
        Ok(vec![Rule::Members(Arc::new(members))])
    }
}
