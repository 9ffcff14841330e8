//! Aligned columns for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::text::wording::plain;

/// Narrower than this, the last column moves to a line of its own.
const MIN_LAST: usize = 24;

/// The last column is wrapped to fit `width`; nothing is cut, since it can be a command to copy.
pub fn table(header: &[&str], rows: &[Vec<String>], width: usize) -> String {
    let rows: Vec<Vec<String>> = [header.iter().map(|title| title.to_string()).collect()]
        .into_iter()
        .chain(rows.iter().map(|row| row.iter().map(|cell| plain(cell)).collect()))
        .collect();
    let last = header.len() - 1;
    let widths: Vec<_> = (0..last)
        .map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(width / 2) + 2)
        .collect();
    let start: usize = widths.iter().sum();
    let indent = if start + MIN_LAST > width { 4 } else { start };
    let line = |(number, row): (usize, &Vec<String>)| {
        let pad = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width()).max(2)))
        };
        let front: String = row.iter().zip(&widths).map(pad).collect();
        let mut lines = wrap(&row[last], width.saturating_sub(indent).max(MIN_LAST)).into_iter().peekable();
        let fits = |first: &String| {
            front.width() + first.width() <= width && (indent == start || row[last].width() == first.width())
                || number == 0
        };
        let first = front.clone() + &lines.next_if(fits).unwrap_or_default();
        [first.trim_end().to_owned()]
            .into_iter()
            .chain(lines.map(|line| " ".repeat(indent) + &line))
            .collect::<Vec<_>>()
            .join("\n")
    };
    rows.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.width() + 1 + word.width() <= width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_align_and_the_last_wraps() {
        let rows = [["中文", "one two three four five six seven"], ["a", ""]].map(|row| row.map(String::from).to_vec());
        assert_eq!(table(&["ID", "NOTE"], &rows, 32), "ID    NOTE\n中文  one two three four five\n      six seven\na");
        assert_eq!(
            table(&["ID", "NOTE"], &rows, 28),
            "ID    NOTE\n中文\n    one two three four five\n    six seven\na"
        );
    }
}
