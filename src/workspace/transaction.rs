//! Changing several files whole or not at all.
//!
//! Files are written in place, which keeps their mode, owner and links. None is shortened or
//! removed until all else has succeeded, so undoing needs no free space.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::path;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Write { path: PathBuf, before: Vec<u8>, after: Vec<u8> },
    Create { path: PathBuf, bytes: Vec<u8> },
    Move { from: PathBuf, to: PathBuf },
    Delete { path: PathBuf },
}

impl Step {
    /// False for a write whose file is no longer as it was planned on.
    pub fn still_applies(&self) -> bool {
        match self {
            Self::Write { path, before, .. } => fs::read(path).is_ok_and(|now| now == *before),
            _ => true,
        }
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Write { path, .. }
            | Self::Create { path, .. }
            | Self::Move { from: path, .. }
            | Self::Delete { path } => path,
        }
    }
}

#[derive(Debug)]
pub struct Failed {
    pub path: PathBuf,
    pub error: io::Error,
    /// Files that could not be put back.
    pub damaged: Vec<PathBuf>,
}

enum Undo<'a> {
    Restore(&'a Path, &'a [u8]),
    RemoveFile(&'a Path),
    RemoveFolder(&'a Path),
    MoveBack { now: PathBuf, was: &'a Path },
}

/// Writes must come first, under the names that their files have now.
pub fn commit(steps: &[Step]) -> Result<(), Failed> {
    commit_with(steps, |file, bytes| file.write_all(bytes))
}

fn commit_with(steps: &[Step], mut write: impl FnMut(&mut File, &[u8]) -> io::Result<()>) -> Result<(), Failed> {
    let (mut undo, mut bins) = (Vec::new(), Vec::new());
    let mut attempt = || {
        let at = |step: &Step| {
            let path = step.path().to_owned();
            move |error| (path, error)
        };
        for step in steps {
            match step {
                Step::Write { path, before, after } => {
                    let mut file = open(path).map_err(at(step))?;
                    undo.push(Undo::Restore(path, before));
                    write(&mut file, after).map_err(at(step))?;
                }
                Step::Create { path, bytes } => {
                    make_folders(path::folder(path), &mut undo).map_err(at(step))?;
                    let mut file = File::create_new(path).map_err(at(step))?;
                    undo.push(Undo::RemoveFile(path));
                    write(&mut file, bytes).map_err(at(step))?;
                }
                Step::Move { from, to } => {
                    make_folders(path::folder(to), &mut undo).and_then(|()| rename(from, to)).map_err(at(step))?;
                    undo.push(Undo::MoveBack { now: to.clone(), was: from });
                }
                Step::Delete { path } => {
                    let bin = tempfile::Builder::new().prefix(".deleted-").tempdir_in(path::folder(path));
                    let bin = bin.map_err(at(step))?.keep();
                    bins.push(bin.clone());
                    fs::rename(path, bin.join("it")).map_err(at(step))?;
                    undo.push(Undo::MoveBack { now: bin.join("it"), was: path });
                }
            }
        }
        for step in steps {
            if let Step::Write { path, before, after } = step
                && after.len() < before.len()
            {
                open(&after_moves(path, &undo)).and_then(|file| file.set_len(after.len() as u64)).map_err(at(step))?;
            }
        }
        Ok(())
    };
    let Err((path, error)) = attempt() else {
        for bin in &bins {
            let _ = fs::remove_dir_all(after_moves(bin, &undo));
        }
        return Ok(());
    };
    let damaged = undo.iter().rev().filter_map(|undo| revert(undo).err()).collect();
    // Only an empty bin goes: one that still holds a file holds its only copy.
    for bin in &bins {
        let _ = fs::remove_dir(bin);
    }
    Err(Failed { path, error, damaged })
}

fn open(path: &Path) -> io::Result<File> {
    // The superuser could write to it, but its owner has said not to.
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    OpenOptions::new().write(true).open(path)
}

/// Whether moving `from` to `to` would replace something. Where case is ignored, a new spelling finds the file itself.
pub fn is_taken(to: &Path, from: &Path) -> bool {
    to.symlink_metadata().is_ok() && (to.is_symlink() || to == from || super::real(to) != from)
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if is_taken(to, from) { Err(io::ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
}

fn make_folders<'a>(folder: &'a Path, undo: &mut Vec<Undo<'a>>) -> io::Result<()> {
    if !folder.exists() {
        make_folders(path::folder(folder), undo)?;
        fs::create_dir(folder)?;
        undo.push(Undo::RemoveFolder(folder));
    }
    Ok(())
}

fn after_moves(path: &Path, undo: &[Undo]) -> PathBuf {
    undo.iter().fold(path.to_owned(), |path, undo| match undo {
        Undo::MoveBack { now, was } => path::moved(&path, was, now).unwrap_or(path),
        _ => path,
    })
}

fn revert(undo: &Undo) -> Result<(), PathBuf> {
    let (path, result) = match *undo {
        Undo::Restore(path, bytes) => (
            path,
            open(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64))),
        ),
        Undo::RemoveFile(path) => (path, fs::remove_file(path)),
        // One that stays behind loses nothing.
        Undo::RemoveFolder(path) => (path, fs::remove_dir(path).or(Ok(()))),
        Undo::MoveBack { ref now, was } => (was, fs::rename(now, was)),
    };
    result.map_err(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;
    use crate::workspace::visible::Visible;

    const FILES: [(&str, &str); 4] = [("d/long", "long text"), ("gone", "bye"), ("short", "ab"), ("stays", "s")];

    fn steps(folder: &Folder) -> Vec<Step> {
        vec![
            Step::Write { path: folder.at("d/long"), before: b"long text".into(), after: b"cut".into() },
            Step::Write { path: folder.at("short"), before: b"ab".into(), after: b"grown".into() },
            Step::Move { from: folder.at("d"), to: folder.at("e/f") },
            Step::Delete { path: folder.at("gone") },
            Step::Create { path: folder.at("new/file"), bytes: b"fresh".into() },
        ]
    }

    fn check(folder: &Folder, expected: &[(&str, &str)]) {
        let files = Visible::new(&folder.path, Default::default()).files(&folder.path, 99).unwrap();
        let found: Vec<_> =
            files.iter().map(|file| (path::display(file, &folder.path), fs::read_to_string(file).unwrap())).collect();
        assert_eq!(found.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), expected);
        assert_eq!(fs::read_dir(&folder.path).unwrap().count(), expected.len(), "a folder was left behind");
    }

    #[test]
    fn every_step_lands() {
        let folder = Folder::new(&FILES);
        commit(&steps(&folder)).unwrap();
        check(&folder, &[("e/f/long", "cut"), ("new/file", "fresh"), ("short", "grown"), ("stays", "s")]);
    }

    #[test]
    fn a_disk_that_fills_at_any_byte_restores_every_file() {
        for mut room in 0.."cutgrownfresh".len() {
            let folder = Folder::new(&FILES);
            let failed = commit_with(&steps(&folder), |file, bytes| {
                file.write_all(&bytes[..bytes.len().min(room)])?;
                room = room.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
                Ok(())
            });
            let failed = failed.unwrap_err();
            assert_eq!((failed.error.kind(), failed.damaged), (io::ErrorKind::StorageFull, Vec::new()));
            check(&folder, &FILES);
        }
    }

    #[test]
    fn a_read_only_file_or_a_taken_name_restores_every_file() {
        let folder = Folder::new(&FILES);
        let onto = Step::Move { from: folder.at("short"), to: folder.at("stays") };
        assert_eq!(
            commit(&[steps(&folder), vec![onto]].concat()).unwrap_err().error.kind(),
            io::ErrorKind::AlreadyExists
        );
        check(&folder, &FILES);

        let mut permissions = fs::metadata(folder.at("short")).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.at("short"), permissions).unwrap();
        assert_eq!(commit(&steps(&folder)).unwrap_err().path, folder.at("short"));
        check(&folder, &FILES);
    }
}
