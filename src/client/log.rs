//! The recent output of each server, and with `--lsp-log` a file of it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::time::SystemTime;

use parking_lot::Mutex;
use serde::Deserialize;

use crate::process::Tail;
use crate::text::wording::{clip, plain};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Crashes and servers' own errors.
    Error,
    Warn,
    /// Starts, stops, stderr and servers' messages.
    Info,
    /// Each request's method and time.
    Debug,
    /// The start of each message.
    Trace,
}

#[derive(Default)]
pub struct Log {
    recent: Mutex<BTreeMap<String, Tail>>,
    file: Mutex<Option<(Level, File)>>,
}

impl Log {
    /// A flooding server must not fill the disk.
    pub const MAX_FILE: u64 = 64 << 20;

    pub fn also_to(&self, level: Level, file: File) {
        *self.file.lock() = Some((level, file));
    }

    pub fn write(&self, server: &str, level: Level, line: impl FnOnce() -> String) {
        let mut file = self.file.lock();
        let file = file.as_mut().filter(|(wanted, _)| level <= *wanted).map(|(_, file)| file);
        if level > Level::Info && file.is_none() {
            return;
        }
        let line = plain(&clip(&line(), 2000));
        if let Some(file) = file.filter(|file| file.metadata().is_ok_and(|metadata| metadata.len() < Self::MAX_FILE)) {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
            let _ = file.write_all(format!("{now:.3} {server} {level:?}: {line}\n").as_bytes());
        }
        self.recent.lock().entry(server.to_owned()).or_insert_with(|| Tail::new(8 << 10)).push(&line);
    }

    pub fn recent(&self) -> Vec<(String, String)> {
        self.recent.lock().iter().map(|(server, tail)| (server.clone(), tail.text())).collect()
    }
}
