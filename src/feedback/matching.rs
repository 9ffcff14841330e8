//! Telling which of a file's diagnostics were there before, though the text around them has moved.

use std::collections::HashMap;

use crate::client::{Checked, Diagnostic};
use crate::text::diff::{Fate, LineMap};

/// For each diagnostic of `now`, the index of the one in `before` that it is. None is used twice.
pub fn pair(before: &Checked, now: &Checked) -> Vec<Option<usize>> {
    let mut pairs = vec![None; now.diagnostics.len()];
    if before.diagnostics.is_empty() || pairs.is_empty() {
        return pairs;
    }
    let map = LineMap::new(before.text.as_str(), now.text.as_str());
    let line = |diagnostic: &Diagnostic| diagnostic.at.line as usize - 1;
    let said: [Vec<_>; 2] =
        [before, now].map(|checked| checked.diagnostics.iter().map(|diagnostic| gist(&diagnostic.message)).collect());
    let mut used = vec![false; before.diagnostics.len()];

    // From the surest likeness to the loosest. A key of `None` takes no part in a round.
    let mut round = |old_key: &dyn Fn(&Diagnostic) -> Option<Key>, new_key: &dyn Fn(&Diagnostic) -> Option<Key>| {
        let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, old) in before.diagnostics.iter().enumerate().rev().filter(|(index, _)| !used[*index]) {
            if let Some(key) = old_key(old) {
                waiting.entry((key, &said[0][index])).or_default().push(index);
            }
        }
        for (index, new) in now.diagnostics.iter().enumerate() {
            if pairs[index].is_none()
                && let Some(old) = new_key(new).and_then(|key| waiting.get_mut(&(key, &said[1][index]))?.pop())
            {
                pairs[index] = Some(old);
                used[old] = true;
            }
        }
    };
    let kept = |old: &Diagnostic| match map.fate(line(old)) {
        Fate::Kept(line) => Some(line),
        Fate::Replaced(_) => None,
    };
    round(&|old| Some(Key::Place(kept(old)?, old.at.character)), &|new| Some(Key::Place(line(new), new.at.character)));
    round(&|old| Some(Key::Place(kept(old)?, 0)), &|new| Some(Key::Place(line(new), 0)));
    let source = |checked: &Checked, diagnostic: &Diagnostic| {
        Key::Source(crate::text::wording::one_line(checked.text.line(line(diagnostic)), 200))
    };
    round(&|old| kept(old).is_none().then(|| source(before, old)), &|new| Some(source(now, new)));
    let replaced = |old: &Diagnostic| match map.fate(line(old)) {
        Fate::Replaced(lines) if !lines.is_empty() => Some(Key::Place(lines.start, 0)),
        _ => None,
    };
    round(&replaced, &|new| Some(Key::Place(map.replacement_around(line(new))?, 0)));
    pairs
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Place(usize, u32),
    Source(String),
}

/// A message less the line numbers in it, which move with the text.
fn gist(message: &str) -> String {
    let mut gist = String::with_capacity(message.len());
    for character in message.chars() {
        let is_position = character.is_ascii_digit() && (gist.ends_with("line ") || gist.ends_with(':'));
        gist.extend((!is_position).then_some(character));
    }
    gist
}

#[cfg(test)]
pub(super) mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::config::Severity;
    use crate::text::Text;

    /// Each capital letter is an error, whose message is that letter.
    pub fn checked(text: &str) -> Checked {
        let text = Arc::new(Text::new(text));
        let errors = text.as_str().match_indices(char::is_uppercase);
        Checked::new(
            errors.map(|(at, letter)| Diagnostic::new(text.point(at), Severity::Error, letter, None)).collect(),
            text.clone(),
        )
    }

    fn check(before: &str, now: &str, new: &[&str]) {
        let now = checked(now);
        let unpaired =
            pair(&checked(before), &now).into_iter().zip(&now.diagnostics).filter(|(pair, _)| pair.is_none());
        assert_eq!(
            unpaired.map(|(_, error)| format!("{}{}", error.message, error.at.line)).collect::<Vec<_>>(),
            new,
            "{before:?}"
        );
    }

    #[test]
    fn only_new_errors_are_unpaired() {
        check("a\nA\n", "z\na\nb\nA\n", &[]);
        check("a\nA\n", "a A\nA\n", &["A1"]);
        check("x A\n", "  y A B\n", &["B1"]);
        check("x A\nb\nc\nd\n", "b\nc\nd\n  x A\n", &[]);
        check("x A\nb\nc\n", "x\nb\nc A\n", &["A3"]);
        check("A\r\nb\r\n", "A\nb\nA A\n", &["A3", "A3"]);
    }

    #[test]
    fn line_numbers_in_a_message_do_not_count() {
        assert_eq!(gist("see a.go:12:3, line 40; got 2"), "see a.go::, line ; got 2");
    }
}
