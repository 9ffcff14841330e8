//! Which files belong to a server's project. It knows the others only while they are open, and says nothing of that.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use futures_util::future::join_all;
use globset::GlobSet;
use serde_json::Value;

use super::{Client, items};
use crate::config::{Members, globs, jsonc};
use crate::{path, workspace};

/// With more files than this to ask about, one speaks for those of its folder that have its ending.
const MAX_QUESTIONS: usize = 300;

/// Forgotten when a file that describes the project changes.
#[derive(Default)]
pub struct Membership {
    /// The files that the server has said are in a project. A no is not kept: an import can bring a file in at any time.
    known: HashSet<PathBuf>,
    /// What is included, and what is excluded.
    patterns: Option<(GlobSet, GlobSet)>,
}

impl Client {
    /// Whether there is a project around a file, which leaves it out.
    pub(super) async fn is_left_out(&self, file: &Path) -> bool {
        let has_project =
            || self.launch.server.strategies.members != Some(Members::Tsconfig) || self.project_of(file).is_some();
        !self.is_member(file).await && has_project()
    }

    /// The files that are in no project.
    pub async fn strays(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let mut speakers = HashMap::new();
        let mut speaker = |file: &'_ PathBuf| {
            if files.len() > MAX_QUESTIONS {
                let ending = path::name(file).split_once('.').map(|(_, ending)| ending.to_owned());
                speakers.entry((path::folder(file).to_owned(), ending)).or_insert_with(|| file.clone()).clone()
            } else {
                file.clone()
            }
        };
        let spoken_for: Vec<_> = files.iter().map(|file| (file, speaker(file))).collect();
        let mut verdicts: HashMap<_, _> = spoken_for.iter().map(|(_, speaker)| (speaker, true)).collect();
        for asked in verdicts.keys().copied().collect::<Vec<_>>().chunks(Self::BATCH) {
            verdicts.extend(asked.iter().copied().zip(join_all(asked.iter().map(|file| self.is_member(file))).await));
        }
        spoken_for.iter().filter(|(_, speaker)| !verdicts[speaker]).map(|(file, _)| (*file).clone()).collect()
    }

    async fn is_member(&self, file: &Path) -> bool {
        let root = self.launch.root();
        let (Some(members), Ok(relative)) = (self.launch.server.strategies.members, file.strip_prefix(root)) else {
            return true;
        };
        if members != Members::Tsconfig {
            let mut membership = self.membership.lock();
            let (included, excluded) = membership.patterns.get_or_insert_with(|| patterns(members, root));
            return (included.is_empty() || included.is_match(relative)) && !excluded.is_match(relative);
        }
        if self.membership.lock().known.contains(file) {
            return true;
        }
        let is_member = self.project_of(file).is_some() && self.tsconfig_of(file).await.is_some();
        self.membership.lock().known.extend(is_member.then(|| file.to_owned()));
        is_member
    }
}

fn patterns(members: Members, root: &Path) -> (GlobSet, GlobSet) {
    if members == Members::Go {
        return (GlobSet::empty(), globs(&["testdata", "_*", ".*"]).unwrap_or_default());
    }
    let settings = pyright_settings(root).unwrap_or_default();
    let anchored = |key: &str| {
        let patterns =
            items(&settings[key]).iter().filter_map(Value::as_str).map(|pattern| pattern.trim_start_matches("./"));
        patterns
            .map(|pattern| if matches!(pattern, "" | ".") { "**".to_owned() } else { format!("/{pattern}") })
            .collect::<Vec<_>>()
    };
    let excluded = if settings["exclude"].is_null() { vec![".*".to_owned()] } else { anchored("exclude") };
    (globs(&anchored("include")).unwrap_or_default(), globs(&excluded).unwrap_or_default())
}

fn pyright_settings(root: &Path) -> Option<Value> {
    let read = |name| workspace::read(&root.join(name), workspace::ANY_SIZE).ok().map(|text| text.as_str().to_owned());
    if let Some(json) = read("pyrightconfig.json") {
        return jsonc(&json).ok();
    }
    let project: Value = toml::from_str(&read("pyproject.toml")?).ok()?;
    ["basedpyright", "pyright"].iter().find_map(|name| project["tool"].get(name)).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    fn check(members: Members, config: (&str, &str), inside: &[&str], outside: &[&str]) {
        let (included, excluded) = patterns(members, &Folder::new(&[config]).path);
        let is_member = |file: &&str| (included.is_empty() || included.is_match(file)) && !excluded.is_match(file);
        assert!(inside.iter().all(is_member) && !outside.iter().any(is_member), "{config:?}");
    }

    #[test]
    fn projects_leave_files_out() {
        let json = "{ // why\n \"include\": [\"./src\"], \"exclude\": [\"**/gen\",], }";
        check(Members::Pyright, ("pyrightconfig.json", json), &["src/a.py"], &["tests/src/a.py", "src/x/gen/a.py"]);
        check(
            Members::Pyright,
            ("pyproject.toml", "[tool.pyright]\ninclude = ['.']"),
            &["a.py", "b/c.py"],
            &[".hidden/a.py"],
        );
        check(Members::Pyright, ("pyproject.toml", "[project]"), &["tests/a.py"], &[]);
        check(Members::Go, ("go.mod", ""), &["a/b_test.go"], &["a/testdata/b.go", "_old/a.go"]);
    }
}
