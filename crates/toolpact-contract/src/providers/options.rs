//! A tool's `provider_options`: keys of its declaration that toolpact does not write itself.

use toolpact_manifest::{DeclarationParts, Provider, deferred, envelope, wrapper_key};
use toolpact_schema::{Json, Map};

/// Whether toolpact may write `key`, at the top of a declaration or inside its wrapper.
pub(crate) fn is_ours(provider: Provider, key: &str) -> bool {
    let object = Json::object([("type", "object".into())]);
    let every_part = DeclarationParts {
        title: Some(""),
        strict: true,
        output_schema: Some(object.clone()),
        annotations: Some(object.clone()),
        examples: vec![object],
        ..DeclarationParts::default()
    };
    let fullest = deferred(provider, envelope(provider, every_part));
    let wrapper = wrapper_key(provider).and_then(|key| fullest.get(key));
    fullest.get(key).or_else(|| wrapper?.get(key)).is_some()
}

/// The only key that both can have is the wrapper, whose members are merged too.
pub(super) fn merged(mut declaration: Json, options: &Map) -> Json {
    if let Some(members) = declaration.as_object_mut() {
        for (key, value) in options {
            let own = members.get(key).cloned().zip(value.as_object());
            let value = own.map_or_else(|| value.clone(), |(own, inner)| merged(own, inner));
            members.insert(key.clone(), value);
        }
    }
    declaration
}
