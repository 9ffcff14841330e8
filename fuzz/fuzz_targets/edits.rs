//! Edits at any positions, in any encoding, against a model that walks the text a character at a time.
#![no_main]

use libfuzzer_sys::fuzz_target;
use lsp_types::{Position, Range, TextEdit};

#[path = "../../src/text/mod.rs"]
mod text;

use text::{Encoding, Text, edit};

/// A line and a column. 255 stands for the largest number, which servers send to mean "the end".
type Place = (u8, u8);

fuzz_target!(|input: (u8, Vec<(Place, Place, &str)>, &[u8])| {
    let (encoding, edits, bytes) = input;
    let encoding = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][usize::from(encoding % 3)];
    let old = Text::from_bytes(bytes);
    assert_eq!(old.is_utf8(), old.to_bytes() == bytes);

    let number = |byte: u8| if byte == u8::MAX { u32::MAX } else { u32::from(byte % 16) };
    let position = |(line, column): Place| Position::new(number(line), number(column));
    let edits: Vec<_> = edits
        .into_iter()
        .map(|(start, end, new_text)| TextEdit::new(Range::new(position(start), position(end)), new_text.into()))
        .collect();
    let offset = |position| walk(old.as_str(), position, encoding);
    let spans: Vec<_> =
        edits.iter().map(|edit| (offset(edit.range.start), offset(edit.range.end), &*edit.new_text)).collect();
    for (edit, &(start, end, _)) in edits.iter().zip(&spans) {
        assert_eq!((old.offset(edit.range.start, encoding), old.offset(edit.range.end, encoding)), (start, end));
        assert_eq!(offset(old.position(start, encoding)), start);
    }

    let is_sound =
        |edit: &TextEdit| edit.range.start <= edit.range.end && edit.range.start.line as usize <= old.line_count();
    let expected = edits.iter().all(is_sound).then(|| splice(&old, spans)).flatten();
    let applied = edit::apply(&old, &edits, encoding).ok();
    assert_eq!(applied.as_ref().map(Text::as_str), expected.as_deref());

    let Some(new) = applied else { return };
    assert_eq!(new.has_bom(), old.has_bom());
    // What a server makes of the change that it is told of.
    let (span, replacement) = edit::difference(old.as_str(), new.as_str());
    let told = old.range(span, encoding);
    let mut believed = old.as_str().to_owned();
    believed.replace_range(offset(told.start)..offset(told.end), replacement);
    assert_eq!(believed, new.as_str());
});

/// The byte at a position.
fn walk(text: &str, target: Position, encoding: Encoding) -> usize {
    let (mut line, mut column) = (0, 0);
    for (at, character) in text.char_indices() {
        if line < target.line {
            line += u32::from(character == '\n' || character == '\r' && !text[at..].starts_with("\r\n"));
            continue;
        }
        column += match encoding {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        };
        if matches!(character, '\r' | '\n') || column > target.character as usize {
            return at;
        }
    }
    text.len()
}

/// Replaces the spans from the last to the first. `None` if two overlap.
fn splice(old: &Text, mut spans: Vec<(usize, usize, &str)>) -> Option<String> {
    let all = spans.clone();
    spans.sort_by_key(|&(start, end, _)| (start, end));
    spans.dedup_by(|a, b| a == b && all.iter().all(|other| (other.0, other.1) != (a.0, a.1) || other == a));

    let (mut body, mut limit) = (old.as_str().to_owned(), usize::MAX);
    for (start, end, new_text) in spans.into_iter().rev() {
        if end > std::mem::replace(&mut limit, start) {
            return None;
        }
        let line_end = old.line_end(old.line_of(start));
        let new_text =
            line_end.map_or(new_text.into(), |line_end| new_text.replace("\r\n", "\n").replace('\n', line_end));
        body.replace_range(start..end, &new_text);
    }
    Some(body)
}
