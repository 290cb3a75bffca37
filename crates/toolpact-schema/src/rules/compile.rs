//! Turns a schema document into nodes, and resolves its references.

use std::{collections::HashMap, sync::Arc};

use super::{Node, NodeId, Pattern, Rule, SchemaError, depth};
use crate::{
    json::{Json, child_pointer},
    text::{nearest, quoted},
    types::Types,
};

/// Every subschema holds its pointer, so one huge key would be copied for all that lie below it.
const MAX_POINTER_BYTES: usize = 8 * 1024;

/// The most states of all a schema's patterns together.
const MAX_PATTERN_STATES: usize = 1_000_000;

/// Finding a suggestion is slow, so only this many errors get one.
const MAX_SUGGESTIONS: usize = 50;

/// Gives a node for each subschema, with the root first. Keys that are not enforced are ignored.
pub(crate) fn compile(root: &Json) -> Result<Vec<Node>, Vec<SchemaError>> {
    let mut compiler = Compiler {
        root,
        nodes: Vec::new(),
        by_pointer: HashMap::new(),
        anchors: HashMap::new(),
        references: Vec::new(),
        patterns: HashMap::new(),
        pattern_states: 0,
        errors: Vec::new(),
    };
    compiler.node(root, String::new());
    // Resolving can compile more of the document, and so find more references.
    while let Some(reference) = compiler.references.pop() {
        compiler.link(&reference);
    }
    compiler.errors.extend(depth::check(&compiler.nodes));
    if compiler.errors.is_empty() {
        Ok(compiler.nodes)
    } else {
        Err(compiler.errors)
    }
}

/// The state of compiling one schema document.
pub(super) struct Compiler<'a> {
    root: &'a Json,
    pub(super) nodes: Vec<Node>,
    by_pointer: HashMap<String, NodeId>,
    pub(super) anchors: HashMap<String, NodeId>,
    pub(super) references: Vec<Reference>,
    patterns: HashMap<String, Arc<Pattern>>,
    pattern_states: usize,
    pub(super) errors: Vec<SchemaError>,
}

/// A `$ref` that is not resolved yet: the node that has it, the index of its rule there, and its
/// text.
pub(super) struct Reference {
    pub(super) node: NodeId,
    pub(super) rule: usize,
    pub(super) target: String,
}

impl Compiler<'_> {
    pub(super) fn node(&mut self, source: &Json, pointer: String) -> NodeId {
        if let Some(id) = self.by_pointer.get(&pointer) {
            return *id;
        }
        let id = self.push(source, &pointer, Vec::new());
        self.by_pointer.insert(pointer.clone(), id);
        match source {
            _ if pointer.len() > MAX_POINTER_BYTES => self.errors.push(SchemaError::new(
                &pointer,
                "the names that lead to this schema pass the limit of 8 KiB",
                "use shorter names",
            )),
            Json::Bool(true) => {}
            Json::Bool(false) => self.nodes[id].rules.push(Rule::Types(Types::NONE)),
            Json::Object(keywords) => {
                let mut owner = id;
                if source.is_set("nullable") || source.is_set("clearable") {
                    owner = self.push(source, &pointer, Vec::new());
                    let null = self.push(&Json::Null, &pointer, vec![Rule::Types(Types::NULL)]);
                    let branches = vec![owner, null];
                    self.nodes[id].rules.push(Rule::Union {
                        branches,
                        exclusive: false,
                    });
                }
                self.keywords(owner, keywords, &pointer);
            }
            _ => self.errors.push(SchemaError::new(
                &pointer,
                "a schema must be a map of keywords",
                "write it like `{type: string}`",
            )),
        }
        id
    }

    /// Equal patterns share one automaton.
    pub(super) fn pattern(&mut self, source: &str) -> Result<Arc<Pattern>, String> {
        if let Some(pattern) = self.patterns.get(source) {
            return Ok(pattern.clone());
        }
        if self.pattern_states > MAX_PATTERN_STATES {
            return Err("together, the patterns expand past the limit of 1,000,000 states".into());
        }
        let pattern = Arc::new(Pattern::new(source)?);
        self.pattern_states += pattern.size();
        self.patterns.insert(source.to_owned(), pattern.clone());
        Ok(pattern)
    }

    fn push(&mut self, source: &Json, pointer: &str, rules: Vec<Rule>) -> NodeId {
        self.nodes.push(Node {
            pointer: pointer.to_owned(),
            source: source.clone(),
            rules,
            is_referenced: false,
        });
        self.nodes.len() - 1
    }

    /// Fills in the rule of a `$ref`, or reports that it points nowhere.
    fn link(&mut self, reference: &Reference) {
        let from = self.nodes[reference.node].pointer.clone();
        match self.resolve(&reference.target, &from) {
            Ok(target) => {
                self.nodes[target].is_referenced = true;
                self.nodes[reference.node].rules[reference.rule] = Rule::All(vec![target]);
            }
            Err(error) => self.errors.push(error),
        }
    }

    fn resolve(&mut self, target: &str, from: &str) -> Result<NodeId, SchemaError> {
        let error = |message: &str, help: &str| {
            SchemaError::new(&child_pointer(from, "$ref"), message, help)
        };
        let (address, fragment) = target.split_once('#').unwrap_or((target, ""));
        let own_address = self.root.str_at("$id");
        if !address.is_empty() && Some(address) != own_address.map(|id| id.trim_end_matches('#')) {
            return Err(error(
                &format!("the reference {} leaves this schema", quoted(target)),
                "copy what it points to into `$defs`, and write `$ref: \"#/$defs/Name\"`",
            ));
        }
        if self.is_under_nested_id(from) {
            return Err(error(
                "a reference below a nested `$id` is not supported",
                "remove that `$id`, and write the reference from the root of the schema",
            ));
        }
        let fragment = percent_decoded(fragment);
        let known = self.by_pointer.get(&fragment);
        if let Some(id) = known.or(self.anchors.get(&fragment)) {
            return Ok(*id);
        }
        if let Some(source) = self.root.pointer(&fragment) {
            return Ok(self.node(source, fragment));
        }
        let (parent, name) = fragment.rsplit_once('/').unwrap_or_default();
        let siblings = self.root.pointer(parent).and_then(Json::as_object);
        let siblings = siblings.filter(|_| self.errors.len() < MAX_SUGGESTIONS);
        let meant =
            siblings.and_then(|all| nearest(name, all.keys().take(1000).map(String::as_str)));
        let help = match meant {
            Some(name) => format!("did you mean \"#{}\"?", child_pointer(parent, name)),
            None => "define it under `$defs`, or correct the reference".into(),
        };
        let message = format!("the reference {} points to nothing", quoted(target));
        Err(error(&message, &help))
    }

    /// Whether a schema above `pointer`, other than the root, has an `$id`, which would change what
    /// `#` means.
    pub(super) fn is_under_nested_id(&self, pointer: &str) -> bool {
        let ends = pointer.match_indices('/').map(|(end, _)| end);
        ends.chain([pointer.len()])
            .filter(|end| *end > 0)
            .filter_map(|end| self.by_pointer.get(&pointer[..end]))
            .filter_map(|id| self.nodes[*id].source.str_at("$id"))
            .any(|id| !id.starts_with('#'))
    }
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let digits = part.get(..2).unwrap_or_default();
        let (byte, rest) = match u8::from_str_radix(digits, 16) {
            Ok(byte) => (byte, &part[2..]),
            Err(_) => (b'%', part),
        };
        bytes.push(byte);
        bytes.extend_from_slice(rest.as_bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
