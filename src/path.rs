//! Paths and `file:` URIs. Servers respell URIs, so everything is keyed by path.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Resolves a path as pi's own tools do: `@`, `~`, a `file:` URL, or relative to `cwd`.
pub fn resolve(input: &str, cwd: &Path, home: &Path) -> PathBuf {
    let input = input.strip_prefix('@').unwrap_or(input);
    let in_home = input.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(std::path::is_separator));
    normalize(&match in_home {
        Some(rest) => home.join(rest.trim_start_matches(std::path::is_separator)),
        None => from_uri(input).unwrap_or_else(|| cwd.join(input)),
    })
}

/// Removes `.` and `..` without looking at the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

/// The path as people and the model see it: relative to `cwd` when inside it, with forward slashes.
pub fn display(path: &Path, cwd: &Path) -> String {
    let shown = path.strip_prefix(cwd).unwrap_or(path).to_string_lossy();
    match &*shown {
        "" => ".".to_owned(),
        _ if cfg!(windows) => shown.replace('\\', "/"),
        _ => shown.into_owned(),
    }
}

/// The last component, or "" for a root.
pub fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The folder that holds `path`; a root is its own.
pub fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `folder.join(name)` with no spare room, which in a list of all a project's files would double its size.
pub fn child(folder: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.extend([folder.as_os_str(), name]);
    path
}

/// What an import calls a file: its name less the extension, or for an entry file the name of its folder.
pub fn module_name(file: &Path) -> Cow<'_, str> {
    if is_entry(file) { name(folder(file)) } else { Cow::Owned(stem(file)) }
}

/// Whether importing its folder gives this file.
pub fn is_entry(file: &Path) -> bool {
    matches!(&*stem(file), "index" | "__init__")
}

/// The name less its extension, of which `.d.ts` is one.
pub fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().trim_end_matches(".d").to_owned()
}

/// Where `path` is once `from` has moved to `to`, if it moves with it.
pub fn moved(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(normalize(&to.join(path.strip_prefix(from).ok()?)))
}

pub fn to_uri(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

/// The path of a local `file:` URI.
pub fn from_uri(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(|path| normalize(Path::new(&path)))
}

fn encode(path: &str, windows: bool) -> String {
    let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
    if !windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace('\\', "/");
    match (path.strip_prefix("//"), path.split_once(':')) {
        (Some(share), _) => format!("file://{}", escape(share)),
        (None, Some((drive, rest))) => format!("file:///{drive}:{}", escape(rest)),
        (None, None) => format!("file://{}", escape(&path)),
    }
}

// Not a URL parser: servers send raw `#`, `?` and `\` that are part of a name.
fn decode(uri: &str, windows: bool) -> Option<String> {
    let rest = uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:")).map(|_| &uri[5..])?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", rest),
    };
    let path = percent_decode_str(path).decode_utf8().ok().filter(|path| path.starts_with('/'))?;
    let local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if !windows {
        return local.then(|| path.into_owned());
    }
    let path = match path.as_bytes() {
        [b'/', drive, b':', ..] if local => format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
        _ if local => return None,
        _ => format!("//{host}{path}"),
    };
    Some(path.replace('/', "\\"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn respelled_uris_give_one_path() {
        for uri in ["file:///a%40b/%5Bid%5D%20%C3%A9%231", "file:///a@b/[id] é#1", "FILE://localhost/a@b/[id] é#1"] {
            assert_eq!(decode(uri, false).as_deref(), Some("/a@b/[id] é#1"));
        }
        for uri in ["file:///c%3A/Src/a.ts", "file:///C:/Src/a.ts", "file:/c:/Src/a.ts"] {
            assert_eq!(decode(uri, true).as_deref(), Some(r"C:\Src\a.ts"));
        }
        assert_eq!(encode(r"C:\My Src\a.ts", true), "file:///C:/My%20Src/a.ts");
        assert_eq!(encode(r"\\host\share\a.ts", true), "file://host/share/a.ts");
        assert_eq!(decode("file://host/share/a.ts", true).as_deref(), Some(r"\\host\share\a.ts"));
    }

    #[test]
    fn an_entry_file_is_imported_by_its_folder() {
        let files = ["/p/a/b.d.ts", "/p/a/b.test.py", "/p/a/index.d.ts", "/p/a/__init__.py"];
        assert_eq!(files.map(|file| module_name(Path::new(file))), ["b", "b.test", "a", "a"]);
    }

    #[test]
    fn remote_uris_have_no_path() {
        for uri in ["https://example.com/a", "jdt://contents/a", "file://host/a", "file:", "file:a", "é"] {
            assert_eq!(decode(uri, false), None);
        }
    }

    #[cfg(unix)]
    #[test]
    fn paths_resolve_as_in_pi() {
        let check = |input, expected| {
            assert_eq!(resolve(input, Path::new("/work"), Path::new("/home")), Path::new(expected));
        };
        check("@src/../a.ts", "/work/a.ts");
        check("~/a.ts", "/home/a.ts");
        check("~a.ts", "/work/~a.ts");
        check("/b/./a.ts", "/b/a.ts");
        check("file:///b/a%20b.ts", "/b/a b.ts");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_uri_gives_its_path_back(names in prop::collection::vec("[^/\\\\\0]{1,8}", 1..4)) {
            let unix = format!("/{}", names.join("/"));
            prop_assert_eq!(decode(&encode(&unix, false), false), Some(unix));
            let windows = format!("D:\\{}", names.join("\\"));
            prop_assert_eq!(decode(&encode(&windows, true), true), Some(windows));
        }
    }
}
