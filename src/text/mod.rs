//! A file's text, and positions in it. No IO.

pub mod diff;
pub mod edit;
pub mod wording;
pub mod words;

use std::ops::Range;

use lsp_types::Position;
use once_cell::sync::OnceCell;
use serde::Serialize;

const BOM: &str = "\u{feff}";

/// The unit in which a server counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A position as the model sees it: 1-based, in code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Point {
    pub line: u32,
    pub character: u32,
}

impl Point {
    /// For a position whose text is not at hand, or that is already in code points.
    pub fn unconverted(position: Position) -> Self {
        Self { line: position.line.saturating_add(1), character: position.character.saturating_add(1) }
    }

    pub fn position(self) -> Position {
        Position::new(self.line.saturating_sub(1), self.character.saturating_sub(1))
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.line, self.character)
    }
}

/// A file's text without its byte order mark. Lines end in LF, CRLF or CR, as in LSP.
#[derive(Debug, Default)]
pub struct Text {
    body: String,
    bom: bool,
    lossy: bool,
    index: OnceCell<Index>,
}

#[derive(Debug)]
struct Index {
    starts: Vec<usize>,
    ascii: bool,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        (&self.body, self.bom, self.lossy) == (&other.body, other.bom, other.lossy)
    }
}

impl Text {
    pub fn new(text: &str) -> Self {
        let body = text.strip_prefix(BOM);
        Self { body: body.unwrap_or(text).to_owned(), bom: body.is_some(), ..Self::default() }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        Self { lossy: matches!(text, std::borrow::Cow::Owned(_)), ..Self::new(&text) }
    }

    /// The same file with another body.
    pub fn with_body(&self, body: String) -> Self {
        Self { body, bom: self.bom, lossy: self.lossy, index: OnceCell::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.body
    }

    pub fn has_bom(&self) -> bool {
        self.bom
    }

    /// If not, `to_bytes` does not give the file's bytes back.
    pub fn is_utf8(&self) -> bool {
        !self.lossy
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [if self.bom { BOM } else { "" }, &self.body].concat().into_bytes()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let bytes = self.body.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            Index { starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect(), ascii: bytes.is_ascii() }
        })
    }

    /// Counts the empty line after a final line end too.
    pub fn line_count(&self) -> usize {
        self.index().starts.len()
    }

    /// The bytes of a 0-based line without its end. Past the last line it is empty.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.index().starts.get(line).copied().unwrap_or(self.body.len());
        let start = start_of(line);
        start..start + self.body[start..start_of(line.saturating_add(1))].trim_end_matches(['\r', '\n']).len()
    }

    pub fn line(&self, line: usize) -> &str {
        &self.body[self.line_span(line)]
    }

    /// The 0-based line that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.index().starts.partition_point(|&start| start <= offset) - 1
    }

    /// The line end in force on a 0-based line.
    pub fn line_end(&self, line: usize) -> Option<&str> {
        let line = line.min(self.line_count().checked_sub(2)?);
        Some(&self.body[self.line_span(line).end..self.index().starts[line + 1]])
    }

    /// Servers disagree on whether a lone CR, U+2028 and U+2029 end a line.
    pub fn has_plain_line_ends(&self) -> bool {
        let bytes = self.body.as_bytes();
        memchr::memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n'))
            && (self.index().ascii || !self.body.contains(['\u{2028}', '\u{2029}']))
    }

    /// The byte at a position. Like LSP, it clamps to the end of the line and of the text.
    pub fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let span = self.line_span(position.line as usize);
        let mut left = position.character as usize;
        if self.index().ascii || encoding == Encoding::Utf8 {
            return self.body.floor_char_boundary(span.start + left.min(span.len()));
        }
        for (at, character) in self.body[span.clone()].char_indices() {
            match left.checked_sub(encoding.width(character)) {
                Some(rest) => left = rest,
                None => return span.start + at,
            }
        }
        span.end
    }

    pub fn position(&self, offset: usize, encoding: Encoding) -> Position {
        let line = self.line_of(offset);
        let before = &self.body[self.index().starts[line]..offset];
        let width = if self.index().ascii {
            before.len()
        } else {
            before.chars().map(|character| encoding.width(character)).sum()
        };
        Position::new(line as u32, width as u32)
    }

    pub fn range(&self, span: Range<usize>, encoding: Encoding) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start, encoding), self.position(span.end, encoding))
    }

    pub fn point(&self, offset: usize) -> Point {
        Point::unconverted(self.position(offset, Encoding::Utf32))
    }

    /// A server's position as the model sees it.
    pub fn point_of(&self, position: Position, encoding: Encoding) -> Point {
        self.point(self.offset(position, encoding))
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    pub const MESSY: &str = "(a|b| |é|中|😀|\n|\r\n|\r){0,24}";

    pub fn encodings() -> impl Strategy<Value = Encoding> {
        prop::sample::select(&[Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][..])
    }

    /// The offsets that a position can name: all but the middle of a character or of a CRLF.
    pub fn stops(text: &str) -> Vec<usize> {
        let splits_crlf = |at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
        (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !splits_crlf(at)).collect()
    }

    #[test]
    fn columns_count_in_each_encoding() {
        let text = Text::new("\u{feff}x\r\n😀é y");
        let y = text.as_str().find('y').unwrap();
        assert_eq!(text.position(y, Encoding::Utf8), Position::new(1, 7));
        assert_eq!(text.position(y, Encoding::Utf16), Position::new(1, 4));
        assert_eq!(text.point(y), Point { line: 2, character: 4 });
        assert_eq!(text.point(0), Point { line: 1, character: 1 });
    }

    #[test]
    fn only_utf8_can_be_saved() {
        assert_eq!(Text::from_bytes(b"\xef\xbb\xbfa\r\n").to_bytes(), b"\xef\xbb\xbfa\r\n");
        assert!(!Text::from_bytes(b"caf\xe9").is_utf8());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_position_gives_its_offset_back(body in MESSY, encoding in encodings()) {
            let text = Text::new(&body);
            for offset in stops(&body) {
                prop_assert_eq!(text.offset(text.position(offset, encoding), encoding), offset);
            }
        }

        #[test]
        fn any_position_clamps_to_a_stop(body in MESSY, encoding in encodings(), line in 0..30u32, character in 0..40u32) {
            let offset = Text::new(&body).offset(Position::new(line, character), encoding);
            prop_assert!(stops(&body).contains(&offset));
        }
    }
}
