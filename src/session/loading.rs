//! Reading the config files, the environment and the flags.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Options, Session};
use crate::client::Level;
use crate::config::{Languages, Layers, milliseconds};
use crate::fleet::{Host, Trust};
use crate::text::wording::{nearest, one_line};
use crate::{config, path, workspace};

const EXTENSIONS: [&str; 4] = ["ts", "js", "mjs", "json"];

pub struct Loaded {
    pub layers: Layers,
    /// One message for each file or value that was skipped.
    pub problems: Vec<String>,
    pub withheld: Option<PathBuf>,
}

pub async fn load(options: &Options, trust: &Trust, host: &dyn Host) -> Loaded {
    let place = &options.place;
    let mut loaded = Loaded { layers: Layers::default(), problems: Vec::new(), withheld: None };
    let own = [place.cwd.clone(), place.cwd.join(".pi")].into_iter().filter(|folder| *folder != place.agent_dir);
    for (folder, is_projects) in [(place.agent_dir.clone(), false)].into_iter().chain(own.map(|folder| (folder, true)))
    {
        for file in EXTENSIONS
            .map(|extension| folder.join(format!("pi-lspconfig.config.{extension}")))
            .into_iter()
            .filter(|file| file.exists())
        {
            let name = path::display(&file, &place.cwd);
            if is_projects && trust.decision(&place.cwd).await != Some(true) {
                loaded
                    .problems
                    .push(format!("{name} was skipped, since the project is not trusted. /lsp trust allows it."));
                loaded.withheld.get_or_insert(file);
                continue;
            }
            let limit = loaded.layers.config().defaults.initialize_timeout_ms;
            let layer = tokio::time::timeout(milliseconds(limit), evaluate(&file, host)).await;
            let pushed = layer
                .unwrap_or_else(|_| Err(format!("it did not finish within {limit} ms")))
                .and_then(|layer| loaded.layers.push(&name, layer));
            loaded.problems.extend(pushed.err().map(|why| format!("{name} was skipped: {}", one_line(&why, 600))));
        }
    }
    for (source, layer) in overrides(options) {
        loaded
            .problems
            .extend(loaded.layers.push(source, layer).err().map(|why| format!("{source} was ignored: {why}")));
    }
    let config = loaded.layers.config();
    for id in
        config.disabled_servers.iter().filter(|id| !config.servers.contains_key(*id) && !crate::config::in_catalog(id))
    {
        let meant = nearest(id, config.servers.keys().map(String::as_str)).join(", ");
        loaded.problems.push(format!("`disabledServers` names {id}, which is no server. The nearest are {meant}."));
    }
    let languages = Languages::new(&config.language_ids);
    for id in loaded
        .layers
        .configured_servers()
        .filter(|id| config.servers[*id].filetypes.iter().all(|language| languages.named(language).is_none()))
    {
        let language = &config.servers[id].filetypes[0];
        loaded.problems.push(format!(
            "{id} will never start: no file has the type \"{language}\". `languageIds` can give some that type."
        ));
    }
    loaded
}

async fn evaluate(file: &Path, host: &dyn Host) -> Result<Value, String> {
    let text = workspace::read(file, workspace::ANY_SIZE).map_err(|why| format!("it {why}"))?;
    if !text.is_utf8() {
        return Err("it is not UTF-8 text".to_owned());
    }
    if file.extension().is_some_and(|extension| extension == "json") {
        config::jsonc(text.as_str()).map_err(|error| format!("it is not valid JSON: {error}"))
    } else {
        host.evaluate(file).await
    }
}

fn overrides(options: &Options) -> Vec<(&'static str, Value)> {
    let variable = |name| options.place.environment.get(name).map(str::trim);
    let is_off =
        variable("PI_LSP").is_some_and(|value| ["off", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off)));
    let number = |text: &str| text.parse::<u32>().map_or_else(|_| json!(text), |number| json!(number));
    let layers = [
        ("PI_LSP", is_off.then(|| json!({ "enabled": false }))),
        ("PI_LSP_MODE", variable("PI_LSP_MODE").map(|mode| json!({ "feedback": { "atEnd": mode } }))),
        ("PI_LSP_MAX", variable("PI_LSP_MAX").map(|max| json!({ "feedback": { "max": number(max) } }))),
        ("--lsp-disable", options.disabled.then(|| json!({ "enabled": false }))),
    ];
    layers.into_iter().filter_map(|(source, layer)| Some((source, layer?))).collect()
}

impl Session {
    pub(super) fn log_file(&self) -> Option<PathBuf> {
        self.options.log_level.as_ref().map(|_| self.options.place.agent_dir.join("pi-lspconfig.log"))
    }

    pub(super) fn open_log(&self) -> Result<(), String> {
        let Some((name, file)) = self.options.log_level.as_ref().zip(self.log_file()) else { return Ok(()) };
        let level: Level =
            serde_json::from_value(json!(name)).map_err(|error| format!("--lsp-log was ignored: {error}"))?;
        let mut opening = std::fs::File::options();
        // At the trace level it holds source code.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut opening, 0o600);
        let is_full = std::fs::metadata(&file).is_ok_and(|metadata| metadata.len() >= crate::client::Log::MAX_FILE);
        let opened = std::fs::create_dir_all(path::folder(&file))
            .and_then(|()| opening.create(true).write(true).append(!is_full).truncate(is_full).open(&file));
        self.registry
            .fleet
            .surroundings
            .log
            .also_to(level, opened.map_err(|error| format!("{} cannot be written: {error}", file.display()))?);
        Ok(())
    }
}
