//! The project's code files as last seen: which of them mention a name, and what one said before it changed.

mod spool;
mod word_filter;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::spool::{Copy, Spool};
use self::word_filter::{Word, WordFilter};
use super::visible::Visible;
use super::watcher::{Feed, Kind};
use super::{ANY_SIZE, read_bytes, read_regular};
use crate::config::Languages;
use crate::path;
use crate::text::{Text, words};

/// A folder with more files than this is no project.
pub const MAX_FILES: usize = 200_000;
/// Reading more than this would cost more than the false ones among them do.
const FEW_CANDIDATES: usize = 100;

pub struct Sources {
    top: PathBuf,
    feed: Feed,
    visible: Visible,
    languages: Arc<Languages>,
    spool: Spool,
    files: BTreeMap<PathBuf, File>,
    edits: Edits,
    revision: u64,
    /// Of the files as they were last listed.
    total_size: usize,
}

struct File {
    words: WordFilter,
    copy: Option<Copy>,
    size: usize,
}

impl File {
    fn new(bytes: &[u8], spool: &mut Spool) -> Self {
        Self { words: WordFilter::new(&String::from_utf8_lossy(bytes)), copy: spool.keep(bytes), size: bytes.len() }
    }
}

/// What a file was before a change.
#[derive(Clone)]
pub enum Before {
    Absent,
    Spooled(Copy),
    Read(Arc<Text>),
    Unknown,
}

impl Before {
    pub fn text(&self) -> Option<Arc<Text>> {
        match self {
            Self::Spooled(copy) => copy.bytes().map(|bytes| Arc::new(Text::from_bytes(&bytes))),
            Self::Read(text) => Some(text.clone()),
            Self::Absent | Self::Unknown => None,
        }
    }
}

#[derive(Default)]
pub struct Edits {
    /// The visible code files whose text changed.
    pub code: BTreeMap<PathBuf, Before>,
    /// The other files and package lists that changed, visible or not.
    pub other: std::collections::BTreeSet<PathBuf>,
}

impl Sources {
    /// Reads every visible code file below `top`, the root of `feed`. `None` past [`MAX_FILES`].
    pub fn new(top: &Path, feed: Feed, visible: Visible, languages: Arc<Languages>) -> Option<Self> {
        let (spool, files, edits) = Default::default();
        let mut sources =
            Self { top: top.to_owned(), feed, visible, languages, spool, files, edits, revision: 0, total_size: 0 };
        sources.list()?;
        Some(sources)
    }

    fn list(&mut self) -> Option<()> {
        let mut files = self.visible.files(&self.top, MAX_FILES)?;
        files.retain(|file| self.languages.is_code(file));
        let mut known = std::mem::take(&mut self.files);
        let entry = |path: PathBuf| {
            let read = || Some(File::new(&read_regular(&path, ANY_SIZE).ok()?, &mut self.spool));
            known.remove(&path).or_else(read).map(|file| (path, file))
        };
        self.files = files.into_iter().filter_map(entry).collect();
        self.total_size = self.files.values().map(|file| file.size).sum();
        Some(())
    }

    /// Whether `refresh` would certainly find nothing. It never blocks.
    pub fn is_fresh(&self) -> bool {
        self.feed.is_quiet()
    }

    /// Catches up with the disk.
    pub fn refresh(&mut self) {
        let mut changes = self.feed.take();
        changes
            .retain(|path, change| path.starts_with(&self.top) && (!change.is_folder || change.kind == Kind::Changed));
        let rules_changed = changes.keys().any(|path| path::name(path) == ".gitignore");
        self.revision += u64::from(rules_changed || changes.values().any(|change| change.kind != Kind::Changed));
        if rules_changed {
            self.visible.forget_rules();
        }
        for (path, change) in changes {
            if !self.languages.is_code(&path) || !self.visible.file(&path) || path.is_symlink() {
                self.edits.other.insert(path);
                continue;
            }
            let bytes = read_bytes(&path, ANY_SIZE).ok();
            let before = match self.files.get(&path).map(|file| &file.copy) {
                Some(Some(copy)) if bytes.is_some() && copy.bytes() == bytes => continue,
                Some(Some(copy)) => Before::Spooled(copy.clone()),
                None if bytes.is_none() => continue,
                None if change.kind == Kind::Created => Before::Absent,
                _ => Before::Unknown,
            };
            match bytes {
                Some(bytes) => self.files.insert(path.clone(), File::new(&bytes, &mut self.spool)),
                None => self.files.remove(&path),
            };
            self.edits.code.entry(path).or_insert(before);
        }
        if rules_changed {
            self.list();
        }
    }

