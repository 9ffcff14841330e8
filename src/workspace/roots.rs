//! Where a file's project begins.

use std::fs;
use std::path::{Path, PathBuf};

use super::git;
use crate::config::{Marker, is_glob};
use crate::path;

/// The folders that may be a file's root.
pub struct Bounds<'a> {
    folder: &'a Path,
    /// No root is above this.
    pub ceiling: &'a Path,
    /// Where the ceiling would be, were it not for the working directory.
    outer: &'a Path,
}

impl<'a> Bounds<'a> {
    pub fn new(file: &'a Path, cwd: &'a Path, home: &Path) -> Self {
        let folder = path::folder(file);
        // The home folder and those above it are nobody's project, whatever lies about in them.
        let widest = folder.ancestors().take_while(|above| !home.starts_with(above) && above.parent().is_some()).last();
        let deeper = |a: &'a Path, b: Option<&'a Path>| b.filter(|b| b.starts_with(a)).unwrap_or(a);
        let outer = deeper(widest.unwrap_or(folder), git::repository(folder));
        Self { folder, ceiling: deeper(outer, Some(cwd).filter(|cwd| file.starts_with(cwd))), outer }
    }

    /// Marker priority beats depth; for one marker, the nearest folder wins.
    pub fn root(&self, markers: &[Marker]) -> Option<&'a Path> {
        self.search(markers, self.ceiling).map(|(_, folder)| folder)
    }

    /// The project's real root, if the working directory cuts it short.
    pub fn cut_off(&self, markers: &[Marker]) -> Option<&'a Path> {
        if self.outer == self.ceiling {
            return None;
        }
        // A repository holds many projects; only a language's own marker says that this one is larger.
        let markers: Vec<_> = markers.iter().filter(|marker| marker.name() != ".git").cloned().collect();
        self.search(&markers, self.outer).map(|(_, folder)| folder).filter(|folder| !folder.starts_with(self.ceiling))
    }

    /// The first of the markers that is anywhere between the file and the top of its repository.
    pub fn any_above(&self, markers: &[Marker]) -> Option<PathBuf> {
        self.search(markers, self.outer).map(|(marker, folder)| folder.join(marker.name()))
    }

    fn search<'m>(&self, markers: &'m [Marker], top: &Path) -> Option<(&'m Marker, &'a Path)> {
        markers.iter().find_map(|marker| {
            let mut folders = self.folder.ancestors().take_while(|folder| folder.starts_with(top));
            Some((marker, folders.find(|folder| holds(folder, marker))?))
        })
    }
}

fn holds(folder: &Path, marker: &Marker) -> bool {
    match marker {
        Marker::Name(name) if is_glob(name) => globset::Glob::new(name).is_ok_and(|glob| {
            let matcher = glob.compile_matcher();
            fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| matcher.is_match(entry.file_name()))
        }),
        Marker::Name(name) => folder.join(name).exists(),
        Marker::Containing { file, containing } => super::read(&folder.join(file), super::ANY_SIZE)
            .is_ok_and(|text| regex_lite::Regex::new(containing).is_ok_and(|regex| regex.is_match(text.as_str()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    /// Expects the root, and where the project was cut off. `home` is the folder of that name.
    fn check(files: &[&str], cwd: &str, file: &str, expected: (Option<&str>, Option<&str>)) {
        let folder =
            Folder::new(&files.iter().map(|file| file.split_once('=').unwrap_or((file, ""))).collect::<Vec<_>>());
        let workspace = Marker::Containing { file: "manifest".into(), containing: "^work".into() };
        let markers =
            [workspace, Marker::Name("manifest".into()), Marker::Name("*.proj".into()), Marker::Name(".git".into())];
        let (file, cwd) = (folder.at(file), folder.at(cwd));
        let bounds = Bounds::new(&file, &cwd, &folder.at("home"));
        let shown = |found: Option<&Path>| found.map(|found| path::display(found, &folder.path));
        let found = (shown(bounds.root(&markers)), shown(bounds.cut_off(&markers)));
        assert_eq!((found.0.as_deref(), found.1.as_deref()), expected, "{files:?}");
    }

    #[test]
    fn roots() {
        check(&["p/manifest", "p/a/x.proj"], "p", "p/a/f", (Some("p"), None));
        check(&["p/manifest", "p/a/manifest"], "p", "p/a/f", (Some("p/a"), None));
        check(&["p/manifest=workspace", "p/a/manifest"], "p", "p/a/f", (Some("p"), None));
        check(&["p/manifest=workspace", "p/a/manifest"], "p/a", "p/a/f", (Some("p/a"), Some("p")));
        check(&["p/manifest", "p/tree/.git"], "p", "p/tree/f", (Some("p/tree"), None));
        check(&["p/.git", "p/a/f"], "p/a", "p/a/f", (None, None));
        check(&["home/.git", "home/manifest"], "home", "home/p/f", (None, None));
        check(&["other/x.proj"], "p", "other/src/f", (Some("other"), None));
    }
}
