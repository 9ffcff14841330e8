//! Go files for another system or build tag. gopls searches one build at a time, that of the file that it is asked about.

use std::path::{Path, PathBuf};

use super::places::Hit;
use super::target::Target;
use super::{Call, Operation};
use crate::failure::Result;
use crate::path;
use crate::text::wording::some_of;
use crate::text::words::{code_only, occurrences};

/// Each other build is a load of its own.
const MAX_FILES: usize = 20;
/// The endings of file names that go takes for a system or a processor.
const PORTS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 \
    windows zos 386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm";

/// A use of the target in each of these files that is built only sometimes.
pub async fn uses(call: &Call<'_>, target: &Target, mut files: Vec<PathBuf>) -> Result<Vec<Target>> {
    let (name, own) = (target.name().to_owned(), target.file.clone());
    let constrained = call.project.sources(move |sources| {
        let is_wanted = |file: &PathBuf| sources.text(file).is_some_and(|text| is_constrained(file, text.as_str()));
        files.retain(|file| *file != own && is_wanted(file) && sources.mentions(file, &name));
        files
    });
    let files = constrained.await.unwrap_or_default();
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let place = |hits: Vec<Hit>| hits.first().map(|hit| (hit.source.clone(), hit.range.start));
    let definition = place(target.ask(call, Operation::Definition).await?);
    let (mut uses, mut missed) = (Vec::new(), Vec::from_iter(files.iter().skip(MAX_FILES)));
    for file in files.iter().take(MAX_FILES) {
        let text = target.client.open(file)?;
        let offsets: Vec<_> = occurrences(&code_only(text.as_str(), &["//", "/*"]), target.name()).collect();
        for offset in offsets {
            let candidate = Target { client: target.client.clone(), file: file.clone(), text: text.clone(), offset };
            match candidate.ask(call, Operation::Definition).await.map(place) {
                Ok(found) if found == definition => uses.push(candidate),
                Ok(_) => continue,
                Err(failure) if failure.ends_check() => return Err(failure),
                Err(_) => missed.push(file),
            }
            break;
        }
    }
    if !missed.is_empty() {
        let names = some_of(missed.iter().map(|file| call.project.display(file)), 3);
        call.note(format!("These mention the name, but are for another build and were not searched: {names}."));
    }
    Ok(uses)
}

fn is_constrained(file: &Path, text: &str) -> bool {
    let name = path::name(file);
    let ending = name.trim_end_matches(".go").trim_end_matches("_test").rsplit_once('_').map(|(_, ending)| ending);
    let mut header = text.lines().take_while(|line| !line.starts_with("package "));
    PORTS.split(' ').any(|port| Some(port) == ending) || header.any(|line| line.starts_with("//go:build"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_or_a_directive_constrains_a_file() {
        let check = |name, text| is_constrained(Path::new(name), text);
        assert!(
            check("a_windows.go", "") && check("a_arm64_test.go", "") && check("a.go", "//go:build e2e\n\npackage a")
        );
        assert!(!check("windows.go", "") && !check("a_test.go", "package a\n//go:build late"));
    }
}
