//! Works a server's workspace edit out on the current text, and refuses one that is unsafe. It writes nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Range, TextEdit};
use serde::Deserialize;
use serde_json::Value;

use crate::client::items;
use crate::failure::{Failure, Result, Status};
use crate::path;
use crate::text::wording::{one_line, plain};
use crate::text::{Encoding, Text, diff, edit};
use crate::workspace::transaction::{Step, is_taken};
use crate::workspace::{self, folders};

/// What a plan does to one file or folder.
#[derive(Debug, PartialEq)]
pub struct FileChange {
    /// `None` if it is created.
    pub from: Option<PathBuf>,
    /// `None` if it is deleted.
    pub to: Option<PathBuf>,
    pub edits: usize,
    pub hunks: String,
}

pub struct Plan {
    cwd: PathBuf,
    /// By the name that each has at this point of the plan.
    files: BTreeMap<PathBuf, File>,
    /// The moves and deletes so far.
    steps: Vec<Step>,
}

struct File {
    /// Its name and text on disk, unless the plan creates it.
    origin: Option<(PathBuf, Arc<Text>)>,
    text: Arc<Text>,
    /// Where the server's edits are.
    edits: Vec<Range>,
}

/// Sees each file's edits and the text that they are for, and may refuse them. The number is the version that the server named.
pub type Inspect<'a> = &'a dyn Fn(&Path, &Text, &[TextEdit], Option<i64>) -> Result<()>;

impl Plan {
    pub fn new(cwd: &Path) -> Self {
        Self { cwd: cwd.to_owned(), files: BTreeMap::new(), steps: Vec::new() }
    }

    /// Adds a workspace edit in either form.
    pub fn add(&mut self, edit: &Value, encoding: Encoding, inspect: Inspect) -> Result<()> {
        let changes = items(&edit["documentChanges"]);
        if changes.is_empty() {
            // Two URIs can name one file.
            let mut by_file: BTreeMap<PathBuf, Vec<&Value>> = BTreeMap::new();
            for (uri, edits) in edit["changes"].as_object().into_iter().flatten() {
                by_file.entry(self.target(uri, true)?).or_default().extend(items(edits));
            }
            return by_file.into_iter().try_for_each(|(file, edits)| self.edit(file, edits, None, encoding, inspect));
        }
        let mut seen = std::collections::HashSet::new();
        for change in changes.iter().filter(|change| seen.insert(*change)) {
            let at = |key: &str| self.target(change[key].as_str().unwrap_or_default(), false);
            let has = |option: &str| change["options"][option] == true;
            match change["kind"].as_str() {
                Some("create") => {
                    self.create(workspace::real(&at("uri")?), has("ignoreIfExists") && !has("overwrite"))?;
                }
                Some("rename") if has("ignoreIfExists") && !has("overwrite") && self.exists(&at("newUri")?) => {}
                Some("rename") => self.rename(&at("oldUri")?, &at("newUri")?)?,
                Some("delete") if has("ignoreIfNotExists") && !self.exists(&at("uri")?) => {}
                Some("delete") => self.delete(&at("uri")?, has("recursive"))?,
                _ => {
                    let document = &change["textDocument"];
                    let file = self.target(document["uri"].as_str().unwrap_or_default(), true)?;
                    self.edit(
                        file,
                        items(&change["edits"]).iter().collect(),
                        document["version"].as_i64(),
                        encoding,
                        inspect,
                    )?;
                }
            }
        }
        Ok(())
    }

