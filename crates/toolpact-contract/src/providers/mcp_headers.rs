//! `x-mcp-header`, by which MCP copies an argument into an HTTP header. A client drops a tool whose
//! header is malformed, so the specification's rules are checked here.

use std::collections::HashSet;

use toolpact_schema::{Json, Keyword, Kind, NodeId, ShapeRef, child_pointer, quoted};

use crate::{diagnostic::Diagnostic, model::Document};

/// Puts the headers of `document` into `sent`, its form for MCP, and gives their faults.
pub(super) fn add(document: &Document, sent: &mut Json) -> Vec<Diagnostic> {
    let nodes = document.compiled.nodes();
    let key = Keyword::McpHeader.name();
    if nodes.iter().all(|node| node.source.get(key).is_none()) {
        return Vec::new();
    }
    let mut headers = Headers {
        document,
        placed: HashSet::new(),
        names: HashSet::new(),
        faults: Vec::new(),
    };
    headers.add_to_fields(document.compiled.root(), sent);
    for (id, node) in nodes.iter().enumerate() {
        if node.source.get(key).is_some() && !headers.placed.contains(node.pointer.as_str()) {
            let message = "takes `x-mcp-header` only on an argument, or on a field of one";
            let help = "move it out of the list or the union, or remove it";
            headers.refuse(id, message.into(), help);
        }
    }
    headers.faults
}

struct Headers<'a> {
    document: &'a Document,
    /// The pointers of the subschemas that stand where a header may.
    placed: HashSet<&'a str>,
    /// In lower case.
    names: HashSet<String>,
    faults: Vec<Diagnostic>,
}

impl Headers<'_> {
    fn add_to_fields(&mut self, shape_ref: &ShapeRef, sent: &mut Json) -> Option<()> {
        let schema = &*self.document.compiled;
        let Kind::Object(object) = &schema.shape(schema.non_null(shape_ref.shape)).kind else {
            return None;
        };
        let properties = sent.as_object_mut()?.get_mut("properties")?;
        for (name, property) in properties.as_object_mut()? {
            if let Some(field) = object.fields.get(name) {
                self.add_to_field(&field.shape_ref, property);
                self.add_to_fields(&field.shape_ref, property);
            }
        }
        Some(())
    }

    fn add_to_field(&mut self, shape_ref: &ShapeRef, sent: &mut Json) -> Option<()> {
        let nodes = self.document.compiled.nodes();
        let key = Keyword::McpHeader.name();
        let pointers = shape_ref.nodes.iter().map(|id| nodes[*id].pointer.as_str());
        self.placed.extend(pointers);
        let mut places = shape_ref.nodes.iter();
        let (id, name) = places.find_map(|id| Some((*id, nodes[*id].source.str_at(key)?)))?;

        let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
        let json_type = sent.str_at("type");
        if name.is_empty() || !name.chars().all(is_token) {
            let message = format!("cannot take {} as the name of a header", quoted(name));
            self.refuse(id, message, "use letters, digits and `-`, as in `Region`");
        } else if !self.names.insert(name.to_lowercase()) {
            let message = format!("cannot take the header {} twice in a tool", quoted(name));
            self.refuse(id, message, "give each argument a header of its own");
        } else if !matches!(json_type, Some("string" | "integer" | "boolean")) {
            let message = "takes only a string, an integer or a boolean as a header".into();
            let help = "give it one of those as its `type`, without null";
            self.refuse(id, message, help);
        }
        sent.as_object_mut()?.insert(key.into(), name.into());
        Some(())
    }

    fn refuse(&mut self, id: NodeId, message: String, help: &str) {
        let pointer = &self.document.compiled.nodes()[id].pointer;
        let pointer = child_pointer(pointer, Keyword::McpHeader.name());
        let fault = Diagnostic::error("invalid-mcp-header", message, self.document.span(&pointer));
        self.faults.push(fault.help(help));
    }
}
