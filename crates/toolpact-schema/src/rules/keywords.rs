//! Reads each enforced keyword into its rule.

use std::{mem, sync::Arc};

use super::{
    Format, IntegerFormat, Limit, ListVariable, Members, NodeId, Pattern, Rule, SchemaError,
    compile::{Compiler, Reference},
};
use crate::{
    json::{Json, Map, child_pointer},
    keyword::{Keyword, TYPES_KEY},
    text::{nearest, quoted, shortened},
    types::Types,
};

/// A key of a schema with its value, as written.
struct Entry<'a> {
    name: &'a str,
    value: &'a Json,
    pointer: String,
}

type Compiled<T> = Result<T, SchemaError>;

impl<'a> Entry<'a> {
    fn expected(&self, expected: &str, example: &str) -> SchemaError {
        let name = shortened(self.name);
        let message = format!("`{name}` must be {expected}, not {}", shortened(self.value));
        let help = format!("write it like `{name}: {example}`");
        SchemaError::new(&self.pointer, message, help)
    }

    fn number(&self) -> Compiled<Json> {
        match self.value {
            Json::Integer(_) | Json::Float(_) => Ok(self.value.clone()),
            _ => Err(self.expected("a number", "10")),
        }
    }

    fn count(&self) -> Compiled<usize> {
        match self.value.as_f64() {
            Some(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
            _ => Err(self.expected("a whole number from 0", "1")),
        }
    }

    fn text(&self, example: &str) -> Compiled<&'a str> {
        self.value
            .as_str()
            .ok_or_else(|| self.expected("text", example))
    }

    fn names(&self) -> Compiled<Vec<String>> {
        let names = self.value.as_array().map(|names| names.iter());
        names
            .and_then(|names| names.map(|name| name.as_str().map(str::to_owned)).collect())
            .ok_or_else(|| self.expected("a list of property names", "[city]"))
    }

    fn entries(&self) -> Compiled<Vec<Entry<'a>>> {
        let members = self.value.as_object();
        let members = members.ok_or_else(|| self.expected("a map", "{name: ...}"))?;
        let entry = |(name, value): (&'a String, _)| Self::under(&self.pointer, name, value);
        Ok(members.iter().map(entry).collect())
    }

    fn under(parent: &str, name: &'a str, value: &'a Json) -> Self {
        Self {
            name,
            value,
            pointer: child_pointer(parent, name),
        }
    }

    fn pattern(&self, source: &str, compiler: &mut Compiler<'_>) -> Compiled<Arc<Pattern>> {
        compiler.pattern(source).map_err(|reason| {
            let message = format!("the pattern {} cannot be used: {reason}", quoted(source));
            let help = "write a JavaScript regular expression without back-references";
            SchemaError::new(&self.pointer, message, help)
        })
    }

    fn types(&self) -> Compiled<Types> {
        let names = self.value.one_or_many();
        let expected = "string, number, integer, boolean, array, object or null";
        if names.is_empty() {
            return Err(self.expected(expected, "string"));
        }
        let mut all = Types::NONE;
        for name in names.iter().map(|name| name.as_str().unwrap_or_default()) {
            let Some((_, types)) = Types::NAMED.iter().find(|(known, _)| *known == name) else {
                let guess = nearest(name, Types::NAMED.map(|(known, _)| known));
                return Err(self.expected(expected, guess.unwrap_or("string")));
            };
            all = all | *types;
        }
        Ok(all)
    }

    fn flag(&self) -> Compiled<bool> {
        let flag = self.value.as_bool();
        flag.ok_or_else(|| self.expected("true or false", "true"))
    }
}

/// Finds another key of the same schema.
type Sibling<'a, 'k> = &'a dyn Fn(Keyword) -> Option<Entry<'k>>;

