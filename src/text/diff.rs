//! Line diffs: to show a change, and to follow a line through it.

use std::ops::Range;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// Past this, a diff is coarser but still right.
const PATIENCE: Duration = Duration::from_millis(200);

fn lines<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(PATIENCE).diff_lines(old, new)
}

/// The hunks of a unified diff, with no context lines.
pub fn unified(old: &str, new: &str) -> String {
    lines(old, new).unified_diff().context_radius(0).missing_newline_hint(false).to_string().replace('\r', "")
}

/// The share of lines that two texts have in common, from 0 to 1.
pub fn likeness(old: &str, new: &str) -> f32 {
    lines(old, new).ratio()
}

/// Where each line of an old text went.
pub struct LineMap(Vec<(DiffTag, Range<usize>, Range<usize>)>);

#[derive(Debug, PartialEq)]
pub enum Fate {
    /// It is this 0-based line now.
    Kept(usize),
    /// These lines took the place of it and its neighbours.
    Replaced(Range<usize>),
}

impl LineMap {
    pub fn new(old: &str, new: &str) -> Self {
        Self(lines(old, new).ops().iter().map(|op| op.as_tag_tuple()).collect())
    }

    /// The first of the new lines that came in together with this one, unless it was kept.
    pub fn replacement_around(&self, new_line: usize) -> Option<usize> {
        let (tag, _, new) = self.0.get(self.0.partition_point(|(_, _, new)| new.end <= new_line))?;
        (*tag != DiffTag::Equal).then_some(new.start)
    }

    pub fn fate(&self, line: usize) -> Fate {
        match self.0.get(self.0.partition_point(|(_, old, _)| old.end <= line)) {
            Some((DiffTag::Equal, old, new)) => Fate::Kept(new.start + (line - old.start)),
            Some((_, _, new)) => Fate::Replaced(new.clone()),
            // The empty line after the last line end.
            None => Fate::Kept(self.0.iter().map(|(_, _, new)| new.end).max().unwrap_or(0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_followed_through_a_change() {
        let map = LineMap::new("a\nb\nc\n", "new\na\nB1\nB2\nc\n");
        assert_eq!(
            [0, 1, 2, 3].map(|line| map.fate(line)),
            [Fate::Kept(1), Fate::Replaced(2..4), Fate::Kept(4), Fate::Kept(5)]
        );
    }

    #[test]
    fn a_diff_shows_changed_lines_only() {
        assert_eq!(unified("a\r\nb\r\nc", "a\r\nB\r\nc"), "@@ -2 +2 @@\n-b\n+B\n");
    }
}
