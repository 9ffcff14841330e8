//! Python, by logical lines and their indentation.

use super::{Item, Span, logical_lines, outside_brackets, owned_words};
use crate::text::words::{code_only, words};

struct Line<'a> {
    indent: usize,
    /// With strings and comments blanked.
    code: &'a str,
    text: &'a str,
}

pub fn outline(text: &str) -> Option<Vec<Item>> {
    let code = code_only(text, &["#"]);
    let line = |span: std::ops::Range<usize>| {
        let (start, end) =
            (span.end - code[span.clone()].trim_start().len(), span.start + code[span.clone()].trim_end().len());
        Line { indent: start - span.start, code: &code[start..end], text: &text[start..end] }
    };
    let mut lines: Vec<_> = logical_lines(&code)?.into_iter().map(line).collect();
    lines.retain(|line| !line.is_docstring());
    let continues = |before: &Line, line: &Line| {
        line.indent > 0
            || before.indent == 0 && before.code.starts_with('@')
            || ["else", "elif", "except", "finally"].contains(&line.keyword())
    };
    Some(lines.chunk_by(continues).flat_map(items).collect())
}

impl Line<'_> {
    fn keyword(&self) -> &str {
        let code = self.code.strip_prefix("async ").unwrap_or(self.code).trim_start();
        &code[..code.len() - code.trim_start_matches(crate::text::words::is_word).len()]
    }

    fn is_docstring(&self) -> bool {
        self.code.trim_start_matches(['r', 'u']).chars().all(|character| matches!(character, '"' | '\'' | ' '))
            && self.code.ends_with(['"', '\''])
    }

    /// What is assigned to or annotated.
    fn targets(&self) -> &str {
        let is_assignment =
            |&at: &usize| !self.code[at + 1..].starts_with('=') && !self.code[..at].ends_with(['=', '!', '<', '>']);
        let assigned = outside_brackets(self.code, b'=').filter(is_assignment).last();
        let is_compound = ["if", "elif", "else", "for", "while", "with", "try", "except", "finally", "match", "case"]
            .contains(&self.keyword());
        let annotated = outside_brackets(self.code, b':').next().filter(|_| !is_compound);
        &self.code[..annotated.into_iter().chain(assigned).min().unwrap_or(0)]
    }

    fn names(&self) -> Vec<String> {
        match self.keyword() {
            "def" | "class" => {
                words(self.code).skip_while(|word| *word == "async").skip(1).take(1).map(str::to_owned).collect()
            }
            "from" => owned_words(self.code.split_once(" import").map_or(self.code, |(_, names)| names)),
            "import" | "for" | "with" | "del" => owned_words(&self.code[self.keyword().len()..]),
            _ if self.code.contains(":=") => owned_words(self.code),
            _ => owned_words(self.targets()),
        }
    }
}

/// The lines are one top-level statement.
fn items(lines: &[Line]) -> Vec<Item> {
    if let [line] = lines
        && let Some((module, names)) = line.code.strip_prefix("from ").and_then(|rest| rest.split_once(" import"))
    {
        let one = |name: &str| {
            item(format!("{module} {name}"), words(name).last().map(str::to_owned).into_iter().collect(), name == "*")
        };
        return names
            .split(',')
            .map(|name| name.trim_matches(|character: char| character.is_whitespace() || "()\\".contains(character)))
            .filter(|name| !name.is_empty())
            .map(one)
            .collect();
    }
    let (mut surface, mut names, mut is_star, mut scope) = (String::new(), Vec::new(), false, None);
    let mut rest = lines;
    while let [line, after @ ..] = rest {
        surface += &format!("{} {}\n", line.indent, line.text);
        scope = scope.filter(|outer| line.indent > *outer);
        if scope.is_none() || line.keyword() == "global" {
            names.extend(if line.keyword() == "global" { owned_words(&line.code[6..]) } else { line.names() });
            is_star |= line.keyword() == "from" && line.code.ends_with('*');
            scope = scope.or(matches!(line.keyword(), "def" | "class").then_some(line.indent));
        }
        let body = &after[..if line.keyword() == "def" {
            after.iter().take_while(|inner| inner.indent > line.indent).count()
        } else {
            0
        }];
        rest = if hides(line, body) { &after[body.len()..] } else { after };
    }
    vec![item(surface, names, is_star)]
}

fn item(surface: String, mut names: Vec<String>, is_star: bool) -> Item {
    names.retain(|name| !["as", "in", "_"].contains(&&**name));
    let decides_exports = names.iter().any(|name| name == "__getattr__") || surface.contains("__all__");
    let span = if decides_exports {
        Span::Module
    } else if is_star {
        Span::Star
    } else {
        Span::Names
    };
    // Under another name, a module's users no longer mention its own.
    Item { takes_module: surface.contains(" as "), binds: names.clone(), exports: names, span, surface }
}

/// Whether a function's signature says all that others can learn of it.
fn hides(header: &Line, body: &[Line]) -> bool {
    if body.is_empty() || outside_brackets(header.code, b'>').next().is_none() {
        return false;
    }
    let receiver =
        header.code.split_once('(').and_then(|(_, parameters)| words(parameters).next()).map(|name| format!("{name}."));
    let declares_attribute = |line: &Line| {
        let targets = if matches!(line.keyword(), "for" | "with") { line.code } else { line.targets() };
        header.indent > 0 && receiver.as_ref().is_some_and(|receiver| targets.contains(receiver))
    };
    // It makes a protocol's method abstract.
    let is_stub = body
        .iter()
        .all(|line| ["...", "pass"].contains(&line.code) || line.code.starts_with("raise NotImplementedError"));
    let is_async_generator =
        header.code.starts_with("async") && body.iter().any(|line| words(line.code).any(|word| word == "yield"));
    !is_stub && !is_async_generator && !body.iter().any(|line| line.keyword() == "global" || declares_attribute(line))
}
