//! Python, by logical lines and their indentation.

use super::{Grain, Item, Span, as_one_word, logical_lines, outside_brackets, owned_words};
use crate::text::words::{code_only, mentions, words};

struct Line<'a> {
    indent: usize,
    /// With strings and comments blanked.
    code: &'a str,
    text: &'a str,
}

pub fn outline(text: &str, grain: Grain) -> Option<Vec<Item>> {
    let code = code_only(text, &["#"]);
    let line = |span: std::ops::Range<usize>| {
        let (start, end) =
            (span.end - code[span.clone()].trim_start().len(), span.start + code[span.clone()].trim_end().len());
        Line { indent: start - span.start, code: &code[start..end], text: &text[start..end] }
    };
    let mut lines: Vec<_> = logical_lines(&code)?.into_iter().map(line).collect();
    lines.retain(|line| !line.is_docstring());
    Some(statements(&lines).flat_map(|statement| items(statement, grain)).collect())
}

/// Splits a block into its statements, each with its decorators and its own blocks.
fn statements<'a, 't>(block: &'a [Line<'t>]) -> impl Iterator<Item = &'a [Line<'t>]> {
    let indent = block.first().map_or(0, |line| line.indent);
    block.chunk_by(move |before, line| {
        line.indent > indent
            || before.indent == indent && before.code.starts_with('@')
            || ["else", "elif", "except", "finally"].contains(&line.keyword())
    })
}

/// A `def` or a `class`, as its decorators and first line, and its body.
fn definition<'a, 't>(statement: &'a [Line<'t>], keyword: &str) -> Option<(&'a [Line<'t>], &'a [Line<'t>])> {
    let at = statement.iter().position(|line| !line.code.starts_with('@'))?;
    (statement[at].keyword() == keyword).then(|| statement.split_at(at + 1))
}

