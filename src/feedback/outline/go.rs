//! Go, whose function bodies never show outside.

use super::{Grain, Item, Span, logical_lines, outside_brackets, owned_words};
use crate::text::words::{code_only, mentions, words};

const KEYWORDS: [&str; 6] = ["package", "import", "func", "type", "var", "const"];

pub fn outline(text: &str, grain: Grain) -> Option<Vec<Item>> {
    let code = code_only(text, &["//", "/*"]);
    let lines = logical_lines(&code)?;
    let keyword =
        |line: &std::ops::Range<usize>| words(&code[line.clone()]).next().filter(|word| KEYWORDS.contains(word));
    let mut items = Vec::new();
    for declaration in lines.chunk_by(|_, line| keyword(line).is_none()) {
        let start = declaration[0].start;
        let span = start..start + code[start..declaration[declaration.len() - 1].end].trim_end().len();
        let (code, source) = (&code[span.clone()], &text[span.clone()]);
        let rest = code.trim_start().strip_prefix(keyword(&declaration[0])?)?.trim_start();
        match keyword(&declaration[0])? {
            "package" => {
                let constraints = text[..span.start].lines().filter(|line| line.starts_with("//go:build"));
                items.push(Item {
                    surface: constraints.chain([source]).collect(),
                    span: Span::Module,
                    ..Item::default()
                });
            }
            // A package's name need not be the end of its path.
            "import" => items.extend(source.lines().map(|line| Item {
                surface: line.to_owned(),
                binds: owned_words(line),
                ..Item::default()
            })),
            "func" => {
                let body = outside_brackets(code, b'{').last().filter(|_| code.ends_with('}')).unwrap_or(code.len());
                // A method is a part of its type.
                let receiver = rest.strip_prefix('(').and_then(|rest| words(rest.split([')', '[']).next()?).last());
                let method = rest.split_once(')').and_then(|(_, rest)| words(rest).next());
                items.push(match receiver.and(method).filter(|_| grain == Grain::Fine) {
                    Some(method) => Item::member(source[..body].to_owned(), vec![method.to_owned()]),
                    None => named(&source[..body], receiver.or(words(rest).next()).into_iter()),
                });
            }
            _ => {
                let group = rest.strip_prefix('(').and_then(|group| group.strip_suffix(')')).unwrap_or(rest);
                let specs = logical_lines(group)?.into_iter().flat_map(|line| group[line].split(';'));
                items
                    .push(Item { is_contract: mentions(code, "interface"), ..named(source, specs.flat_map(declared)) });
            }
        }
    }
    Some(items)
}

/// The names of `a, b T = x`.
fn declared(spec: &str) -> impl Iterator<Item = &str> {
    spec.split(['=', '[', '{', '(']).take(1).flat_map(|names| names.split(',')).filter_map(|part| words(part).next())
}

fn named<'a>(surface: &str, names: impl Iterator<Item = &'a str>) -> Item {
    let names: Vec<_> = names.filter(|name| !["_", "init"].contains(name)).map(str::to_owned).collect();
    Item { surface: surface.to_owned(), binds: names.clone(), exports: names, ..Item::default() }
}
