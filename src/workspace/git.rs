//! What we need of git, read from its files: running it would run a project's hooks and helpers.

use std::fs;
use std::path::{Path, PathBuf};

/// The top folder of the repository or worktree that holds a path.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// A worktree's own git folder, and the one that it shares with the others.
pub fn folders(repository: &Path) -> (PathBuf, PathBuf) {
    let pointer = |file: PathBuf| Some(fs::read_to_string(file).ok()?.trim_start_matches("gitdir:").trim().to_owned());
    let own = repository.join(pointer(repository.join(".git")).as_deref().unwrap_or(".git"));
    let shared = own.join(pointer(own.join("commondir")).unwrap_or_default());
    (own, shared)
}

/// The commit that is checked out, or the name of an unborn branch.
pub fn head(path: &Path) -> Option<String> {
    let (own, shared) = folders(repository(path)?);
    let head = fs::read_to_string(own.join("HEAD")).ok()?;
    let Some(branch) = head.trim().strip_prefix("ref: ") else { return Some(head.trim().to_owned()) };
    let packed = || {
        let refs = fs::read_to_string(shared.join("packed-refs")).ok()?;
        refs.lines().find_map(|line| Some(line.strip_suffix(branch)?.strip_suffix(' ')?.to_owned()))
    };
    // A reftable repository lists new tables whenever a ref moves.
    let tables = || fs::read_to_string(own.join("reftable/tables.list")).ok();
    let commit = fs::read_to_string(shared.join(branch)).ok().or_else(packed).or_else(tables);
    Some(commit.as_deref().unwrap_or(branch).trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn head_follows_worktrees_and_packed_refs() {
        let folder = Folder::new(&[
            ("main/.git/HEAD", "ref: refs/heads/main\n"),
            ("main/.git/refs/heads/main", "aaa\n"),
            ("main/.git/packed-refs", "bbb refs/heads/side\n"),
            ("main/.git/worktrees/side/HEAD", "ref: refs/heads/side\n"),
            ("main/.git/worktrees/side/commondir", "../..\n"),
            ("side/.git", "gitdir: ../main/.git/worktrees/side\n"),
        ]);
        assert_eq!(head(&folder.at("main/src")).as_deref(), Some("aaa"));
        assert_eq!(head(&folder.at("side")).as_deref(), Some("bbb"));
    }
}
