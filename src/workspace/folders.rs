//! Folders that hold dependencies, caches or build output, and not the project's own code.

use std::fs;
use std::path::{Path, PathBuf};

use crate::path;

const BY_NAME: &[&str] = &[
    ".cache",
    ".direnv",
    ".git",
    ".gradle",
    ".hg",
    ".jj",
    ".mypy_cache",
    ".nox",
    ".pnpm-store",
    ".pytest_cache",
    ".ruff_cache",
    ".svn",
    ".terraform",
    ".tox",
    ".venv",
    ".yarn",
    ".zig-cache",
    "__pycache__",
    "bower_components",
    "node_modules",
    "site-packages",
];

pub fn is_dependencies(folder: &Path) -> bool {
    let has = |names: &[&str]| names.iter().any(|name| path::normalize(&folder.join(name)).exists());
    match &*path::name(folder) {
        // These two are also ordinary names for a module.
        "target" => has(&["CACHEDIR.TAG", "../Cargo.toml", "../pom.xml", "../build.sbt"]),
        "vendor" => has(&["modules.txt", "autoload.php", "bundle", "../Cargo.toml"]),
        name => BY_NAME.contains(&name) || name.contains("env") && has(&["pyvenv.cfg", "conda-meta"]),
    }
}

/// The outermost dependency folder between `base` and `path`.
pub fn dependencies_around<'a>(path: &'a Path, base: &Path) -> Option<&'a Path> {
    path.ancestors().take_while(|folder| !base.starts_with(folder)).filter(|folder| is_dependencies(folder)).last()
}

/// The folders of a dependency folder whose entries change when a package is installed or removed.
pub fn package_lists(folder: &Path) -> Vec<PathBuf> {
    let below = |folder: &Path, prefix: &'static str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(move |path| path::name(path).starts_with(prefix))
    };
    let mut lists: Vec<_> = match &*path::name(folder) {
        "node_modules" => below(folder, "@").chain([folder.to_owned()]).collect(),
        "site-packages" => vec![folder.to_owned()],
        _ => {
            below(&folder.join("lib"), "py").chain([folder.join("Lib")]).map(|lib| lib.join("site-packages")).collect()
        }
    };
    lists.retain(|list| list.is_dir());
    lists
}

/// Tools keep their caches among the packages.
pub fn is_cache(entry: &Path) -> bool {
    [".cache", ".vite", ".tmp", "__pycache__"].iter().any(|prefix| path::name(entry).starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_module_named_target_is_the_projects_own() {
        let folder = Folder::new(&[("Cargo.toml", ""), ("src/target/mod.rs", ""), ("my-env/pyvenv.cfg", "")]);
        let around = |file| dependencies_around(&folder.at(file), &folder.path).map(Path::to_owned);
        assert_eq!(around("src/target/mod.rs"), None);
        assert_eq!(around("target/debug/a.rs"), Some(folder.at("target")));
        assert_eq!(around("my-env/lib/site-packages/a.py"), Some(folder.at("my-env")));
        assert_eq!(dependencies_around(&folder.at("node_modules/a/b.js"), &folder.at("node_modules/a")), None);
    }
}
