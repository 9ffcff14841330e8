//! What one `cargo check` said, and which files it vouches for.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value;

use super::command::{Layout, failed};
use crate::client::{Checked, Diagnostic, items};
use crate::config::Severity;
use crate::failure::{Failure, Result, Status};
use crate::process::Finished;
use crate::text::Point;
use crate::{path, workspace};

#[derive(Default)]
pub struct Run {
    pub epoch: u64,
    /// The files with diagnostics.
    pub files: HashMap<PathBuf, Checked>,
    /// Each file that went into a crate that compiles, with that crate's outputs.
    pub(super) inputs: HashMap<PathBuf, Vec<PathBuf>>,
    /// The root files of the workspace's crates.
    crates: Vec<PathBuf>,
    /// Those of the crates with errors, for which the compiler leaves no list of inputs.
    broken: HashSet<PathBuf>,
    /// Why it stopped short, if it did.
    failure: Option<Failure>,
}

impl Run {
    pub(super) fn new(epoch: u64, layout: &Layout, finished: &Finished) -> Result<Self> {
        let targets = layout.packages.iter().flat_map(|package| &package.targets);
        let mut run = Self {
            epoch,
            crates: targets.map(|target| path::normalize(&target.src_path)).collect(),
            ..Self::default()
        };
        let mut found: HashMap<PathBuf, Vec<Diagnostic>> = HashMap::new();
        let root = workspace::real(&layout.workspace_root);
        for record in finished.stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            let crate_root = path::normalize(Path::new(record["target"]["src_path"].as_str().unwrap_or_default()));
            if record["reason"] == "compiler-artifact" && run.crates.contains(&crate_root) {
                run.add_inputs(&root, &record);
            } else if let Some((file, diagnostic)) = diagnostic(&root, &record) {
                run.broken.extend((diagnostic.severity == Severity::Error).then_some(crate_root));
                found.entry(file).or_default().push(diagnostic);
            }
        }
        if !finished.status.success() {
            run.failure = Some(if run.crates.iter().any(|root| run.broken.contains(root)) {
                Status::Error.because("cargo stopped at errors in another crate, before it got to this one.")
            } else {
                failed(finished)
            });
        }
        if let Some(failure) = run.failure.clone().filter(|_| found.is_empty() && run.inputs.is_empty()) {
            return Err(failure);
        }
        let checked = |(file, diagnostics): (PathBuf, _)| {
            let text = workspace::read(&file, workspace::ANY_SIZE).unwrap_or_default();
            (file, Checked::new(diagnostics, Arc::new(text)))
        };
        Ok(Self { files: found.into_iter().map(checked).collect(), ..run })
    }

    pub fn of(&self, file: &Path) -> Result<Checked> {
        let in_folder = |folder| self.crates.iter().find(|root| path::folder(root) == folder);
        let own_crate =
            || self.crates.iter().find(|root| *root == file).or_else(|| file.ancestors().find_map(in_folder));
        match self.files.get(file) {
            Some(checked) => Ok(checked.clone()),
            None if self.inputs.contains_key(file) || own_crate().is_some_and(|root| self.broken.contains(root)) => {
                Ok(Checked::default())
            }
            None => Err(self.failure.clone().filter(|_| own_crate().is_some()).unwrap_or_else(|| {
                Status::Unsupported
                    .because("cargo does not compile it: no `mod` names it, or a `cfg` or feature leaves it out.")
            })),
        }
    }

    /// Whether the compiler got as far as this file, or had no reason to.
    pub fn vouches_for(&self, file: &Path) -> bool {
        self.failure.is_none() || self.of(file).is_ok()
    }

    fn add_inputs(&mut self, root: &Path, artifact: &Value) {
        for output in items(&artifact["filenames"]).iter().filter_map(Value::as_str).map(Path::new) {
            for input in inputs_of(output) {
                self.inputs.entry(path::normalize(&root.join(input))).or_default().push(output.to_owned());
            }
        }
    }

    /// cargo goes by modification times, so it misses a file that was moved into place with an old one.
    pub(super) fn discard_backdated(&self, changed: &BTreeSet<PathBuf>, last_began: Option<SystemTime>) {
        let is_backdated =
            |file: &&PathBuf| fs::metadata(file).and_then(|metadata| metadata.modified()).ok() < last_began;
        let outputs = changed.iter().filter(is_backdated).filter_map(|file| self.inputs.get(file));
        for output in outputs.flatten() {
            let _ = fs::remove_file(output);
        }
    }
}

