//! Small pieces of every message.

/// Removes terminal escapes and control characters from what a server or a file says. Tabs and line ends stay.
pub fn plain(text: &str) -> String {
    if !text.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')) {
        return text.to_owned();
    }
    let pieces: Vec<_> = text.split('\t').map(strip_ansi_escapes::strip_str).collect();
    pieces.join("\t").replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}

/// At most `limit` characters, the last of them an ellipsis if some were cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        None => text.to_owned(),
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// Plain text on one line, of at most `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    clip(&plain(&clip(text, limit * 8)).split_whitespace().collect::<Vec<_>>().join(" "), limit)
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "a, b and 3 more".
pub fn some_of(names: impl IntoIterator<Item = String>, limit: usize) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(limit).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The three names that are most like a mistyped one, best first.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    let mut names: Vec<_> = names.into_iter().map(|name| (likeness(name), name)).collect();
    names.sort_by(|a, b| b.0.total_cmp(&a.0));
    names.into_iter().take(3).map(|(_, name)| name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_go_and_text_stays() {
        assert_eq!(plain("\x1b[31mé\x1b[0m\tb\r\n\x1b]0;title\x07c\x07"), "é\tb\nc");
        assert_eq!(one_line("a\n   b\tcdef", 6), "a b c…");
    }

    #[test]
    fn a_typo_finds_its_name() {
        assert_eq!(nearest("filetype", ["cmd", "filetypes", "env", "docs"])[0], "filetypes");
    }
}
