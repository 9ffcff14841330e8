//! Finding programs, Node packages and Python environments.

use std::fs;
use std::path::{Path, PathBuf};

use super::{git, real};
use crate::path;

const VENV_PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

/// Every program of that name in the folders, in their order. On Windows that includes `.cmd` shims.
pub fn find(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let Ok(search) = std::env::join_paths(folders.iter().filter(|folder| folder.is_absolute())) else {
        return Vec::new();
    };
    which::which_in_global(name, Some(search)).map(Iterator::collect).unwrap_or_default()
}

/// A root and the folders above it that belong to the same checkout: packages share tools that are installed above them.
pub fn checkout<'a>(root: &'a Path, cwd: &'a Path, home: &'a Path) -> impl Iterator<Item = &'a Path> {
    let repository = git::repository(root).filter(|top| !home.starts_with(top));
    let top = [repository, Some(cwd).filter(|cwd| root.starts_with(cwd))].into_iter().flatten().min().unwrap_or(root);
    root.ancestors().take_while(move |folder| folder.starts_with(top))
}

/// Where a project keeps programs of its own.
pub fn project_folders<'a>(checkout: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let in_folder = |folder: &Path| {
        let venv = virtual_environment([folder]).map(|venv| venv.join(VENV_PROGRAMS));
        [folder.join("node_modules/.bin"), folder.join("vendor/bin")].into_iter().chain(venv)
    };
    checkout.flat_map(in_folder).filter(|folder| folder.is_dir()).collect()
}

/// Where installers put programs, which is often not on PATH.
pub fn installer_folders(home: &Path, variable: impl Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
    let go = variable("GOBIN").or_else(|| Some(variable("GOPATH")?.join("bin")));
    go.into_iter()
        .chain([".local/bin", "go/bin", ".cargo/bin", ".dotnet/tools"].map(|folder| home.join(folder)))
        .collect()
}

pub fn virtual_environment<'a>(checkout: impl IntoIterator<Item = &'a Path>) -> Option<PathBuf> {
    let mut candidates = checkout.into_iter().flat_map(|folder| [".venv", "venv", "env"].map(|name| folder.join(name)));
    candidates.find(|venv| venv.join(VENV_PROGRAMS).is_dir() && (venv.ends_with(".venv") || interpreter(venv).exists()))
}

pub fn interpreter(venv: &Path) -> PathBuf {
    venv.join(VENV_PROGRAMS).join(format!("python{}", std::env::consts::EXE_SUFFIX))
}

/// rustup puts a proxy for every tool beside itself, installed or not. Gives that rustup.
pub fn rustup_behind(program: &Path) -> Option<PathBuf> {
    let rustup = program.with_file_name(format!("rustup{}", std::env::consts::EXE_SUFFIX));
    (fs::metadata(&rustup).ok()?.len() == fs::metadata(program).ok()?.len()).then_some(rustup)
}

/// An installed npm package.
pub struct Package {
    folder: PathBuf,
    manifest: serde_json::Value,
}

impl Package {
    /// The first of that name in the folders' `node_modules`.
    pub fn find<'a>(name: &str, folders: impl IntoIterator<Item = &'a Path>) -> Option<Self> {
        folders.into_iter().find_map(|folder| Self::at(&folder.join("node_modules").join(name)))
    }

    pub fn at(folder: &Path) -> Option<Self> {
        let manifest = super::read(&folder.join("package.json"), super::ANY_SIZE).ok()?;
        Some(Self { manifest: serde_json::from_str(manifest.as_str()).ok()?, folder: real(folder) })
    }

    pub fn field(&self, name: &str) -> &str {
        self.manifest[name].as_str().unwrap_or_default()
    }

    /// The script behind one of its commands.
    pub fn command(&self, name: &str) -> Option<PathBuf> {
        Some(path::normalize(&self.folder.join(self.manifest["bin"][name].as_str()?)))
    }

    /// The files that other packages import it by.
    pub fn entry_points(&self) -> Vec<PathBuf> {
        let mut pending: Vec<_> =
            ["types", "typings", "main", "exports"].iter().map(|key| &self.manifest[key]).collect();
        let mut files = Vec::new();
        while let Some(value) = pending.pop() {
            pending.extend(value.as_object().into_iter().flat_map(|conditions| conditions.values()));
            files.extend(value.as_str().map(|file| path::normalize(&self.folder.join(file))));
        }
        files
    }

    /// For TypeScript 6 and earlier, the folder of `tsserver.js`.
    pub fn tsserver_folder(&self) -> Option<PathBuf> {
        Some(self.folder.join("lib")).filter(|lib| !self.is_native_typescript() && lib.join("tsserver.js").exists())
    }

    fn is_native_typescript(&self) -> bool {
        self.field("version").split('.').next().and_then(|major| major.parse::<u32>().ok()) >= Some(7)
    }

    /// For TypeScript 7 and later, the executable itself, which saves a Node process in front of it.
    pub fn native_tsc(&self) -> Option<PathBuf> {
        let system = match std::env::consts::OS {
            "macos" => "darwin",
            "windows" => "win32",
            other => other,
        };
        let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
        let native = Self::find(&format!("@typescript/typescript-{system}-{processor}"), self.folder.ancestors());
        let executable = native?.folder.join(format!("lib/tsc{}", std::env::consts::EXE_SUFFIX));
        (self.is_native_typescript() && executable.exists()).then_some(executable)
    }
}