    pub fn edits(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// Each edited file's name on disk, and where its edits are.
    pub fn ranges(&self) -> impl Iterator<Item = (PathBuf, Vec<Range>)> {
        self.files.values().filter_map(|file| Some((file.origin.as_ref()?.0.clone(), file.edits.clone())))
    }

    fn refuse(&self, file: &Path, why: impl std::fmt::Display) -> Failure {
        Status::Error.because(format!("Nothing was written: {} {why}.", path::display(file, &self.cwd)))
    }

    fn target(&self, uri: &str, follow_link: bool) -> Result<PathBuf> {
        let not_a_file = || {
            Status::Error.because(format!(
                "Nothing was written: the edit names {}, which is not a local file.",
                one_line(uri, 200)
            ))
        };
        self.inside(&path::from_uri(uri).ok_or_else(not_a_file)?, follow_link)
    }

    /// The real path, if it may be changed. An edit goes through a link; a move takes the link itself.
    pub fn inside(&self, file: &Path, follow_link: bool) -> Result<PathBuf> {
        let real = match file.file_name().filter(|_| !follow_link) {
            Some(name) => workspace::real(path::folder(file)).join(name),
            None => workspace::real(file),
        };
        if !real.starts_with(&self.cwd) || real == self.cwd {
            return Err(self.refuse(&real, "is outside the working directory"));
        }
        match folders::dependencies_around(&real, &self.cwd) {
            Some(folder) => Err(self.refuse(&real, format!("is in {}, a dependency folder", path::name(folder)))),
            None => Ok(real),
        }
    }

    /// The name on disk of what has this name at this point of the plan.
    fn on_disk(&self, file: &Path) -> Option<PathBuf> {
        self.steps.iter().rev().try_fold(file.to_owned(), |file, step| match step {
            Step::Move { from, to } if file.starts_with(to) => path::moved(&file, to, from),
            step => (!file.starts_with(step.path())).then_some(file),
        })
    }

    fn exists(&self, file: &Path) -> bool {
        self.files.keys().any(|known| known.starts_with(file))
            || self.on_disk(file).is_some_and(|file| file.symlink_metadata().is_ok())
    }

    fn edit(
        &mut self,
        file: PathBuf,
        edits: Vec<&Value>,
        version: Option<i64>,
        encoding: Encoding,
        inspect: Inspect,
    ) -> Result<()> {
        let edits: Vec<_> = edits
            .into_iter()
            .map(TextEdit::deserialize)
            .collect::<Result<_, _>>()
            .map_err(|error| self.refuse(&file, format!("has a malformed edit: {error}")))?;
        let mut entry = match self.files.remove(&file) {
            Some(entry) => entry,
            None => {
                let name = self.on_disk(&file).ok_or_else(|| self.refuse(&file, "does not exist"))?;
                let text =
                    Arc::new(workspace::read(&name, workspace::ANY_SIZE).map_err(|why| self.refuse(&file, why))?);
                if !text.is_utf8() {
                    return Err(self.refuse(&file, "is not UTF-8, and saving it would change other characters"));
                }
                inspect(&name, &text, &edits, version)?;
                File { origin: Some((name, text.clone())), text, edits: Vec::new() }
            }
        };
        entry.text = Arc::new(
            edit::apply(&entry.text, &edits, encoding)
                .map_err(|why| self.refuse(&file, format!("cannot take the server's edit: {why}")))?,
        );
        entry.edits.extend(edits.iter().map(|edit| edit.range));
        self.files.insert(file, entry);
        Ok(())
    }

    fn create(&mut self, file: PathBuf, may_exist: bool) -> Result<()> {
        if !self.exists(&file) {
            let empty = File { origin: None, text: Arc::default(), edits: Vec::new() };
            self.files.insert(self.inside(&file, true)?, empty);
        } else if !may_exist {
            return Err(self.refuse(&file, "already exists"));
        }
        Ok(())
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        if !self.exists(from) {
            return Err(self.refuse(from, "does not exist"));
        }
        let origin = self.on_disk(from).filter(|origin| origin.symlink_metadata().is_ok());
        if self.files.contains_key(to)
            || self.on_disk(to).is_some_and(|there| is_taken(&there, origin.as_deref().unwrap_or(from)))
        {
            return Err(self.refuse(to, "already exists"));
        }
        if to.starts_with(from) {
            return Err(self.refuse(from, "cannot move into itself"));
        }
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.map(|(file, entry)| (path::moved(&file, from, to).unwrap_or(file), entry)).collect();
        self.steps.extend(origin.map(|_| Step::Move { from: from.to_owned(), to: to.to_owned() }));
        Ok(())
    }

    fn delete(&mut self, file: &Path, recursive: bool) -> Result<()> {
        if !self.exists(file) {
            return Err(self.refuse(file, "does not exist"));
        }
        let origin = self.on_disk(file).filter(|origin| origin.symlink_metadata().is_ok());
        if !recursive
            && origin
                .as_ref()
                .is_some_and(|origin| std::fs::read_dir(origin).is_ok_and(|mut entries| entries.next().is_some()))
        {
            return Err(self.refuse(file, "is a folder that is not empty"));
        }
        self.files.retain(|known, _| !known.starts_with(file));
        self.steps.extend(origin.map(|_| Step::Delete { path: file.to_owned() }));
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = (&PathBuf, &File)> {
        self.files.iter().filter(|(_, file)| file.origin.as_ref().is_none_or(|(_, before)| *before != file.text))
    }

    pub fn steps(&self) -> Vec<Step> {
        let (mut writes, mut creates) = (Vec::new(), Vec::new());
        for (name, file) in self.changed() {
            match &file.origin {
                Some((path, before)) => writes.push(Step::Write {
                    path: path.clone(),
                    before: before.to_bytes(),
                    after: file.text.to_bytes(),
                }),
                None => creates.push(Step::Create { path: name.clone(), bytes: file.text.to_bytes() }),
            }
        }
        [writes, self.steps.clone(), creates].concat()
    }

    pub fn changes(&self) -> Vec<FileChange> {
        let moves = self.steps.iter().map(|step| {
            let to = if let Step::Move { to, .. } = step { Some(to.clone()) } else { None };
            FileChange { from: Some(step.path().to_owned()), to, edits: 0, hunks: String::new() }
        });
        let edits = self.changed().map(|(name, file)| {
            let before = file.origin.as_ref().map_or("", |(_, text)| text.as_str());
            let hunks = plain(&diff::unified(before, file.text.as_str()));
            FileChange {
                from: file.origin.as_ref().map(|_| name.clone()),
                to: Some(name.clone()),
                edits: file.edits.len(),
                hunks,
            }
        });
        moves.chain(edits).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Folder;
    use crate::workspace::transaction::commit;

    /// Each change is `edit FILE`, which inserts an x, or `create`, `rename` or `delete` and its paths.
    fn check(changes: &[&str], expected: Result<&[(&str, Option<&str>)], &str>) {
        let folder = Folder::new(&[("p/a", "a"), ("p/d/b", "b"), ("p/node_modules/c", "c"), ("outside", "o")]);
        std::fs::write(folder.at("p/latin"), b"caf\xe9").unwrap();
        let uri = |name: &str| path::to_uri(&folder.at("p").join(name));
        let start = json!({ "line": 0, "character": 0 });
        let change = |change: &&str| match change.split(' ').collect::<Vec<_>>()[..] {
            ["edit", file] => {
                json!({ "textDocument": { "uri": uri(file) }, "edits": [{ "range": { "start": start, "end": start }, "newText": "x" }] })
            }
            ["rename", from, to] => json!({ "kind": "rename", "oldUri": uri(from), "newUri": uri(to) }),
            [kind, file] => json!({ "kind": kind, "uri": uri(file) }),
            _ => unreachable!(),
        };
        let mut plan = Plan::new(&folder.at("p"));
        let planned = plan.add(
            &json!({ "documentChanges": changes.iter().map(change).collect::<Vec<_>>() }),
            Encoding::Utf16,
            &|_, _, _, _| Ok(()),
        );
        match expected {
            Err(expected) => assert!(
                planned.clone().is_err_and(|failure| failure.message.contains(expected)),
                "{changes:?}: {planned:?}"
            ),
            Ok(files) => {
                planned.unwrap();
                commit(&plan.steps()).unwrap();
                for (name, text) in files {
                    assert_eq!(
                        std::fs::read_to_string(folder.at("p").join(name)).ok().as_deref(),
                        *text,
                        "{changes:?}: {name}"
                    );
                }
            }
        }
    }

    #[test]
    fn changes_apply_in_their_order() {
        check(&["edit a", "edit a"], Ok(&[("a", Some("xa"))]));
        check(&["edit a", "rename a e/a", "edit e/a"], Ok(&[("a", None), ("e/a", Some("xxa"))]));
        check(&["rename d e", "edit e/b", "create d", "edit d"], Ok(&[("e/b", Some("xb")), ("d", Some("x"))]));
        check(&["create n", "edit n", "rename n m"], Ok(&[("n", None), ("m", Some("x"))]));
        check(&["edit a", "delete a", "rename d/b a"], Ok(&[("a", Some("b")), ("d/b", None)]));
    }

    #[test]
    fn unsafe_changes_are_refused() {
        check(&["edit gone"], Err("does not exist"));
        check(&["rename a e", "edit a"], Err("does not exist"));
        check(&["edit latin"], Err("not UTF-8"));
        check(&["edit ../outside"], Err("outside the working directory"));
        check(&["rename a node_modules/a"], Err("dependency folder"));
        check(&["rename a d/b"], Err("already exists"));
        check(&["create a"], Err("already exists"));
        check(&["rename d d/e"], Err("into itself"));
        check(&["delete d"], Err("not empty"));
    }
}
