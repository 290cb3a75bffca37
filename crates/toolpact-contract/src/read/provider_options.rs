//! Reads a tool's `provider_options`.

use std::collections::BTreeMap;

use toolpact_manifest::{Provider, wrapper_key};
use toolpact_schema::{Json, Map, shortened};

use crate::{providers::options::is_ours, report::Report, yaml::Node};

pub(super) fn read(tool: &Node, report: &mut Report) -> BTreeMap<Provider, Map> {
    let known = Vec::from_iter(Provider::ALL.iter().map(|provider| provider.as_str()));
    let mut options = BTreeMap::new();
    for entry in report.map_at(tool, "provider_options") {
        let Ok(provider) = entry.key.parse() else {
            report.unknown_key(entry, "`provider_options`", &known);
            continue;
        };
        check_keys(provider, &entry.value, report);
        let members = without_comments(&entry.value.to_json())
            .as_object()
            .cloned();
        options.insert(provider, members.unwrap_or_default());
    }
    options
}

fn without_comments(value: &Json) -> Json {
    match value {
        Json::Array(items) => Json::array(items.iter().map(without_comments)),
        Json::Object(members) => {
            let sent = members.iter().filter(|(key, _)| *key != "$comment");
            Json::object(sent.map(|(key, member)| (key, without_comments(member))))
        }
        _ => value.clone(),
    }
}

fn check_keys(provider: Provider, options: &Node, report: &mut Report) {
    for entry in report.map(&format!("the options for `{provider}`"), options) {
        if wrapper_key(provider) == Some(&entry.key) {
            check_keys(provider, &entry.value, report);
        } else if is_ours(provider, &entry.key) {
            let key = shortened(&entry.key);
            let message = format!("toolpact writes `{key}` for `{provider}` itself");
            let help = "remove it, and use the tool's own key";
            report.error("conflicting-keys", &entry.key_span, &message, help);
        }
    }
}
