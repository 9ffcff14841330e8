//! Tries a server on a tiny project, through the same code as a tool call, to see whether its entry still holds.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Options, Registry, Session};
use crate::config::{self, Probe, Server};
use crate::failure::Status;
use crate::fleet::{PiTrust, Place, Purpose, Trust};
use crate::path;
use crate::render::Rendered;
use crate::text::wording::one_line;
use crate::workspace::{self, binaries};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Ok,
    /// The server does not behave as its entry assumes.
    Drift,
    CouldNotAsk,
}

pub struct Check {
    pub name: &'static str,
    pub verdict: Verdict,
    pub detail: String,
}

impl Check {
    fn could_not_ask(name: &'static str, why: impl std::fmt::Display) -> Self {
        Self { name, verdict: Verdict::CouldNotAsk, detail: why.to_string() }
    }

    fn of(name: &'static str, result: &Rendered, holds: bool, expected: &str) -> Self {
        match result.details.status {
            Status::Success if holds => {
                Self { name, verdict: Verdict::Ok, detail: format!("{:.0} ms", result.details.duration_ms) }
            }
            Status::Unsupported | Status::BinaryMissing | Status::Untrusted | Status::Disabled => {
                Self::could_not_ask(name, one_line(&result.text, 200))
            }
            _ => Self {
                name,
                verdict: Verdict::Drift,
                detail: format!("expected {expected}; got: {}", one_line(&result.text, 300)),
            },
        }
    }
}

impl Session {
    pub(super) async fn examine(&self, id: &str, server: &Server) -> Vec<Check> {
        if let Err(failure) = self.project().is_installed(id, server).await {
            return vec![Check::could_not_ask("installed", failure)];
        }
        let Some(probe) = config::probe(&server.filetypes[0]) else {
            return vec![Check::could_not_ask(
                "probe",
                format!("there is no sample project for {}", server.filetypes[0]),
            )];
        };
        let scratch = match lay_out(&probe) {
            Ok(scratch) => scratch,
            Err(error) => {
                return vec![Check::could_not_ask(
                    "probe",
                    format!("the sample project could not be written: {error}"),
                )];
            }
        };
        let session = self.session_for(id, &workspace::real(scratch.path())).await;
        let checks = session.run_probe(&probe).await;
        session.shutdown("quit").await;
        checks
    }

    /// A session in the sample project, which is ours and so trusted, with this one server and a fleet of its own.
    async fn session_for(&self, id: &str, scratch: &Path) -> Session {
        let (own, mut layers) = (self.project(), (*self.layers()).clone());
        let others: Vec<_> = own.config.servers.keys().filter(|other| *other != id).collect();
        let plain = json!({ "autoInstall": false, "diagnosticsOnly": false, "rootDir": null });
        let only_this = json!({ "enabled": true, "disabledServers": others, "servers": { id: plain } });
        layers.push("doctor", only_this).expect("it is valid over any valid config");

        let (place, trusted) = (&own.place, self.trust.decision(&own.place.cwd).await == Some(true));
        let mut folders = if trusted {
            binaries::project_folders(binaries::checkout(&place.cwd, &place.cwd, &place.home))
        } else {
            Vec::new()
        };
        folders.extend(place.search_path(&place.cwd, trusted));
        let environment = place.environment.clone().with_path(&folders);
        let place =
            Place { cwd: scratch.join("probe"), agent_dir: scratch.join("agent"), environment, ..place.clone() };
        let approved = PiTrust { decided: Some(true), ..PiTrust::default() };
        let (registry, trust) =
            (Arc::new(Registry::default()), Arc::new(Trust::new(&place, approved, self.host.clone())));
        let options =
            Options { place, trust: approved, conversation_id: String::new(), disabled: false, log_level: None };
        Session::new(registry, options, self.host.clone(), trust, layers, None)
    }

    async fn run_probe(&self, probe: &Probe) -> Vec<Check> {
        let (project, mut checks) = (self.project(), Vec::new());
        let ask = async |tool: &str, parameters: Value| self.call("doctor", tool, parameters).await;
        let first =
            probe.definition.as_ref().map(|known| &known.path).or(probe.mistake.as_ref().map(|mistake| &mistake.path));
        let launch = project.route(&project.resolve(first.map_or("", String::as_str)), Purpose::Answering).await;
        if launch.is_ok_and(|launch| launch.lacks_typescript) {
            return vec![Check::could_not_ask("start", "it needs TypeScript 6 or earlier, which a project supplies")];
        }
        let started = ask("lsp", json!({ "operation": "capabilities", "path": first })).await;
        checks.push(Check::of("start", &started, true, "a handshake"));
        if started.details.status != Status::Success {
            return checks;
        }
        if let Some(known) = &probe.definition {
            let target = |operation| json!({ "operation": operation, "path": known.path, "line": known.line, "symbol": known.symbol });
            let definition = ask("lsp", target("definition")).await;
            checks.push(Check::of(
                "definition",
                &definition,
                paths(&definition).any(|path| path == known.is_in),
                &format!("a place in {}", known.is_in),
            ));
            let references = ask("lsp", target("references")).await;
            let listed = if references.details.status == Status::Success { references } else { definition };
            let rows = listed.details.locations.as_deref().unwrap_or_default();
            let is_sound = rows.iter().collect::<HashSet<_>>().len() == rows.len()
                && paths(&listed).all(|path| project.resolve(path).is_file());
            checks.push(Check::of("rendering", &listed, is_sound, "no repeated row, and paths that open"));
        }
        if let Some(mistake) = &probe.mistake {
            let (clean, file) = (&probe.files[&mistake.path], project.resolve(&mistake.path));
            let count_after = async |text: &str| {
                let _ = std::fs::write(&file, text);
                ask("lsp_diagnostics", json!({ "path": mistake.path })).await
            };
            let (before, broken, fixed) = (
                count_after(clean).await,
                count_after(&clean.replace(&mistake.replace, &mistake.with)).await,
                count_after(clean).await,
            );
            let more = broken.details.result_count > before.details.result_count;
            checks.push(Check::of(
                "diagnostic",
                &broken,
                more && before.details.status == Status::Success,
                "the mistake to be reported",
            ));
            checks.push(Check::of(
                "freshness",
                &fixed,
                fixed.details.result_count == before.details.result_count,
                "the fix to clear it",
            ));
        }
        checks
    }
}

fn paths(result: &Rendered) -> impl Iterator<Item = &str> {
    result.details.locations.iter().flatten().filter_map(|location| location["path"].as_str())
}

fn lay_out(probe: &Probe) -> std::io::Result<tempfile::TempDir> {
    // Go tools pass over a folder whose name begins with a dot.
    let scratch = tempfile::Builder::new().prefix("pi-lspconfig-").tempdir()?;
    for (name, text) in &probe.files {
        let file = scratch.path().join("probe").join(name);
        std::fs::create_dir_all(path::folder(&file))?;
        std::fs::write(file, text)?;
    }
    Ok(scratch)
}
