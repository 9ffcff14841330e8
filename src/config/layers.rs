//! Stacks config files on the catalog, refuses a bad one whole, and remembers where each value came from.

use serde_json::{Value, json};

use super::{Command, Config, Marker, Ready, Server, catalog, globs, merge};
use crate::text::wording::nearest;

#[derive(Clone)]
pub struct Layers {
    /// Each accepted layer with the name of its source, earliest first.
    layers: Vec<(String, Value)>,
    config: Config,
}

/// One value of the merged configuration.
#[derive(Debug, PartialEq)]
pub struct Setting {
    pub keys: Vec<String>,
    pub value: Value,
    pub source: String,
}

impl Default for Layers {
    fn default() -> Self {
        Self { layers: Vec::new(), config: parse(&base()).expect("a test parses the catalog") }
    }
}

fn base() -> Value {
    json!({ "servers": catalog::servers() })
}

impl Layers {
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Adds a layer on top. A bad one changes nothing, and the error names the key and the likely fix.
    pub fn push(&mut self, source: &str, mut layer: Value) -> Result<(), String> {
        if !layer.is_object() {
            return Err("it must export an object, as in `export default { servers: {} }`".to_owned());
        }
        let below = self.merged();
        // `ready` is one choice, though it is spelled as an object.
        for (id, server) in layer.get_mut("servers").and_then(Value::as_object_mut).into_iter().flatten() {
            let earlier = below["servers"][id]["strategies"]["ready"].as_object().into_iter().flatten();
            if let Some(Value::Object(ready)) = server.pointer_mut("/strategies/ready") {
                ready.extend(
                    earlier
                        .filter(|(key, _)| !ready.contains_key(*key))
                        .map(|(key, _)| (key.clone(), Value::Null))
                        .collect::<Vec<_>>(),
                );
            }
        }
        let config = parse(&merge(&below, &layer))?;
        check(&config)?;
        self.config = config;
        self.layers.push((source.to_owned(), layer));
        Ok(())
    }

    fn merged(&self) -> Value {
        self.layers.iter().fold(base(), |merged, (_, layer)| merge(&merged, layer))
    }

    /// Whether a config file, and not the catalog, says which program a server is.
    pub fn chose_command(&self, id: &str) -> bool {
        self.source_of(&["servers", id, "cmd"]).is_some()
    }

    fn source_of(&self, keys: &[impl AsRef<str>]) -> Option<&str> {
        let speaks = |layer: &Value| keys.iter().try_fold(layer, |value, key| value.get(key.as_ref())).is_some();
        self.layers.iter().rev().find(|(_, layer)| speaks(layer)).map(|(source, _)| source.as_str())
    }

    /// Ids of the servers that some config file speaks of.
    pub fn configured_servers(&self) -> impl Iterator<Item = &str> {
        self.config.servers.keys().map(String::as_str).filter(|id| self.source_of(&["servers", id]).is_some())
    }

    /// The values that the catalog or a config file gives a server.
    pub fn server_settings(&self, id: &str) -> Vec<Setting> {
        self.leaves(&self.merged()["servers"][id], vec!["servers".to_owned(), id.to_owned()], "catalog")
    }

    /// Every option but the servers.
    pub fn options(&self) -> Vec<Setting> {
        self.leaves(&json!(Config { servers: Default::default(), ..self.config.clone() }), Vec::new(), "default")
            .into_iter()
            .filter(|setting| setting.keys[0] != "servers")
            .collect()
    }

    fn leaves(&self, value: &Value, keys: Vec<String>, otherwise: &str) -> Vec<Setting> {
        match value.as_object().filter(|object| !object.is_empty() && !object.contains_key("$function")) {
            Some(object) => {
                let below = |key: &String| keys.iter().chain([key]).cloned().collect();
                object.iter().flat_map(|(key, value)| self.leaves(value, below(key), otherwise)).collect()
            }
            None => {
                let source = self.source_of(&keys).unwrap_or(otherwise).to_owned();
                vec![Setting { keys, value: value.clone(), source }]
            }
        }
    }
}

fn parse(merged: &Value) -> Result<Config, String> {
    serde_path_to_error::deserialize(merged).map_err(|error| {
        let (key, problem) = (error.path().to_string(), error.inner().to_string());
        // serde quotes the unknown name first, and then each name that it knows.
        let mut quoted = problem.split('`').skip(1).step_by(2);
        match quoted.next() {
            Some(typed) if problem.starts_with("unknown field") => match nearest(typed, quoted).first() {
                Some(meant) => format!("`{key}` is not a known key. Did you mean `{meant}`?"),
                None => format!("`{key}` is not a known key"),
            },
            _ => format!("`{key}`: {}", problem.replace("u32", "a whole number, 0 or more")),
        }
    })
}

