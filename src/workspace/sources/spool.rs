//! Copies of files, kept out of memory in temporary files that have no name and so cannot be left behind.

use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tempfile::SpooledTempFile;

/// A volume is freed when the last copy in it is dropped.
const VOLUME: u64 = 32 << 20;
const MAX_VOLUMES: usize = 16;
/// A small project never touches the disk.
const IN_MEMORY: usize = 1 << 20;

/// Its position is at its end, between uses.
type Volume = Mutex<BufWriter<SpooledTempFile>>;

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
        let is_written = volume.lock().write_all(bytes).is_ok();
        // After a failed write, the volume's end is not known.
        self.used = if is_written { start + bytes.len() as u64 } else { VOLUME };
        is_written.then(|| Copy { volume, start, length: bytes.len() })
    }

    fn new_volume(&mut self) -> Option<Arc<Volume>> {
        self.volumes.retain(|volume| volume.strong_count() > 0);
        (self.volumes.len() < MAX_VOLUMES).then(|| {
            let volume = Arc::new(Mutex::new(BufWriter::new(SpooledTempFile::new(IN_MEMORY))));
            self.volumes.push(Arc::downgrade(&volume));
            self.used = 0;
            volume
        })
    }
}

impl Copy {
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (self.volume.lock(), vec![0; self.length]);
        file.seek(SeekFrom::Start(self.start)).ok()?;
        let read = file.get_mut().read_exact(&mut bytes);
        file.seek(SeekFrom::End(0)).and(read).ok().map(|()| bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_a_copy_disturbs_no_other_in_memory_or_on_disk() {
        let text = |number: usize| format!("{number},").repeat(number * 7 % 5000).into_bytes();
        let (mut spool, mut copies) = (Spool::default(), Vec::new());
        for number in 0..400 {
            copies.push(spool.keep(&text(number)).unwrap());
            if number % 3 == 0 {
                assert_eq!(copies[number / 2].bytes(), Some(text(number / 2)));
            }
        }
        assert!(spool.used > IN_MEMORY as u64);
        assert!(copies.iter().enumerate().all(|(number, copy)| copy.bytes() == Some(text(number))));
    }
}
