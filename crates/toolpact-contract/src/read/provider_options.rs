//! Reads a tool's `provider_options`.

use std::collections::BTreeMap;

use toolpact_manifest::{Provider, wrapper_key};
use toolpact_schema::{Map, shortened};

use crate::{diagnostic::Diagnostic, providers::options::is_ours, report::Report, yaml::Node};

pub(super) fn read(tool: &Node, report: &mut Report) -> BTreeMap<Provider, Map> {
    let known: Vec<_> = Provider::ALL
        .iter()
        .map(|provider| provider.as_str())
        .collect();
    let entries = tool
        .get("provider_options")
        .map(|node| report.map("`provider_options`", node));
    let mut options = BTreeMap::new();
    for entry in entries.unwrap_or_default() {
        match entry.key.parse() {
            Ok(provider) => {
                check_keys(provider, &entry.value, report);
                options.insert(
                    provider,
                    entry
                        .value
                        .to_json()
                        .as_object()
                        .cloned()
                        .unwrap_or_default(),
                );
            }
            Err(_) => drop(report.unknown_key(entry, "`provider_options`", &known)),
        }
    }
    options
}

fn check_keys(provider: Provider, options: &Node, report: &mut Report) {
    for entry in report.map(&format!("the options for `{provider}`"), options) {
        if wrapper_key(provider) == Some(&entry.key) {
            check_keys(provider, &entry.value, report);
        } else if is_ours(provider, &entry.key) {
            let message = format!(
                "toolpact writes `{}` for `{provider}` itself",
                shortened(&entry.key)
            );
            let fault = Diagnostic::error("conflicting-keys", message, entry.key_span.clone());
            report.add(fault.help("remove it, and use the tool's own key"));
        }
    }
}
