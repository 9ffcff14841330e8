//! Copies of files, kept out of memory in temporary files that have no name and so cannot be left behind.

use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tempfile::SpooledTempFile;

/// A volume is freed when the last copy in it is dropped.
const VOLUME: u64 = 32 << 20;
const MAX_VOLUMES: usize = 16;
/// A small project never touches the disk.
const IN_MEMORY: usize = 1 << 20;

type Volume = Mutex<SpooledTempFile>;

#[derive(Default)]
pub struct Spool {
    volumes: Vec<Weak<Volume>>,
    used: u64,
}

#[derive(Clone)]
pub struct Copy {
    volume: Arc<Volume>,
    start: u64,
    length: usize,
}

impl Spool {
    /// `None` if the spool or the disk is full.
    pub fn keep(&mut self, bytes: &[u8]) -> Option<Copy> {
        let current = self.volumes.last().and_then(Weak::upgrade).filter(|_| self.used < VOLUME);
        let volume = current.or_else(|| self.new_volume())?;
        let start = self.used;
        {
            let mut file = volume.lock();
            file.seek(SeekFrom::Start(start)).and_then(|_| file.write_all(bytes)).ok()?;
        }
        self.used += bytes.len() as u64;
        Some(Copy { volume, start, length: bytes.len() })
    }

    fn new_volume(&mut self) -> Option<Arc<Volume>> {
        self.volumes.retain(|volume| volume.strong_count() > 0);
        (self.volumes.len() < MAX_VOLUMES).then(|| {
            let volume = Arc::new(Mutex::new(SpooledTempFile::new(IN_MEMORY)));
            self.volumes.push(Arc::downgrade(&volume));
            self.used = 0;
            volume
        })
    }
}

impl Copy {
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (self.volume.lock(), vec![0; self.length]);
        file.seek(SeekFrom::Start(self.start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        Some(bytes)
    }
}