fn check(config: &Config) -> Result<(), String> {
    globs(&config.exclude).map_err(|error| format!("`exclude`: {error}"))?;
    globs(&config.language_ids.keys().collect::<Vec<_>>()).map_err(|error| format!("`languageIds`: {error}"))?;
    let (defaults, feedback) = (config.defaults, config.feedback);
    let counts = [
        ("defaults.maxResults", defaults.max_results),
        ("defaults.maxServers", defaults.max_servers),
        ("feedback.max", feedback.max),
        ("feedback.maxPerFile", feedback.max_per_file),
    ];
    if let Some((key, _)) = counts.iter().find(|(_, count)| *count == 0) {
        return Err(format!("`{key}` must be 1 or more"));
    }
    config.servers.iter().try_for_each(|(id, server)| check_server(id, server))
}

pub(super) fn check_server(id: &str, server: &Server) -> Result<(), String> {
    let has_command = !matches!(&server.cmd, Command::Argv(argv) if argv.first().is_none_or(String::is_empty));
    if !has_command || server.filetypes.is_empty() {
        let key = if has_command { "filetypes" } else { "cmd" };
        let known = catalog::servers();
        let meant = nearest(id, known.keys().map(String::as_str)).join(", ");
        return Err(format!(
            "`servers.{id}.{key}` is missing or empty: a server needs `cmd` and `filetypes`. The nearest built-in ids are {meant}"
        ));
    }
    let ready = match &server.strategies.ready {
        Ready::Log(pattern) | Ready::ProgressEnd(pattern) | Ready::Notification(pattern) => Some(pattern),
        _ => None,
    };
    let contents = server.markers().filter_map(|marker| match marker {
        Marker::Containing { containing, .. } => Some(containing),
        Marker::Name(_) => None,
    });
    for pattern in ready.into_iter().chain(contents) {
        regex_lite::Regex::new(pattern).map_err(|error| format!("`servers.{id}`: {error}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_refused(layer: Value, expected: &[&str]) {
        let mut layers = Layers::default();
        let error = layers.push("file", layer).unwrap_err();
        assert!(expected.iter().all(|part| error.contains(part)), "{error}");
        assert_eq!(layers.config(), Layers::default().config());
    }

    #[test]
    fn a_bad_layer_names_its_key_and_changes_nothing() {
        check_refused(
            json!({ "servers": { "gopls": { "filetype": [] } } }),
            &["servers.gopls.filetype", "`filetypes`"],
        );
        check_refused(json!({ "readOnly": true, "feedback": { "waitMs": -1 } }), &["feedback.waitMs", "whole number"]);
        check_refused(json!({ "feedback": { "atEnd": "auto" } }), &["feedback.atEnd", "autofix"]);
        check_refused(json!({ "servers": { "gopls": { "cmd": "gopls" } } }), &["servers.gopls.cmd", "list of strings"]);
        check_refused(json!({ "servers": { "pyrigt": { "settings": {} } } }), &["servers.pyrigt.cmd", "pyright"]);
        check_refused(json!({ "exclude": ["[a"] }), &["exclude"]);
        check_refused(json!({ "defaults": { "maxServers": 0 } }), &["defaults.maxServers"]);
        check_refused(json!([]), &["object"]);
    }

    #[test]
    fn a_ready_strategy_replaces_the_one_before() {
        let mut layers = Layers::default();
        layers
            .push("file", json!({ "servers": { "pyright": { "strategies": { "ready": { "progressEnd": "x" } } } } }))
            .unwrap();
        assert_eq!(layers.config().servers["pyright"].strategies.ready, Ready::ProgressEnd("x".into()));
    }

    #[test]
    fn each_value_knows_its_source() {
        let mut layers = Layers::default();
        layers.push("global", json!({ "feedback": { "max": 3, "waitMs": 9 }, "servers": { "ty": null } })).unwrap();
        layers.push("project", json!({ "feedback": { "max": 4 }, "servers": { "gopls": { "cmd": ["g"] } } })).unwrap();
        let source = |settings: Vec<Setting>, key: &str| {
            settings.into_iter().find(|setting| setting.keys.last().unwrap() == key).unwrap().source
        };
        assert_eq!(source(layers.options(), "max"), "project");
        assert_eq!(source(layers.options(), "waitMs"), "global");
        assert_eq!(source(layers.options(), "scope"), "default");
        assert_eq!(source(layers.server_settings("gopls"), "filetypes"), "catalog");
        assert!(layers.chose_command("gopls") && !layers.chose_command("pyright"));
        assert!(!layers.config().servers.contains_key("ty"));
    }
}
