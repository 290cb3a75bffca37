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
use toolpact_schema::{Json, escape_as_json, start_of};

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
    pub fn with_providers(mut self, manifest: &Manifest) -> Vec<(String, String)> {
        let mut snapshots = std::mem::take(&mut self.pages);
        for (provider, tools) in self.declarations(manifest) {
            let mut list: Vec<_> = tools.into_iter().map(|(_, tool)| tool).collect();
            for spec in &manifest.outputs {
                list.extend(self.output(spec, provider));
            }
            let text = visible_json(&list.into());
            snapshots.push((format!("{PROVIDER_PREFIX}{provider}"), text));
        }
        snapshots
    }

    /// What each provider is sent for each tool, by that tool's name.
    pub fn declarations<'a>(
        &self,
        manifest: &'a Manifest,
    ) -> BTreeMap<Provider, Vec<(&'a str, Json)>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for spec in &manifest.outputs {
            for &provider in spec.declarations.keys() {
                all.entry(provider).or_default();
            }
        }
        let search = manifest.search.as_ref().map(|search| &search.tool);
        for spec in manifest.tools.iter().chain(search) {
            for &provider in spec.declarations.keys() {
                // An MCP client searches for itself.
                let is_search = search.is_some_and(|search| search.name == spec.name);
                if provider != Provider::Mcp || !is_search {
                    let declaration = (&*spec.name, self.declaration(spec, provider));
                    all.entry(provider).or_default().push(declaration);
                }
            }
        }
        all
    }

    /// How the provider is asked for one of the contract's `outputs`, if it can be.
    fn output(&self, spec: &Spec, provider: Provider) -> Option<Json> {
        spec.declarations.get(&provider)?;
        let format = output_format(provider, &spec.name, self.declaration(spec, provider))?;
        let name = spec.name.as_str().into();
        Some(Json::object([("output", name), ("format", format)]))
    }

    fn declaration(&self, spec: &Spec, provider: Provider) -> Json {
        const CHECKED: &str = "the build has checked this declaration";
        let mut declaration = Json::parse(spec.declarations[&provider].get()).expect(CHECKED);
        if !spec.variables.is_empty()
            && let Some(examples) = self.variables.as_object()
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
    let mut files = BTreeMap::new();
    for name in names {
        files.insert(name, String::new());
    }
    let mut taken = HashSet::new();
    for (name, file) in &mut files {
        let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        let base = start_of(&safe, MAX_NAME_LENGTH);
        base.clone_into(file);
        for count in 2.. {
            if taken.insert(file.to_lowercase()) {
                break;
            }
            *file = format!("{base}~{count}");
        }
    }
    files
}
