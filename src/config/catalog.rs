//! The built-in servers and probes, compiled in from `servers/` and `probes/`.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

const SERVERS: &str = include_str!(concat!(env!("OUT_DIR"), "/servers.json"));
const PROBES: &str = include_str!(concat!(env!("OUT_DIR"), "/probes.json"));

pub fn servers() -> Map<String, Value> {
    serde_json::from_str(SERVERS).expect("the build script writes an object")
}

pub fn in_catalog(id: &str) -> bool {
    static ENTRIES: Lazy<BTreeMap<&str, &RawValue>> = Lazy::new(|| serde_json::from_str(SERVERS).unwrap_or_default());
    ENTRIES.contains_key(id)
}

/// A tiny project with known answers.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub files: BTreeMap<String, String>,
    pub definition: Option<KnownDefinition>,
    pub mistake: Option<Mistake>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KnownDefinition {
    pub path: String,
    pub line: u32,
    pub symbol: String,
    pub is_in: String,
}

/// An edit that gives a clean file a diagnostic.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mistake {
    pub path: String,
    pub replace: String,
    pub with: String,
}

pub fn probe(language: &str) -> Option<Probe> {
    probes().remove(language)
}

fn probes() -> BTreeMap<String, Probe> {
    serde_json::from_str(PROBES).expect("a test parses every probe")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Command, Languages, Layers};

    #[test]
    fn every_entry_is_whole() {
        let layers = Layers::default();
        let languages = Languages::new(&BTreeMap::new());
        assert!(layers.config().servers.len() >= 100);
        for (id, server) in &layers.config().servers {
            assert_eq!(crate::config::layers::check_server(id, server), Ok(()));
            assert!(matches!(server.cmd, Command::Argv(_)), "{id}");
            assert!(server.docs.as_ref().is_some_and(|link| link.starts_with("https://")), "{id}: docs");
            let install = shlex::split(server.install_command.as_deref().unwrap_or_default()).unwrap();
            assert!(!install.is_empty() && !install.iter().any(|word| word == "&&" || word == "|"), "{id}: install");
            assert!(servers()[id].get("untrusted").is_some(), "{id} does not say how it runs without trust");
            for filetype in &server.filetypes {
                assert!(languages.named(filetype).is_some(), "{id}: no file has the type {filetype}");
            }
            assert!(server.tried.is_none() || probe(&server.filetypes[0]).is_some(), "{id} is tried with no probe");
        }
    }

    #[test]
    fn every_probe_names_its_own_text() {
        for (language, probe) in probes() {
            if let Some(known) = &probe.definition {
                let line = probe.files[&known.path].lines().nth(known.line as usize - 1).unwrap();
                assert!(line.contains(&known.symbol) && probe.files.contains_key(&known.is_in), "{language}");
            }
            if let Some(mistake) = &probe.mistake {
                assert!(probe.files[&mistake.path].contains(&mistake.replace), "{language}");
            }
        }
    }
}
