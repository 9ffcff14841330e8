//! inotify, read with no thread in between. The kernel queues an event before the call that caused
//! it returns, so an empty queue proves that nothing has changed.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

pub struct Events {
    queue: OwnedFd,
    folders: HashMap<i32, PathBuf>,
    watches: HashMap<PathBuf, i32>,
}

impl Events {
    pub fn new() -> io::Result<Self> {
        let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?;
        Ok(Self { queue, folders: HashMap::new(), watches: HashMap::new() })
    }

    /// Folders are watched one by one, so roots need nothing.
    pub fn set_roots(&mut self, _roots: &BTreeSet<PathBuf>) -> io::Result<()> {
        Ok(())
    }

    pub fn watch(&mut self, folder: &Path) -> io::Result<()> {
        let entries = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE | WatchFlags::MODIFY;
        let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF | WatchFlags::ONLYDIR | WatchFlags::EXCL_UNLINK;
        let watch = match inotify::add_watch(&self.queue, folder, entries | itself) {
            // What we cannot read, no server can.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => return Ok(()),
            result => result?,
        };
        // A moved folder keeps its watch, which its old name must not take away.
        if let Some(old_name) = self.folders.insert(watch, folder.to_owned()) {
            self.watches.remove(&old_name);
        }
        self.watches.insert(folder.to_owned(), watch);
        Ok(())
    }

    pub fn unwatch(&mut self, folder: &Path) {
        if let Some(watch) = self.watches.remove(folder) {
            self.folders.remove(&watch);
            // It fails for a deleted folder, whose watch went with it.
            let _ = inotify::remove_watch(&self.queue, watch);
        }
    }

    pub fn is_quiet(&self) -> bool {
        rustix::io::ioctl_fionread(&self.queue) == Ok(0)
    }

    /// The paths that something happened to, or `None` if events were lost.
    pub fn drain(&mut self) -> Option<BTreeSet<PathBuf>> {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut reader = inotify::Reader::new(&self.queue, &mut buffer);
        let mut paths = Some(BTreeSet::new());
        loop {
            let event = match reader.next() {
                Ok(event) => event,
                Err(Errno::INTR) => continue,
                Err(Errno::AGAIN) => return paths,
                Err(_) => return None,
            };
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                paths = None;
            }
            if let (Some(paths), Some(folder)) = (&mut paths, self.folders.get(&event.wd())) {
                let entry = event.file_name().map(|name| folder.join(OsStr::from_bytes(name.to_bytes())));
                paths.insert(entry.unwrap_or_else(|| folder.clone()));
            }
        }
    }
}
