//! A contract's snapshots: their names, their files and the exact JSON in them. The snapshot test and
//! the command share all of this, so they agree.

mod file;
mod folder;
mod old_layout;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

pub use self::{
    file::SnapshotFile,
    folder::{ATTRIBUTES, REMOVED, SnapshotFolder, folder_name},
    old_layout::OldLayout,
};
use toolpact_schema::{Json, escape_as_json};

use crate::{
    Manifest, Provider, Spec, bound_declaration, deferred, hides_deferred_by_default, output_format,
};

/// The name of the contract's own page.
pub const CONTRACT_PAGE: &str = "contract";
/// What the name of a tool's page starts with.
pub const TOOL_PREFIX: &str = "tool.";
/// What the name of a named type's page starts with.
pub const TYPE_PREFIX: &str = "type.";
/// What the name of a provider's JSON starts with.
pub const PROVIDER_PREFIX: &str = "provider.";

/// Leaves room in a file name for its prefix and insta's endings.
const MAX_NAME_LENGTH: usize = 100;

/// The plain pages of a contract. The providers' JSON is made from its manifest when it is needed, so
/// that no build pays for it, and so that it is the JSON which the program sends.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pages {
    /// Each page's name and text.
    pub pages: Vec<(String, String)>,
    /// An object with the example of each variable.
    pub variables: Json,
}

impl Pages {
    /// The name and the text of every snapshot.
    pub fn with_providers(self, manifest: &Manifest) -> Vec<(String, String)> {
        let declarations = self
            .declarations(manifest)
            .into_iter()
            .map(|(provider, tools)| {
                let tools = tools.into_iter().map(|(_, declaration)| declaration);
                let list = Json::array(tools.chain(self.output_formats(manifest, provider)));
                (format!("{PROVIDER_PREFIX}{provider}"), visible_json(&list))
            });
        let declarations: Vec<_> = declarations.collect();
        [self.pages, declarations].concat()
    }

    /// What each provider is sent for each tool, by that tool's name.
    pub fn declarations<'a>(
        &self,
        manifest: &'a Manifest,
    ) -> BTreeMap<Provider, Vec<(&'a str, Json)>> {
        let of_outputs = manifest
            .outputs
            .iter()
            .flat_map(|spec| spec.declarations.keys());
        let mut all: BTreeMap<_, _> = of_outputs.map(|provider| (*provider, Vec::new())).collect();
        let search = manifest.search.as_ref().map(|search| &search.tool);
        for spec in manifest.tools.iter().chain(search) {
            for &provider in spec.declarations.keys() {
                // An MCP client searches for itself.
                if provider != Provider::Mcp || search.is_none_or(|search| search.name != spec.name)
                {
                    all.entry(provider)
                        .or_default()
                        .push((&*spec.name, self.declaration(spec, provider)));
                }
            }
        }
        all
    }

    fn output_formats(&self, manifest: &Manifest, provider: Provider) -> Vec<Json> {
        let outputs = manifest
            .outputs
            .iter()
            .filter(|spec| spec.declarations.contains_key(&provider));
        outputs
            .filter_map(|spec| {
                let format = output_format(provider, &spec.name, self.declaration(spec, provider))?;
                Some(Json::object([
                    ("output", spec.name.as_str().into()),
                    ("format", format),
                ]))
            })
            .collect()
    }

    fn declaration(&self, spec: &Spec, provider: Provider) -> Json {
        const CHECKED: &str = "the build has checked this declaration";
        let mut declaration = Json::parse(spec.declarations[&provider].get()).expect(CHECKED);
        if let Some(examples) = self
            .variables
            .as_object()
            .filter(|_| !spec.variables.is_empty())
        {
            declaration =
                bound_declaration(provider, declaration, spec.strict, examples).expect(CHECKED);
        }
        if spec.is_deferred && hides_deferred_by_default(provider) {
            declaration = deferred(provider, declaration);
        }
        declaration
    }
}

/// Indented JSON, with escapes for the characters that would act on a terminal or an editor.
pub fn visible_json(json: &Json) -> String {
    let text = format!("{json:#}");
    // serde_json has escaped the other control characters of ASCII.
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    Vec::from_iter(text.split('\n').map(escape_as_json)).join("\n")
}

/// For each of `names`, one that is safe and unique on every file system, those that ignore letter case
/// too. The order of `names` has no bearing on it.
pub fn file_names<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'a str, String> {
    let mut files: BTreeMap<_, _> = names
        .into_iter()
        .map(|name| (name, String::new()))
        .collect();
    let mut taken = HashSet::new();
    for (name, file) in &mut files {
        let safe = |c: char| {
            if c.is_ascii_alphanumeric() || c == '_' {
                c
            } else {
                '-'
            }
        };
        let base: String = name.chars().map(safe).take(MAX_NAME_LENGTH).collect();
        file.clone_from(&base);
        for count in 2.. {
            if taken.insert(file.to_lowercase()) {
                break;
            }
            *file = format!("{base}~{count}");
        }
    }
    files
}
