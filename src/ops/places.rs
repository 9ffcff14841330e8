//! From a server's locations to sorted rows with their source lines. Only the rows that are shown are read.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Range;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Call, Request};
use crate::client::{Client, value};
use crate::config::{globs, is_glob};
use crate::failure::{Failure, Result, Status};
use crate::rpc::Raw;
use crate::text::wording::{clip, count, plain};
use crate::text::{Point, Text, words};
use crate::{path, workspace};

const LINE_WIDTH: usize = 160;
const ARCHIVE_SCHEME: &str = "jdt:";
const ARCHIVE_LINES: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    File(PathBuf),
    /// Inside an archive, or remote.
    Uri(String),
}

/// A place as a server gave it.
#[derive(Clone)]
pub struct Hit {
    pub client: Arc<Client>,
    pub source: Arc<Source>,
    pub range: Range,
    /// The whole declaration, if the server said.
    pub extent: Option<Range>,
    pub symbol: Option<Box<Symbol>>,
}

#[derive(Clone, Debug, Default)]
pub struct Symbol {
    pub name: String,
    pub kind: &'static str,
    pub container: Option<String>,
    pub depth: usize,
    /// Shown after the name.
    pub remark: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Source,
    pub at: Point,
    /// Its line, or for a place in an archive a few.
    pub text: String,
    pub symbol: Option<Symbol>,
}

#[derive(Default)]
pub struct Listing {
    pub rows: Vec<Place>,
    /// Before any cut.
    pub total: usize,
    pub files: usize,
}

/// Turns URIs into real paths, at one look at the disk a folder and one a file.
#[derive(Default)]
pub struct Locator {
    sources: HashMap<String, Option<Arc<Source>>>,
    folders: HashMap<PathBuf, PathBuf>,
}

impl Locator {
    /// `None` for a file that is gone.
    pub fn hit(&mut self, client: &Arc<Client>, uri: &str, range: Range) -> Option<Hit> {
        if !self.sources.contains_key(uri) {
            let source = match path::from_uri(uri) {
                Some(file) => self.real(&file).map(Source::File),
                None => Some(Source::Uri(plain(uri))),
            };
            self.sources.insert(uri.to_owned(), source.map(Arc::new));
        }
        Some(Hit { client: client.clone(), source: self.sources[uri].clone()?, range, extent: None, symbol: None })
    }

    fn real(&mut self, file: &Path) -> Option<PathBuf> {
        let folder =
            self.folders.entry(path::folder(file).to_owned()).or_insert_with_key(|folder| workspace::real(folder));
        let file = folder.join(file.file_name().unwrap_or_default());
        // Elsewhere, its case may differ from the disk's.
        let is_real = !file.symlink_metadata().ok()?.is_symlink() && cfg!(target_os = "linux");
        Some(if is_real { file } else { workspace::real(&file) })
    }
}

/// Decodes locations or links. A bad one costs only itself.
pub fn hits(call: &Call, client: &Arc<Client>, raw: &Raw) -> Vec<Hit> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Wire<'a> {
        #[serde(borrow, alias = "targetUri")]
        uri: Cow<'a, str>,
        #[serde(alias = "targetSelectionRange")]
        range: Range,
        target_range: Option<Range>,
    }
    let decoded: Vec<Wire> = serde_json::from_str(raw.get()).unwrap_or_else(|_| {
        let list = serde_json::from_str::<Option<Vec<&RawValue>>>(raw.get());
        let list = list.unwrap_or_else(|_| Some(vec![&**raw])).unwrap_or_default();
        let decoded: Vec<_> = list.iter().filter_map(|item| serde_json::from_str(item.get()).ok()).collect();
        note_malformed(call, client, list.len() - decoded.len());
        decoded
    });
    let mut locator = Locator::default();
    decoded
        .iter()
        .filter_map(|wire| Some(Hit { extent: wire.target_range, ..locator.hit(client, &wire.uri, wire.range)? }))
        .collect()
}

pub fn note_malformed(call: &Call, client: &Client, number: usize) {
    if number > 0 {
        call.incomplete(format!("{} gave {} that could not be read.", client.id(), count(number, "result")));
    }
}

impl Hit {
    pub fn file(&self) -> Option<&Path> {
        match &*self.source {
            Source::File(file) => Some(file),
            Source::Uri(_) => None,
        }
    }

    /// Its byte in `text`. Servers often point at a keyword or a comment before a symbol, which is no use as a target.
    pub fn offset(&self, text: &Text) -> usize {
        let [start, end] =
            [self.range.start, self.range.end].map(|position| text.offset(position, self.client.encoding()));
        let Some(symbol) = &self.symbol else { return start };
        let name = bare_name(&symbol.name);
        let span = &text.as_str()[start..end.max(text.line_span(self.range.start.line as usize).end)];
        let comments = self
            .file()
            .and_then(|file| self.client.launch.languages.of(file))
            .map_or(&[][..], |language| &language.comments);
        if span.starts_with(name) {
            return start;
        }
        start + words::occurrences(&words::code_only(span, comments), name).next().unwrap_or(0)
    }

    /// The text that it points into. A remote URI is never fetched.
    pub async fn text(&self) -> Option<Arc<Text>> {
        match &*self.source {
            Source::File(file) => self.client.text(file),
            Source::Uri(uri) => {
                let method = self
                    .client
                    .launch
                    .server
                    .strategies
                    .archive_request
                    .as_deref()
                    .filter(|_| uri.starts_with(ARCHIVE_SCHEME))?;
                let source: Value = value(&self.client.request(method, json!({ "uri": uri })).await.ok()?);
                Some(Arc::new(Text::new(source.as_str()?)))
            }
        }
    }
}