impl Compiler<'_> {
    /// Adds the rules of one schema to the node `owner`. They keep the written order, which is what
    /// gives merged fields theirs.
    pub(super) fn keywords(&mut self, owner: NodeId, keywords: &Map, pointer: &str) {
        let sibling = |keyword: Keyword| {
            let (name, value) = keywords.get_key_value(keyword.name())?;
            Some(Entry::under(pointer, name, value))
        };
        let mut has_members = false;
        let mut has_items = false;
        for (name, value) in keywords {
            let keyword = match name.as_str() {
                TYPES_KEY => Some(Keyword::Defs),
                name => Keyword::named(name),
            };
            // Each of these groups makes one rule, where the first of its keywords stands.
            let is_repeat = match keyword {
                Some(
                    Keyword::Properties
                    | Keyword::PatternProperties
                    | Keyword::AdditionalProperties,
                ) => mem::replace(&mut has_members, true),
                Some(Keyword::PrefixItems | Keyword::Items) => mem::replace(&mut has_items, true),
                _ => false,
            };
            if let Some(keyword) = keyword.filter(|_| !is_repeat) {
                let entry = Entry::under(pointer, name, value);
                match self.keyword(owner, keyword, &entry, &sibling) {
                    Ok(rules) => self.nodes[owner].rules.extend(rules),
                    Err(error) => self.errors.push(error),
                }
            }
        }
    }

    /// The rules of one keyword: usually one, and none for an annotation.
    fn keyword(
        &mut self,
        owner: NodeId,
        keyword: Keyword,
        entry: &Entry<'_>,
        sibling: Sibling<'_, '_>,
    ) -> Compiled<Vec<Rule>> {
        use Keyword::*;

        let rule = match keyword {
            Type => Rule::Types(entry.types()?),
            Const => Rule::Values(Arc::new([entry.value.clone()].into())),
            Enum => {
                let values = entry.value.as_array();
                let values = values.ok_or_else(|| entry.expected("a list", "[small, large]"))?;
                Rule::Values(Arc::new(values.iter().cloned().collect()))
            }
            Minimum => Rule::Limit(Limit::Minimum(entry.number()?)),
            Maximum => Rule::Limit(Limit::Maximum(entry.number()?)),
            ExclusiveMinimum => Rule::Limit(Limit::ExclusiveMinimum(entry.number()?)),
            ExclusiveMaximum => Rule::Limit(Limit::ExclusiveMaximum(entry.number()?)),
            MultipleOf if entry.value.as_f64() > Some(0.0) => {
                Rule::Limit(Limit::MultipleOf(entry.number()?))
            }
            MultipleOf => return Err(entry.expected("a number above 0", "5")),
            MinLength => Rule::Limit(Limit::MinLength(entry.count()?)),
            MaxLength => Rule::Limit(Limit::MaxLength(entry.count()?)),
            MinItems => Rule::Limit(Limit::MinItems(entry.count()?)),
            MaxItems => Rule::Limit(Limit::MaxItems(entry.count()?)),
            MinProperties => Rule::Limit(Limit::MinProperties(entry.count()?)),
            MaxProperties => Rule::Limit(Limit::MaxProperties(entry.count()?)),
            Pattern => {
                let source = entry.text("\"^[a-z]+$\"")?;
                Rule::Limit(Limit::Pattern(entry.pattern(source, self)?))
            }
            Format => return Ok(format_rule(entry.text("date")?).into_iter().collect()),
            EnumFrom => {
                let Some(name) = entry.value.as_str().map(str::to_owned) else {
                    return Ok(Vec::new());
                };
                Rule::Limit(Limit::EnumFrom(ListVariable { name, values: None }.into()))
            }
            UniqueItems if entry.flag()? => Rule::UniqueItems,
            PrefixItems | Items => self.items(sibling)?,
            Contains => {
                let count = |keyword| sibling(keyword).map(|entry| entry.count()).transpose();
                let min = count(MinContains)?.unwrap_or(1);
                let max = count(MaxContains)?;
                let node = self.subschema(entry);
                Rule::Contains { node, min, max }
            }
            Properties | PatternProperties | AdditionalProperties => {
                self.members(sibling, self.nodes[owner].pointer.is_empty())?
            }
            Required => Rule::Required(entry.names()?),
            PropertyNames => Rule::PropertyNames(self.subschema(entry)),
            DependentRequired | DependentSchemas | Dependencies => {
                let rule = |member: &Entry<'_>| self.dependency(keyword, member);
                return entry.entries()?.iter().map(rule).collect();
            }
            AllOf => Rule::All(self.subschemas(entry)?),
            AnyOf | OneOf => Rule::Union {
                branches: self.subschemas(entry)?,
                exclusive: keyword == OneOf,
            },
            Not => Rule::Not(self.subschema(entry)),
            If => Rule::If {
                condition: self.subschema(entry),
                then: sibling(Then).map(|then| self.subschema(&then)),
                otherwise: sibling(Else).map(|otherwise| self.subschema(&otherwise)),
            },
            Ref => {
                self.references.push(Reference {
                    node: owner,
                    rule: self.nodes[owner].rules.len(),
                    target: entry.text("\"#/$defs/Name\"")?.to_owned(),
                });
                Rule::All(Vec::new())
            }
            Anchor => {
                let name = entry.text("name")?;
                if !self.is_under_nested_id(&entry.pointer) {
                    self.anchors.insert(name.to_owned(), owner);
                }
                return Ok(Vec::new());
            }
            Defs | Definitions => {
                for definition in entry.entries()? {
                    self.subschema(&definition);
                }
                return Ok(Vec::new());
            }
            // These take effect through another keyword or through the node, and are only checked.
            MinContains | MaxContains if sibling(Contains).is_none() => {
                return entry.count().map(|_| Vec::new());
            }
            UniqueItems | Nullable | Clearable | Secret => return entry.flag().map(|_| Vec::new()),
            MinContains | MaxContains | Then | Else | Default => return Ok(Vec::new()),
            Description | Title | Schema | Id | Comment | ContentEncoding | ContentMediaType
            | MarkdownDescription | Deprecated | ReadOnly | WriteOnly | Examples | EnumNames
            | EnumDescriptions | PropertyOrdering | Example | Discriminator | ContentSchema
            | ExternalDocs | Xml | McpHeader | Extension => return Ok(Vec::new()),
            // The contract's reader expands or refuses these.
            Fields
            | Extends
            | Optional
            | Aliases
            | Lints
            | RustName
            | RustType
            | RustNewtype
            | RustDerive
            | UnevaluatedProperties
            | UnevaluatedItems
            | AdditionalItems
            | DynamicRef
            | DynamicAnchor
            | RecursiveRef
            | RecursiveAnchor
            | Vocabulary => return Ok(Vec::new()),
        };
        Ok(vec![rule])
    }

    fn subschema(&mut self, entry: &Entry<'_>) -> NodeId {
        self.node(entry.value, entry.pointer.clone())
    }

    fn subschemas(&mut self, entry: &Entry<'_>) -> Compiled<Vec<NodeId>> {
        let schemas = entry.value.as_array().filter(|schemas| !schemas.is_empty());
        let schemas = schemas.ok_or_else(|| {
            entry.expected("a list of schemas", "[{type: string}, {type: integer}]")
        })?;
        let numbered = schemas.iter().enumerate();
        Ok(numbered
            .map(|(index, schema)| self.node(schema, format!("{}/{index}", entry.pointer)))
            .collect())
    }

    fn dependency(&mut self, keyword: Keyword, entry: &Entry<'_>) -> Compiled<Rule> {
        let key = entry.name.to_owned();
        let is_list = entry.value.as_array().is_some();
        if keyword == Keyword::DependentRequired || (keyword == Keyword::Dependencies && is_list) {
            let needs = entry.names()?;
            return Ok(Rule::DependentRequired { key, needs });
        }
        let node = self.subschema(entry);
        Ok(Rule::DependentSchema { key, node })
    }

    fn items(&mut self, sibling: Sibling<'_, '_>) -> Compiled<Rule> {
        let rest = sibling(Keyword::Items);
        if let Some(list) = &rest
            && list.value.as_array().is_some()
        {
            return Err(SchemaError {
                help: "for a schema per position, rename `items` to `prefixItems`".into(),
                ..list.expected("one schema", "")
            });
        }
        let prefix = match sibling(Keyword::PrefixItems) {
            Some(prefix) => self.subschemas(&prefix)?,
            None => Vec::new(),
        };
        let rest = rest.map(|rest| self.subschema(&rest));
        Ok(Rule::Items { prefix, rest })
    }

    fn members(&mut self, sibling: Sibling<'_, '_>, is_root: bool) -> Compiled<Rule> {
        let entries = |name| sibling(name).map_or(Ok(Vec::new()), |entry| entry.entries());
        let mut members = Members::default();
        for entry in entries(Keyword::Properties)? {
            let node = self.subschema(&entry);
            members.properties.insert(entry.name.to_owned(), node);
        }
        for entry in entries(Keyword::PatternProperties)? {
            let pattern = entry.pattern(entry.name, self)?;
            members.patterns.push((pattern, self.subschema(&entry)));
        }
        members.rest = sibling(Keyword::AdditionalProperties).map(|rest| self.subschema(&rest));
        // `properties: {}` means "no arguments" at the root, and "free-form" below it.
        members.lists_properties =
            !members.properties.is_empty() || (is_root && sibling(Keyword::Properties).is_some());
        Ok(Rule::Members(Arc::new(members)))
    }
}

/// `None` for a format that only annotates.
fn format_rule(name: &str) -> Option<Rule> {
    let of_text = Format::named(name).map(|format| Rule::Limit(Limit::Format(format)));
    of_text.or_else(|| IntegerFormat::named(name).map(Rule::IntegerFormat))
}
