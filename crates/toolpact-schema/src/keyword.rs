//! The table of the keys that a schema may have.

use crate::types::Types;

/// The key under which a schema carries the contract's named types. No author writes it.
pub const TYPES_KEY: &str = "$types";

/// The names that `type` takes.
pub const JSON_TYPES: &[&str] = &[
    "string", "integer", "number", "boolean", "array", "object", "null",
];

/// What a keyword is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Values are checked against it, or references are resolved by it.
    Enforced,
    /// It passes through, and has no bearing on which values fit.
    Annotation,
    /// It is toolpact's own, and not JSON Schema.
    Shorthand,
    /// It is JSON Schema that a contract may not use.
    Unsupported,
}

/// What a keyword's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Holds {
    Schema,
    SchemaList,
    /// Names to schemas. Under `dependencies`, a member may be a list of names.
    SchemaMap,
    Number,
    Text,
    Flag,
    List,
    /// Any other JSON, which is never read as a schema.
    Data,
}

macro_rules! keywords {
    ($($role:ident, $holds:ident, $types:ident: $($variant:ident = $name:literal),+;)+) => {
        /// A key of a schema.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Keyword {
            $($($variant,)+)+
            /// Any other key that starts with `x-`.
            Extension,
        }

        impl Keyword {
            /// Every keyword but [`Extension`](Self::Extension).
            pub const ALL: &[Self] = &[$($(Self::$variant,)+)+];

            /// Looks a key up.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant),)+)+
                    _ => name.starts_with("x-").then_some(Self::Extension),
                }
            }

            fn row(self) -> (&'static str, Role, Holds, Types) {
                match self {
                    $($(Self::$variant => ($name, Role::$role, Holds::$holds, Types::$types),)+)+
                    Self::Extension => ("x-*", Role::Annotation, Holds::Data, Types::ALL),
                }
            }
        }
    };
}

// Each row gives a role, the kind of value, the types that are constrained, and the keywords.
keywords! {
    Enforced, Data, ALL: Type = "type", Enum = "enum", Const = "const", Default = "default";
    Enforced, Data, OBJECT: Required = "required", DependentRequired = "dependentRequired";
    Enforced, Data, ALL: Ref = "$ref", Anchor = "$anchor";
    Enforced, Number, NUMBER: Minimum = "minimum", Maximum = "maximum",
        ExclusiveMinimum = "exclusiveMinimum", ExclusiveMaximum = "exclusiveMaximum",
        MultipleOf = "multipleOf";
    Enforced, Number, STRING: MinLength = "minLength", MaxLength = "maxLength";
    Enforced, Number, ARRAY: MinItems = "minItems", MaxItems = "maxItems";
    Enforced, Data, ARRAY: UniqueItems = "uniqueItems";
    Enforced, Number, ARRAY: MinContains = "minContains", MaxContains = "maxContains";
    Enforced, Number, OBJECT: MinProperties = "minProperties", MaxProperties = "maxProperties";
    Enforced, Text, STRING: Pattern = "pattern", Format = "format", EnumFrom = "enum_from";
    Enforced, Flag, ALL: Nullable = "nullable";
    Enforced, Schema, ARRAY: Items = "items", Contains = "contains";
    Enforced, Schema, OBJECT: AdditionalProperties = "additionalProperties",
        PropertyNames = "propertyNames";
    Enforced, Schema, ALL: Not = "not", If = "if", Then = "then", Else = "else";
    Enforced, SchemaList, ARRAY: PrefixItems = "prefixItems";
    Enforced, SchemaList, ALL: AnyOf = "anyOf", OneOf = "oneOf", AllOf = "allOf";
    Enforced, SchemaMap, OBJECT: Properties = "properties", PatternProperties = "patternProperties",
        DependentSchemas = "dependentSchemas", Dependencies = "dependencies";
    Enforced, SchemaMap, ALL: Defs = "$defs", Definitions = "definitions";
    Annotation, Text, ALL: Description = "description", Title = "title", Schema = "$schema",
        Id = "$id", Comment = "$comment", ContentEncoding = "contentEncoding",
        ContentMediaType = "contentMediaType", MarkdownDescription = "markdownDescription",
        McpHeader = "x-mcp-header";
    Annotation, Flag, ALL: Deprecated = "deprecated", ReadOnly = "readOnly",
        WriteOnly = "writeOnly";
    Annotation, List, ALL: Examples = "examples", EnumNames = "enumNames",
        EnumDescriptions = "enumDescriptions", PropertyOrdering = "propertyOrdering";
    Annotation, Data, ALL: Example = "example", Discriminator = "discriminator",
        ContentSchema = "contentSchema", ExternalDocs = "externalDocs", Xml = "xml";
    Shorthand, SchemaMap, ALL: Fields = "fields";
    Shorthand, Flag, ALL: Optional = "optional", Clearable = "clearable", Secret = "secret", RustNewtype = "x-rust-newtype";
    Shorthand, Text, ALL: RustName = "x-rust-name", RustType = "x-rust-type";
    Shorthand, List, ALL: RustDerive = "x-rust-derive", Aliases = "aliases";
    Shorthand, Data, ALL: Lints = "lints", Extends = "extends";
    Unsupported, Data, ALL: UnevaluatedProperties = "unevaluatedProperties",
        UnevaluatedItems = "unevaluatedItems", AdditionalItems = "additionalItems",
        DynamicRef = "$dynamicRef", DynamicAnchor = "$dynamicAnchor",
        RecursiveRef = "$recursiveRef", RecursiveAnchor = "$recursiveAnchor",
        Vocabulary = "$vocabulary";
}

impl Keyword {
    /// Whether the schema that a model is shown lacks it.
    pub fn is_hidden(self) -> bool {
        self.is_for_rust()
            || self.is_private()
            || matches!(
                self,
                Self::Aliases | Self::Lints | Self::McpHeader | Self::Secret | Self::Extends
            )
    }

    /// Whether it is a note of the team's own, which toolpact only carries along.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Comment | Self::Extension)
    }

    /// Whether it only shapes generated code.
    pub fn is_for_rust(self) -> bool {
        matches!(
            self,
            Self::RustName | Self::RustType | Self::RustNewtype | Self::RustDerive
        )
    }

    /// The key as it is written.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    /// What it is for.
    pub fn role(self) -> Role {
        self.row().1
    }

    /// What its value is.
    pub fn holds(self) -> Holds {
        self.row().2
    }

    /// The types that it constrains. A value of any other type passes.
    pub fn applies_to(self) -> Types {
        self.row().3
    }

    /// The keywords for the least and the most of a JSON type, such as `string`.
    pub fn bounds_of(json_type: &str) -> Option<[Self; 2]> {
        match json_type {
            "integer" | "number" => Some([Self::Minimum, Self::Maximum]),
            "string" => Some([Self::MinLength, Self::MaxLength]),
            "array" => Some([Self::MinItems, Self::MaxItems]),
            "object" => Some([Self::MinProperties, Self::MaxProperties]),
            _ => None,
        }
    }
}
