//! Which files are the project's own, and so may be reported: not ignored by git, excluded, or a dependency.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobSet;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{folders, git};
use crate::path;

/// The ignore files in force in a folder, outermost first; `None` if the folder itself is hidden.
type Rules = Option<Vec<Arc<Gitignore>>>;

/// Remembers the ignore files that it has read.
pub struct Visible {
    /// Always visible, and what `exclude` is relative to.
    base: PathBuf,
    exclude: GlobSet,
    folders: HashMap<PathBuf, Rules>,
}

impl Visible {
    pub fn new(base: &Path, exclude: GlobSet) -> Self {
        Self { base: base.to_owned(), exclude, folders: HashMap::new() }
    }

    /// Shows a folder that was asked for by name, whatever hides it.
    pub fn reveal(&mut self, folder: &Path) {
        if self.rules(folder).is_none() {
            self.folders.insert(folder.to_owned(), Some(Vec::new()));
            self.exclude = GlobSet::empty();
        }
    }

    pub fn forget_rules(&mut self) {
        self.folders.clear();
    }

    pub fn file(&mut self, file: &Path) -> bool {
        self.rules(path::folder(file)).is_some_and(|rules| !self.hides(&rules, file, false))
    }

    /// The visible files below a folder, sorted; `None` if there are more than `limit`.
    pub fn files(&mut self, top: &Path, limit: usize) -> Option<Vec<PathBuf>> {
        let mut files = Vec::new();
        self.collect(top, limit, &mut files)?;
        Some(files)
    }

    /// Going by name in each folder sorts the whole, at a fraction of the cost of comparing paths.
    fn collect(&mut self, folder: &Path, limit: usize, files: &mut Vec<PathBuf>) -> Option<()> {
        let Some(rules) = self.rules(folder) else { return Some(()) };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> =
            entries.filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?))).collect();
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (name, kind) in entries {
            let path = path::child(folder, &name);
            if kind.is_dir() {
                self.collect(&path, limit, files)?;
            } else if kind.is_file() && !self.hides(&rules, &path, false) {
                files.push(path);
            }
        }
        (files.len() <= limit).then_some(())
    }

    fn hides(&self, rules: &[Arc<Gitignore>], path: &Path, is_folder: bool) -> bool {
        let verdict = rules.iter().rev().map(|rules| rules.matched(path, is_folder)).find(|verdict| !verdict.is_none());
        verdict.is_some_and(|verdict| verdict.is_ignore())
            || !self.exclude.is_empty()
                && path.strip_prefix(&self.base).is_ok_and(|relative| self.exclude.is_match(relative))
    }

    fn rules(&mut self, folder: &Path) -> Rules {
        if let Some(rules) = self.folders.get(folder) {
            return rules.clone();
        }
        let rules = self.read_rules(folder);
        self.folders.insert(folder.to_owned(), rules.clone());
        rules
    }

    fn read_rules(&mut self, folder: &Path) -> Rules {
        let mut rules = folder.parent().map_or(Some(Vec::new()), |parent| self.rules(parent))?;
        let hidden = folders::is_dependencies(folder) || self.hides(&rules, folder, true);
        let is_repository = folder.join(".git").exists();
        match self.base.starts_with(folder) {
            // Someone who works inside an ignored folder means to.
            true if hidden => rules.clear(),
            false if hidden => return None,
            _ if is_repository => rules.clear(),
            _ => {}
        }
        let private = is_repository.then(|| git::folders(folder).1.join("info/exclude"));
        for file in private.into_iter().chain([folder.join(".gitignore")]).filter(|file| file.is_file()) {
            let mut builder = GitignoreBuilder::new(folder);
            // As in git, a bad line does not void the others.
            builder.add(file);
            rules.extend(builder.build().ok().map(Arc::new));
        }
        Some(rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn ignored_excluded_and_dependency_files_are_hidden() {
        let mut files = vec![(".gitignore", "\u{feff}dist\r\n*.gen\r\n"), ("src/.gitignore", "!keep.gen\n")];
        let names = ["dist/a", "node_modules/a", "old/a", "src/a", "src/a.gen", "src/keep.gen", "src/x.snap"];
        files.extend(names.map(|name| (name, "")));
        let folder = Folder::new(&files);
        let mut visible = Visible::new(&folder.path, crate::config::globs(&["old", "*.snap", ".gitignore"]).unwrap());
        assert_eq!(visible.files(&folder.path, 9).unwrap(), [folder.at("src/a"), folder.at("src/keep.gen")]);
        assert_eq!(names.map(|name| visible.file(&folder.at(name))), [false, false, false, true, false, true, false]);
        assert_eq!(visible.files(&folder.path, 1), None);
        visible.reveal(&folder.at("dist"));
        assert_eq!(visible.files(&folder.at("dist"), 9).unwrap(), [folder.at("dist/a")]);
    }
}
