//! Applying a server's text edits, and describing a change to a server.

use std::ops::Range;

use lsp_types::TextEdit;

use super::{Encoding, Text};

/// Why edits cannot be applied. Each holds a 1-based line.
#[derive(Debug, PartialEq)]
pub enum Unsafe {
    /// Two edits change the same text.
    Overlap(usize),
    /// An edit ends before it starts.
    Backwards(usize),
    /// An edit starts on a line that the file does not have.
    PastTheEnd(usize),
}

impl std::fmt::Display for Unsafe {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Overlap(line) => write!(out, "two edits overlap on line {line}"),
            Self::Backwards(line) => write!(out, "an edit on line {line} ends before it starts"),
            Self::PastTheEnd(line) => write!(out, "an edit is for line {line}, past the end of the file"),
        }
    }
}

/// Applies edits that all refer to `text`. Inserts at one place keep their order, a repeated edit
/// counts once, and new text takes the line end of the line that it lands on.
pub fn apply(text: &Text, edits: &[TextEdit], encoding: Encoding) -> Result<Text, Unsafe> {
    let mut spans = Vec::with_capacity(edits.len());
    for TextEdit { range, new_text } in edits {
        let line = range.start.line as usize;
        if line > text.line_count() {
            return Err(Unsafe::PastTheEnd(line + 1));
        }
        if range.end < range.start {
            return Err(Unsafe::Backwards(line + 1));
        }
        spans.push((text.offset(range.start, encoding), text.offset(range.end, encoding), new_text.as_str()));
    }
    spans.sort_by_key(|&(start, end, _)| (start, end));

    let old = text.as_str();
    let mut body = String::with_capacity(old.len());
    let mut done = 0;
    for at_one_place in spans.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        // gopls spells a block as one insert a line, so equal inserts among different ones are no repeats.
        let repeated = at_one_place.iter().all(|edit| edit == &at_one_place[0]);
        for &(start, end, new_text) in if repeated { &at_one_place[..1] } else { at_one_place } {
            let line = text.line_of(start);
            body.push_str(old.get(done..start).ok_or(Unsafe::Overlap(line + 1))?);
            match text.line_end(line) {
                Some(line_end) => body.push_str(&new_text.replace("\r\n", "\n").replace('\n', line_end)),
                None => body.push_str(new_text),
            }
            done = end;
        }
    }
    body.push_str(&old[done..]);
    Ok(text.with_body(body))
}

/// The one span of `old` that differs from `new`, and what replaces it. Both ends can be named by a position.
pub fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    let splits = |text: &str, at: usize| {
        !text.is_char_boundary(at) || (text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    };
    let mut head = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    while splits(old, head) || splits(new, head) {
        head -= 1;
    }
    let mut tail = old[head..].bytes().rev().zip(new[head..].bytes().rev()).take_while(|(a, b)| a == b).count();
    while splits(old, old.len() - tail) || splits(new, new.len() - tail) {
        tail -= 1;
    }
    (head..old.len() - tail, &new[head..new.len() - tail])
}

#[cfg(test)]
mod tests {
    use lsp_types::Position;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;
    use crate::text::tests::{MESSY, encodings, stops};

    fn check(text: &str, edits: &[(u32, u32, u32, &str)], expected: Result<&str, Unsafe>) {
        let edit = |&(line, from, to, new_text): &(u32, u32, u32, &str)| {
            TextEdit::new(lsp_types::Range::new(Position::new(line, from), Position::new(line, to)), new_text.into())
        };
        let edits: Vec<_> = edits.iter().map(edit).collect();
        let applied = apply(&Text::new(text), &edits, Encoding::Utf16).map(|text| text.to_bytes());
        assert_eq!(applied, expected.map(|text| text.as_bytes().to_vec()));
    }

    #[test]
    fn edits_as_servers_send_them() {
        check("ab", &[(0, 1, 1, "1"), (0, 1, 1, "2"), (0, 1, 1, "2")], Ok("a122b"));
        check("ab", &[(0, 0, 1, "x"), (0, 0, 1, "x")], Ok("xb"));
        check("ab", &[(0, 1, 1, "x"), (0, 1, 1, "x")], Ok("axb"));
        check("ab", &[(0, 0, 1, "x"), (0, 0, 0, "<")], Ok("<xb"));
        check("\u{feff}a\r\nb\nc", &[(0, 0, 0, "1\n"), (1, 0, 0, "2\r\n")], Ok("\u{feff}1\r\na\r\n2\nb\nc"));
        check("abc", &[(0, 0, 2, "x"), (0, 1, 3, "y")], Err(Unsafe::Overlap(1)));
        check("abc", &[(0, 0, 2, "x"), (0, 0, 2, "y")], Err(Unsafe::Overlap(1)));
        check("abc", &[(0, 2, 1, "x")], Err(Unsafe::Backwards(1)));
        check("abc", &[(5, 0, 1, "x")], Err(Unsafe::PastTheEnd(6)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn edits_in_any_order_match_splicing_from_the_end(
            body in MESSY,
            encoding in encodings(),
            cuts in prop::collection::vec(any::<Index>(), 0..8),
            new_texts in prop::collection::vec("[xé😀]{0,3}", 4),
            turn in any::<Index>(),
        ) {
            let (text, stops) = (Text::new(&body), stops(&body));
            let mut cuts: Vec<usize> = cuts.iter().map(|cut| *cut.get(&stops)).collect();
            cuts.sort_unstable();
            cuts.dedup();
            let mut expected = body.clone();
            let mut edits = Vec::new();
            for (span, new_text) in cuts.chunks_exact(2).zip(new_texts).rev() {
                expected.replace_range(span[0]..span[1], &new_text);
                edits.push(TextEdit::new(text.range(span[0]..span[1], encoding), new_text));
            }
            let turn = turn.index(edits.len() + 1);
            edits.rotate_left(turn);
            let applied = apply(&text, &edits, encoding).unwrap();
            prop_assert_eq!(applied.as_str(), expected);
        }

        #[test]
        fn a_difference_turns_old_into_new(mut old in MESSY, new in MESSY) {
            let (span, replacement) = difference(&old, &new);
            prop_assert!(stops(&old).contains(&span.start) && stops(&old).contains(&span.end));
            old.replace_range(span, replacement);
            prop_assert_eq!(old, new);
        }
    }
}
