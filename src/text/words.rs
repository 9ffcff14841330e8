//! Finding names in source text, and telling code from comments and strings, for any language.

use std::ops::Range;

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// Every identifier-like word of a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

/// The offsets at which `name` stands as a whole word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    // A `$` before a name is a sigil in PHP and shells.
    let joins = |character| is_word(character) && character != '$';
    let (open, close) = (name.starts_with(is_word), name.ends_with(is_word));
    memchr::memmem::find_iter(text.as_bytes(), name).filter(move |&at| {
        !(name.is_empty()
            || open && text[..at].ends_with(joins)
            || close && text[at + name.len()..].starts_with(is_word))
    })
}

pub fn mentions(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

/// The word that holds or touches an offset; empty if there is none.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_word).len()..text.len() - text[offset..].trim_start_matches(is_word).len()
}

/// The text with comments and the insides of strings turned to spaces, byte for byte. Line ends outside
/// strings stay. `comments` lists the language's comment openers.
pub fn code_only(text: &str, comments: &[impl AsRef<str>]) -> String {
    let bytes = text.as_bytes();
    let mut code = bytes.to_vec();
    let mut at = 0;
    while at < bytes.len() {
        let rest = &bytes[at..];
        let opener = comments.iter().map(AsRef::as_ref).find(|opener| rest.starts_with(opener.as_bytes()));
        if let Some(opener) = opener {
            let end = at + comment_length(rest, opener);
            for byte in code[at..end].iter_mut().filter(|byte| **byte != b'\n') {
                *byte = b' ';
            }
            at = end;
        } else if let Some(length) = string_length(rest) {
            code[at + 1..at + length - 1].fill(b' ');
            at += length;
        } else {
            at += 1;
        }
    }
    String::from_utf8_lossy(&code).into_owned()
}

fn comment_length(rest: &[u8], opener: &str) -> usize {
    let closer = match opener {
        "/*" => "*/",
        "(*" => "*)",
        "{-" => "-}",
        "<!--" => "-->",
        _ => return memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
    };
    let end = memchr::memmem::find(&rest[opener.len()..], closer.as_bytes());
    end.map_or(rest.len(), |end| opener.len() + end + closer.len())
}

/// A quote that never closes opens no string: it may be a lifetime, a prime or part of a regular expression.
fn string_length(rest: &[u8]) -> Option<usize> {
    let quote = match rest {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => &rest[..3],
        [b'"' | b'\'' | b'`', ..] => &rest[..1],
        _ => return None,
    };
    let mut at = quote.len();
    while !rest.get(at..)?.starts_with(quote) {
        at += match rest.get(at)? {
            b'\n' if quote == b"\"" || quote == b"'" => return None,
            b'\\' if quote != b"`" && rest[at + 1..].starts_with(b"\r\n") => 3,
            b'\\' if quote != b"`" => 2,
            _ => 1,
        };
    }
    Some(at + quote.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_match_as_whole_words() {
        assert_eq!(occurrences("area areas _area $area é.area", "area").collect::<Vec<_>>(), [0, 18, 26]);
        assert_eq!(occurrences("a+b", "+").collect::<Vec<_>>(), [1]);
        assert_eq!(word_at("x größe(", 4), 2..9);
    }

    #[test]
    fn comments_and_strings_are_blanked() {
        assert_eq!(code_only("a /* é\n*/ \"b\\\"//\" c // d\ne", &["//", "/*"]), "a      \n   \"     \" c     \ne");
        assert_eq!(code_only("'''a\nb''' x # y", &["#"]), "'       ' x    ");
        assert_eq!(code_only("&'a T\n'b'", &["//"]), "&'a T\n' '");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn blanking_keeps_every_offset(text in "[a é😀\"'`\\\\/*#\r\n]{0,30}") {
            prop_assert_eq!(code_only(&text, &["//", "/*", "#"]).len(), text.len());
        }
    }
}