/// `(*Parser).parse` and `parse(int)` are both written `parse` where they are declared.
pub fn bare_name(name: &str) -> &str {
    let cut = name
        .char_indices()
        .find(|&(at, character)| at > 0 && matches!(character, '(' | '<' | '['))
        .map_or(name, |(at, _)| &name[..at]);
    let cut = if name.starts_with('(') { name } else { cut };
    cut.rsplit(['.', ':', '#', '/', ' ']).find(|part| !part.is_empty()).unwrap_or(name)
}

pub fn sort(hits: &mut Vec<Hit>) {
    let by_source = |a: &Hit, b: &Hit| {
        if Arc::ptr_eq(&a.source, &b.source) { std::cmp::Ordering::Equal } else { a.source.cmp(&b.source) }
    };
    hits.sort_by(|a, b| by_source(a, b).then(a.range.start.cmp(&b.range.start)));
    hits.dedup_by(|a, b| a.range.start == b.range.start && by_source(a, b).is_eq());
}

/// Keeps the hits in the request's `within`.
pub fn narrow(call: &Call, request: &Request, hits: &mut Vec<Hit>) -> Result<()> {
    if let Some(within) = &request.within {
        let holds = selector(call, within)?;
        hits.retain(|hit| hit.file().is_some_and(&holds));
    }
    Ok(())
}

/// A test for the files that a path or a glob means.
pub fn selector(call: &Call, pattern: &str) -> Result<impl Fn(&Path) -> bool + use<>> {
    let (named, cwd) = (call.project.real(pattern), call.project.place.cwd.clone());
    let glob = if named.exists() {
        None
    } else if is_glob(pattern) {
        let relative =
            if pattern.contains('/') { format!("/{}", path::display(&named, &cwd)) } else { pattern.to_owned() };
        Some(globs(&[relative]).map_err(|error| Status::BadInput.because(format!("{error}.")))?)
    } else {
        return Err(Status::BadInput.because(format!("{} does not exist.", call.project.display(&named))));
    };
    Ok(move |file: &Path| match &glob {
        Some(glob) => glob.is_match(path::display(file, &cwd).trim_start_matches('/')),
        None => file.starts_with(&named),
    })
}

/// The first `limit` hits as rows, in their order.
pub async fn list(call: &Call<'_>, hits: &[Hit], limit: usize) -> Result<Listing> {
    let mut texts: HashMap<&Source, Option<Arc<Text>>> = HashMap::new();
    let mut rows = Vec::new();
    for hit in hits.iter().take(limit) {
        if !texts.contains_key(&*hit.source) {
            if let Some(file) = hit.file() {
                call.project.note_lead(file, &hit.client.launch);
            }
            texts.insert(&hit.source, hit.text().await);
        }
        let (at, text) = match (&texts[&*hit.source], hit.file()) {
            (Some(text), Some(file)) => {
                require_same_first_line(&hit.client, file, text, hit.range.start.line)?;
                let at = text.point(hit.offset(text));
                (at, excerpt(text, at))
            }
            // The model cannot read an archive itself.
            (Some(text), None) => {
                let at = text.point(hit.offset(text));
                (at, lines(text, at.line as usize - 1, if hits.len() == 1 { ARCHIVE_LINES } else { 1 }))
            }
            (None, _) => (Point::unconverted(hit.range.start), String::new()),
        };
        rows.push(Place { source: (*hit.source).clone(), at, text, symbol: hit.symbol.as_deref().cloned() });
    }
    let files = hits.chunk_by(|a, b| Arc::ptr_eq(&a.source, &b.source) || a.source == b.source).count();
    Ok(Listing { rows, total: hits.len(), files })
}

/// Servers that read a file themselves differ on whether its byte order mark is a column. An open file has none.
pub fn require_same_first_line(client: &Client, file: &Path, text: &Text, line: u32) -> Result<()> {
    if line == 0 && text.has_bom() && client.version(file).is_none() && client.open(file).is_ok() {
        return Err(Failure::outdated("Too many files with a byte order mark have a match on their first line."));
    }
    Ok(())
}

/// A point's line, or the part of a long one around it.
fn excerpt(text: &Text, at: Point) -> String {
    let line = text.line(at.line as usize - 1);
    let skip = if line.trim().len() > LINE_WIDTH { (at.character as usize).saturating_sub(LINE_WIDTH / 2) } else { 0 };
    let rest = line.char_indices().nth(skip).map_or("", |(offset, _)| &line[offset..]);
    plain(&format!("{}{}", if skip > 0 { "…" } else { "" }, clip(rest.trim(), LINE_WIDTH)))
}

pub fn lines(text: &Text, first: usize, count: usize) -> String {
    let lines = (first..text.line_count().min(first + count)).map(|line| plain(&clip(text.line(line), 2 * LINE_WIDTH)));
    lines.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_their_decoration() {
        for name in [
            "parse",
            "(*Parser).parse",
            "parse(java.lang.String)",
            "Parser::parse",
            "parse<T>",
            "pkg/x.parse",
            "parse()",
        ] {
            assert_eq!(bare_name(name), "parse", "{name}");
        }
    }

    #[test]
    fn a_long_line_is_cut_around_the_place() {
        let text = Text::new(&format!("{}needle{}", "é".repeat(500), "x".repeat(500)));
        let shown = excerpt(&text, Point { line: 1, character: 501 });
        assert!(shown.contains("needle") && shown.chars().count() == LINE_WIDTH + 1, "{shown}");
    }
}