    /// All that has changed since the last take.
    pub fn take_edits(&mut self) -> Edits {
        self.refresh();
        std::mem::take(&mut self.edits)
    }

    /// The code files that the next take would give.
    pub fn edited(&self) -> impl Iterator<Item = &PathBuf> {
        self.edits.code.keys()
    }

    /// Rises when a file comes or goes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_visible(&mut self, file: &Path) -> bool {
        self.visible.file(file)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn size(&self, path: &Path) -> usize {
        self.files.get(path).map_or(0, |file| file.size)
    }

    pub fn total_size(&self) -> usize {
        self.total_size
    }

    pub fn text(&self, path: &Path) -> Option<Text> {
        let copy = self.files.get(path).and_then(|file| file.copy.as_ref()?.bytes());
        copy.or_else(|| read_bytes(path, ANY_SIZE).ok()).map(|bytes| Text::from_bytes(&bytes))
    }

    /// The files that may hold one of the words: all that do, and about one in a thousand of the rest for each word.
    pub fn candidates<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = &PathBuf> {
        let names: Vec<_> = names.into_iter().map(Word::new).collect();
        let may_hold = move |file: &File| names.iter().any(|&name| file.words.may_hold(name));
        self.files.iter().filter(move |(_, file)| may_hold(file)).map(|(path, _)| path)
    }

    /// The candidates for one name that pass a test. Where they are few, those that do not hold it are left out.
    pub fn likely(&self, name: &str, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let files: Vec<_> = self.candidates([name]).filter(|file| is_wanted(file)).collect();
        let are_few = files.len() <= FEW_CANDIDATES;
        files.into_iter().filter(|file| !are_few || self.mentions(file, name)).cloned().collect()
    }

    /// Whether a file holds a name as a whole word.
    pub fn mentions(&self, path: &Path, name: &str) -> bool {
        self.text(path).is_some_and(|text| words::mentions(text.as_str(), name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;
    use crate::workspace::watcher::Watcher;

    impl Sources {
        pub fn of(folder: &Folder) -> Self {
            let feed = Arc::new(Watcher::default()).feed(&folder.path);
            let (visible, languages) =
                (Visible::new(&folder.path, Default::default()), Languages::new(&BTreeMap::new()));
            Self::new(&folder.path, feed, visible, Arc::new(languages)).unwrap()
        }
    }

    #[test]
    fn edits_keep_the_text_from_before_the_first() {
        let folder = Folder::new(&[("a.py", "one"), ("b.py", "same"), ("c.py", "gone"), (".gitignore", "gen.py")]);
        let mut sources = Sources::of(&folder);
        folder.write("a.py", "two");
        sources.refresh();
        for (name, text) in [("a.py", "three"), ("b.py", "same"), ("d.py", "three"), ("gen.py", "three")] {
            folder.write(name, text);
        }
        std::fs::remove_file(folder.at("c.py")).unwrap();
        let edits = sources.take_edits();
        let before = |before: &Before| before.text().map(|text| text.as_str().to_owned());
        let code: Vec<_> = edits.code.iter().map(|(file, was)| (path::name(file).into_owned(), before(was))).collect();
        assert_eq!(
            code,
            [("a.py".into(), Some("one".into())), ("c.py".into(), Some("gone".into())), ("d.py".into(), None)]
        );
        assert_eq!(edits.other, [folder.at("gen.py")].into());
        assert_eq!(sources.candidates(["three"]).collect::<Vec<_>>(), [&folder.at("a.py"), &folder.at("d.py")]);
        assert!(sources.take_edits().code.is_empty());
    }
}
