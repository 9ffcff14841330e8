//! The disk: roots, programs, changes and safe writes. It knows no servers.

pub mod binaries;
pub mod folders;
pub mod git;
pub mod roots;
pub mod sources;
pub mod transaction;
pub mod visible;
pub mod watcher;

use std::fs::{self, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use once_cell::sync::Lazy;

use crate::text::Text;

/// The path with links resolved and its case as on disk, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (Err(_), Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    }
}

#[derive(Debug)]
pub enum Unreadable {
    Missing,
    Folder,
    /// A pipe, a socket or a device.
    Special,
    Binary,
    TooLarge {
        size: u64,
        limit: u64,
    },
    Other(io::Error),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Missing => write!(out, "does not exist"),
            Self::Folder => write!(out, "is a folder, not a file"),
            Self::Special => write!(out, "is not a regular file"),
            Self::Binary => write!(out, "holds NUL bytes: it is binary or UTF-16, not UTF-8 text"),
            Self::TooLarge { size, limit } => {
                write!(out, "is too large: {size} bytes, past the limit of {limit} (defaults.maxFileSizeBytes)")
            }
            Self::Other(error) => write!(out, "cannot be read: {error}"),
        }
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Other(error),
        }
    }
}

/// The limit for files that we read on a server's word, and not because a call named them.
pub const ANY_SIZE: u32 = 32 << 20;

pub fn read(path: &Path, limit: u32) -> Result<Text, Unreadable> {
    read_bytes(path, limit).map(|bytes| Text::from_bytes(&bytes))
}

fn read_bytes(path: &Path, limit: u32) -> Result<Vec<u8>, Unreadable> {
    match fs::metadata(path)? {
        metadata if metadata.is_dir() => Err(Unreadable::Folder),
        metadata if !metadata.is_file() => Err(Unreadable::Special),
        metadata if metadata.len() > limit.into() => {
            Err(Unreadable::TooLarge { size: metadata.len(), limit: limit.into() })
        }
        _ => read_regular(path, limit),
    }
}

/// For what is known to be a regular file, which saves a look at it: opening a pipe would never end.
fn read_regular(path: &Path, limit: u32) -> Result<Vec<u8>, Unreadable> {
    let mut bytes = Vec::with_capacity(16 << 10);
    let size = fs::File::open(path)?.take(u64::from(limit) + 1).read_to_end(&mut bytes)? as u64;
    if size > limit.into() {
        return Err(Unreadable::TooLarge { size, limit: limit.into() });
    }
    if memchr::memchr(0, &bytes).is_some() { Err(Unreadable::Binary) } else { Ok(bytes) }
}

/// Changes whenever a file does, as far as the file system's clock can tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp(std::num::NonZeroU64);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::new(&metadata))
    }

    fn new(metadata: &Metadata) -> Self {
        static HASHER: Lazy<RandomState> = Lazy::new(RandomState::new);
        let hash = HASHER.hash_one((metadata.len(), metadata.modified().ok(), touched(metadata), identity(metadata)));
        Self(std::num::NonZeroU64::MIN | hash)
    }
}

/// When a file was last written, or moved or copied into place.
fn touched(metadata: &Metadata) -> Option<SystemTime> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let since = std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        SystemTime::UNIX_EPOCH.checked_add(since)
    }
    #[cfg(not(unix))]
    metadata.modified().ok().max(metadata.created().ok())
}

/// Tells a file or folder from another that took its name.
fn identity(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(windows)]
    return std::os::windows::fs::MetadataExt::creation_time(metadata);
}

/// Runs disk work off the threads that serve replies.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
