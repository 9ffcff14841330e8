//! cargo's command lines, which follow the server's own `rust-analyzer` settings.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::client::{Launch, items};
use crate::failure::{Failure, Result, Status};
use crate::process::{Finished, Program};
use crate::text::wording::{clip, plain};

/// From `cargo metadata`.
#[derive(Deserialize)]
pub struct Layout {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// The workspace's members.
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    /// The library comes first.
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub src_path: PathBuf,
}

pub async fn layout(launch: &Launch) -> Result<Layout> {
    let arguments = ["metadata", "--no-deps", "--format-version=1"].map(str::to_owned);
    let finished = cargo(launch, arguments.into(), |_| {}).await?;
    serde_json::from_str(&finished.stdout).map_err(|_| failed(&finished).of(&launch.id))
}

pub async fn check(
    launch: &Launch,
    layout: &Layout,
    on_line: impl Fn(&str) + Send + Sync + 'static,
) -> Result<Finished> {
    // A folder of its own, so that it never holds the lock that the user's cargo wants.
    let target = layout.target_directory.join("pi-lspconfig");
    let mut arguments = arguments(launch.server.settings.get("rust-analyzer").unwrap_or(&Value::Null));
    arguments.insert(1, format!("--target-dir={}", target.display()));
    if launch.root() != layout.workspace_root {
        arguments.retain(|argument| argument != "--workspace");
    }
    cargo(launch, arguments, on_line).await
}

fn arguments(settings: &Value) -> Vec<String> {
    let setting = |name: &str| {
        Some(&settings["check"][name]).filter(|value| !value.is_null()).unwrap_or(&settings["cargo"][name])
    };
    let strings = |value| items(value).iter().filter_map(Value::as_str).map(str::to_owned).collect::<Vec<_>>();
    let command = settings["check"]["command"].as_str().unwrap_or("check");
    let mut arguments =
        [command, "--workspace", "--keep-going", "--message-format=json", "--color=never"].map(str::to_owned).to_vec();
    arguments.extend((setting("allTargets") != false).then(|| "--all-targets".to_owned()));
    arguments.extend((setting("noDefaultFeatures") == true).then(|| "--no-default-features".to_owned()));
    match setting("features") {
        all if all == "all" => arguments.push("--all-features".to_owned()),
        some => arguments.extend(strings(some).iter().map(|feature| format!("--features={feature}"))),
    }
    arguments.extend(strings(setting("target")).iter().map(|target| format!("--target={target}")));
    arguments.extend(["cargo", "check"].iter().flat_map(|section| strings(&settings[section]["extraArgs"])));
    arguments
}

async fn cargo(
    launch: &Launch,
    mut argv: Vec<String>,
    on_line: impl Fn(&str) + Send + Sync + 'static,
) -> Result<Finished> {
    argv.insert(0, launch.cargo.clone().unwrap_or_default().to_string_lossy().into_owned());
    let extra =
        launch.server.settings.get("rust-analyzer").and_then(|settings| settings["cargo"]["extraEnv"].as_object());
    let extra =
        extra.into_iter().flatten().filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
    let program =
        Program { argv, folder: launch.root().to_owned(), environment: launch.program.environment.clone().with(extra) };
    program
        .run(on_line)
        .await
        .map_err(|error| Status::Error.because(format!("cargo could not be started: {error}.")).of(&launch.id))
}

pub fn failed(finished: &Finished) -> Failure {
    let cause = finished.stderr.find("error").map_or(&*finished.stderr, |at| &finished.stderr[at..]);
    Status::Error.because(format!("cargo failed ({}): {}", finished.status, plain(&clip(cause, 1000))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn settings_shape_the_command() {
        let settings = json!({
            "cargo": { "features": ["a"], "allTargets": false },
            "check": { "command": "clippy", "features": "all", "extraArgs": ["--", "-Dwarnings"] },
        });
        assert_eq!(
            arguments(&settings).join(" "),
            "clippy --workspace --keep-going --message-format=json --color=never --all-features -- -Dwarnings"
        );
        assert!(arguments(&Value::Null).join(" ").ends_with("--all-targets"));
    }
}
