//! How many files to ask a server about at once. A report that cannot wait has only whole chunks, and a call that
//! comes meanwhile waits behind one, so a chunk grows only while the server is quick.

use std::path::PathBuf;
use std::time::Duration;

use crate::client::Client;

const FIRST_BYTES: u64 = 32 << 10;
const QUICK: Duration = Duration::from_millis(100);
const SLOW: Duration = Duration::from_millis(400);

pub struct Pace {
    bytes: u64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { bytes: FIRST_BYTES }
    }
}

impl Pace {
    /// The first of the files, and those after it that fit.
    pub fn chunk<'a>(&self, files: &'a [PathBuf]) -> &'a [PathBuf] {
        let totals = files.iter().take(Client::BATCH).scan(0, |total, file| {
            *total += file.metadata().map_or(0, |metadata| metadata.len());
            Some(*total)
        });
        &files[..totals.take_while(|total| *total <= self.bytes).count().max(1)]
    }

    pub fn took(&mut self, time: Duration) {
        if time < QUICK {
            self.bytes = self.bytes.saturating_mul(4).min(FIRST_BYTES << 6);
        } else if time > SLOW {
            self.bytes = FIRST_BYTES.max(self.bytes / 4);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_chunk_follows_the_servers_speed() {
        let folder = Folder::new(&[("large", &" ".repeat(40 << 10)), ("small", "")]);
        let (large, small, mut pace) = (vec![folder.at("large"); 99], vec![folder.at("small"); 99], Pace::default());
        assert_eq!(pace.chunk(&small).len(), Client::BATCH);
        let sizes = [0, 0, 200, 900, 900, 900, 0].map(|milliseconds| {
            let size = pace.chunk(&large).len();
            pace.took(Duration::from_millis(milliseconds));
            size
        });
        assert_eq!(sizes, [1, 3, 12, 12, 3, 1, 1]);
    }
}