fn surface<'a>(lines: impl IntoIterator<Item = &'a Line<'a>>) -> String {
    lines.into_iter().map(|line| format!("{} {}\n", line.indent, line.text)).collect()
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

    fn has_return_type(&self) -> bool {
        outside_brackets(self.code, b'>').next().is_some()
    }

    /// For a method, `self.` as it spells that.
    fn receiver(&self) -> Option<String> {
        let (_, parameters) = self.code.split_once('(').filter(|_| self.indent > 0)?;
        words(parameters).next().map(|name| format!("{name}."))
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
fn items(lines: &[Line], grain: Grain) -> Vec<Item> {
    match lines {
        [line] if line.keyword() == "from" => imported(line),
        [line] if line.targets().trim() == "__all__" && !line.code.contains('.') => {
            vec![Item { surface: as_one_word(line.text), span: Span::Module, ..Item::default() }]
        }
        _ if grain == Grain::Coarse => vec![whole(lines)],
        [first, ..] if first.keyword() == "if" && mentions(first.text, "__main__") => Vec::new(),
        [first, rest @ ..] if first.keyword() == "if" && rest.iter().all(|line| line.keyword() == "from") => {
            rest.iter().flat_map(imported).collect()
        }
        _ => match (definition(lines, "class"), definition(lines, "def")) {
            (Some((head, body)), _) => class(head, body),
            (_, Some((head, body))) if !returns_value(body) => vec![whole(head)],
            _ => vec![whole(lines)],
        },
    }
}

/// One item for each name of a `from` line.
fn imported(line: &Line) -> Vec<Item> {
    let Some((module, names)) = line.code.split_once(" import") else { return vec![whole(std::slice::from_ref(line))] };
    // What follows its dots are no members.
    let module = module.replace('.', ". ");
    let one = |name: &str| {
        item(format!("{module} {name}"), words(name).last().map(str::to_owned).into_iter().collect(), name == "*")
    };
    let names =
        names.split(',').map(|name| name.trim_matches(|mark: char| mark.is_whitespace() || "()\\".contains(mark)));
    names.filter(|name| !name.is_empty()).map(one).collect()
}

fn whole(lines: &[Line]) -> Item {
    let (mut shown, mut names, mut is_star, mut scope) = (Vec::new(), Vec::new(), false, None);
    let mut rest = lines;
    while let [line, after @ ..] = rest {
        shown.push(line);
        scope = scope.filter(|outer| line.indent > *outer);
        if scope.is_none() || line.keyword() == "global" {
            names.extend(if line.keyword() == "global" { owned_words(&line.code[6..]) } else { line.names() });
            is_star |= line.keyword() == "from" && line.code.ends_with('*');
            scope = scope.or(matches!(line.keyword(), "def" | "class").then_some(line.indent));
        }
        let is_inside = |inner: &&Line| line.keyword() == "def" && inner.indent > line.indent;
        let body = &after[..after.iter().take_while(is_inside).count()];
        rest = if hides(line, body) { &after[body.len()..] } else { after };
    }
    item(surface(shown), names, is_star)
}

/// A class's ordinary methods and the attributes that they set, each on its own, and the rest as one item.
fn class(head: &[Line], body: &[Line]) -> Vec<Item> {
    let bare = whole(head);
    let mut rest = bare.clone();
    let is_protocol = mentions(&rest.surface, "Protocol");
    let mut items = Vec::new();
    for statement in statements(body) {
        let method = definition(statement, "def");
        let (head, body) = method.unwrap_or((statement, &[]));
        let (header, names) = (&head[head.len() - 1], head[head.len() - 1].names());
        let is_inferred = !header.has_return_type() && names != ["__init__"] && returns_value(body);
        let shown = surface(if is_inferred { statement } else { head });
        if is_protocol || mentions(&shown, "abstractmethod") {
            items.push(Item { surface: shown, is_contract: true, ..bare.clone() });
        } else if method.is_none() || names.iter().any(|name| name.ends_with("__")) {
            rest.surface += &shown;
        } else {
            items.push(Item::member(shown, names));
        }
        items.extend(body.iter().filter_map(|line| attribute(header, body, line)));
    }
    items.push(rest);
    items
}

/// The attributes that a line of a method sets, by its locals and its parameters.
fn attribute(header: &Line, body: &[Line], line: &Line) -> Option<Item> {
    let receiver = header.receiver()?;
    let targets = line.targets().split(&receiver).skip(1);
    let names: Vec<_> = targets.filter_map(|rest| words(rest).next()).map(str::to_owned).collect();
    let sets_local = |other: &&Line| {
        !other.targets().contains('.') && words(other.targets()).any(|local| mentions(line.code, local))
    };
    let parameters =
        header.code.split(',').filter(|part| words(part).next().is_some_and(|name| mentions(line.code, name)));
    let shown = || parameters.collect::<String>() + &surface(body.iter().filter(sets_local).chain([line]));
    (!names.is_empty()).then(|| Item::member(shown(), names))
}

fn returns_value(body: &[Line]) -> bool {
    body.iter().any(|line| line.code.contains("return ") || mentions(line.code, "yield"))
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
    Item {
        takes_module: surface.contains(" as "),
        binds: names.clone(),
        exports: names,
        span,
        surface,
        ..Item::default()
    }
}

/// Whether a function's signature says all that others can learn of it.
fn hides(header: &Line, body: &[Line]) -> bool {
    if body.is_empty() || !header.has_return_type() {
        return false;
    }
    let receiver = header.receiver();
    let declares_attribute = |line: &Line| {
        let targets = if matches!(line.keyword(), "for" | "with") { line.code } else { line.targets() };
        receiver.as_ref().is_some_and(|receiver| targets.contains(receiver))
    };
    // It makes a protocol's method abstract.
    let is_stub = body
        .iter()
        .all(|line| ["...", "pass"].contains(&line.code) || line.code.starts_with("raise NotImplementedError"));
    let is_async_generator = header.code.starts_with("async") && body.iter().any(|line| mentions(line.code, "yield"));
    !is_stub && !is_async_generator && !body.iter().any(|line| line.keyword() == "global" || declares_attribute(line))
}
