//! Shared by the unit tests.

use std::fs;
use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};

/// Property tests that are quick, and the same on every run.
pub fn seeded() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A temporary folder of files.
pub struct Folder {
    pub path: PathBuf,
    _keep: tempfile::TempDir,
}

impl Folder {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let keep = tempfile::tempdir().unwrap();
        let folder = Self { path: crate::workspace::real(keep.path()), _keep: keep };
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn at(&self, name: &str) -> PathBuf {
        crate::path::normalize(&self.path.join(name))
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), text).unwrap();
    }
}
