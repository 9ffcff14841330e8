//! Compiles the catalog's data files into the addon, so that adding one needs no code.

use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value};

fn main() {
    napi_build::setup();
    for folder in ["servers", "probes"] {
        let source = Path::new("src/config").join(folder);
        println!("cargo::rerun-if-changed={}", source.display());
        let target = Path::new(&env::var_os("OUT_DIR").unwrap()).join(format!("{folder}.json"));
        fs::write(target, Value::Object(by_name(&source)).to_string()).unwrap();
    }
}

fn by_name(folder: &Path) -> Map<String, Value> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();
    let entry = |file: &Path| {
        let data = serde_json::from_slice(&fs::read(file).unwrap());
        let data = data.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        (file.file_stem().unwrap().to_string_lossy().into_owned(), data)
    };
    files.iter().map(|file| entry(file)).collect()
}
