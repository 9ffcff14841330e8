//! Whatever a server or a model spells, the path is absolute and normal, and its URI gives it back.
#![no_main]

use std::path::{Component, Path};

use libfuzzer_sys::fuzz_target;

#[path = "../../src/path.rs"]
mod path;

fuzz_target!(|input: &str| {
    let resolved = path::resolve(input, Path::new("/project"), Path::new("/home"));
    for file in path::from_uri(input).into_iter().chain([resolved]) {
        assert!(file.is_absolute(), "{file:?}");
        assert!(!file.components().any(|part| matches!(part, Component::CurDir | Component::ParentDir)), "{file:?}");

        let uri = path::to_uri(&file);
        assert!(uri.bytes().all(|byte| byte.is_ascii_graphic() && !b"#?[]\\".contains(&byte)), "{uri}");
        assert_eq!(path::from_uri(&uri), Some(file));
    }
});