/// rustc leaves `name-hash.d` beside `libname-hash.rmeta`, and gives each input a rule of its own there.
fn inputs_of(output: &Path) -> Vec<String> {
    let (folder, stem) = (path::folder(output), output.file_stem().unwrap_or_default().to_string_lossy());
    let list = match stem.strip_prefix("lib") {
        Some(name) => fs::read_to_string(folder.join(format!("{name}.d"))).ok(),
        // A build script's is the only one in its folder.
        None => fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).find_map(|file| {
            let is_list = file.extension()? == "d" && (file.file_stem()? == &*stem || stem.starts_with("build-script"));
            is_list.then(|| fs::read_to_string(file).ok())?
        }),
    };
    list.unwrap_or_default()
        .lines()
        .filter_map(|line| line.strip_suffix(':'))
        .map(|input| input.replace("\\ ", " "))
        .collect()
}

fn diagnostic(root: &Path, record: &Value) -> Option<(PathBuf, Diagnostic)> {
    let message = &record["message"];
    let severity = match message["level"].as_str()? {
        "warning" => Severity::Warning,
        level if level.starts_with("error") => Severity::Error,
        _ => return None,
    };
    let text = message["message"].as_str()?;
    let code = message["code"]["code"].as_str().map(str::to_owned);
    let Some(primary) = items(&message["spans"]).iter().find(|span| span["is_primary"] == true) else {
        let is_summary = severity != Severity::Error || text.starts_with("aborting due to");
        let crate_root = PathBuf::from(record["target"]["src_path"].as_str().filter(|_| !is_summary)?);
        return Some((crate_root, Diagnostic::new(Point { line: 1, character: 1 }, severity, text, code)));
    };
    // An error inside another crate's macro belongs where the macro is used.
    let file = |span: &Value| path::normalize(&root.join(span["file_name"].as_str().unwrap_or_default()));
    let mut expansions = std::iter::successors(Some(primary), |span| span["expansion"].get("span"));
    let span = expansions.find(|span| file(span).starts_with(root) && file(span).exists()).unwrap_or(primary);
    let number = |key: &str| span[key].as_u64().unwrap_or(1) as u32;
    let text = primary["label"].as_str().map_or_else(|| text.to_owned(), |label| format!("{text}: {label}"));
    Some((
        file(span),
        Diagnostic::new(Point { line: number("line_start"), character: number("column_start") }, severity, &text, code),
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::command::{Package, Target};
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_run_vouches_only_for_what_was_compiled() {
        let folder = Folder::new(&[
            ("out/good-1.d", "x.rmeta: good/my\\ lib.rs\n\ngood/my\\ lib.rs:\n"),
            ("bad/lib.rs", "m!();"),
        ]);
        let target = |name: &str| json!({ "src_path": folder.at(name) });
        let targets =
            ["good/my lib.rs", "bad/lib.rs", "bad/main.rs"].map(|name| Target { src_path: folder.at(name) }).into();
        let packages = vec![Package { targets }];
        let layout = Layout { workspace_root: folder.path.clone(), target_directory: folder.at("out"), packages };
        let used_at = json!({ "file_name": "bad/lib.rs", "line_start": 1, "column_start": 2 });
        let span = json!({ "is_primary": true, "file_name": "/rustc/macros.rs", "label": "here", "expansion": { "span": used_at } });
        let error = json!({ "target": target("bad/lib.rs"), "message": { "level": "error", "message": "no", "spans": [span] } });
        let built = json!({ "reason": "compiler-artifact", "target": target("good/my lib.rs"), "filenames": [folder.at("out/libgood-1.rmeta")] });
        let finished = Finished {
            status: Default::default(),
            stdout: format!("{built}\n{error}\n{error}"),
            stderr: String::new(),
        };

        let run = Run::new(0, &layout, &finished).unwrap();
        let of = |file| run.of(&folder.at(file)).map(|checked| checked.diagnostics).map_err(|failure| failure.status);
        assert_eq!(
            of("bad/lib.rs"),
            Ok(vec![Diagnostic::new(Point { line: 1, character: 2 }, Severity::Error, "no: here", None)])
        );
        assert_eq!(of("good/my lib.rs"), Ok(vec![]));
        assert_eq!(of("bad/module.rs"), Ok(vec![]));
        assert!(of("bad/main.rs").is_err());
        assert_eq!(of("good/stray.rs"), Err(Status::Unsupported));
    }
}
