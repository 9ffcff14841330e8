//! TypeScript and JavaScript, by a real parser: their text cannot be split without one.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Declaration, ExportDefaultDeclarationKind, ExportSpecifier, ImportDeclarationSpecifier, Statement};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};

use super::script_surface::{Surfaces, bare_names};
use super::stack::with_stack;
use super::{Grain, Import, Item, Span, as_one_word, owned_words, with_depths};
use crate::text::words::{code_only, mentions, words};

/// The parser and the walk recurse.
const MAX_BYTES: usize = 2 << 20;
const MAX_NESTING: i32 = 500;
const STACK_A_BYTE: usize = 512;

pub fn outline(file: &Path, text: &str, grain: Grain) -> Option<Vec<Item>> {
    if text.len() > MAX_BYTES || with_depths(text).any(|(_, depth)| depth > MAX_NESTING) {
        return None;
    }
    let kind = SourceType::from_path(file).unwrap_or(SourceType::tsx());
    let kind = if kind.is_javascript() { kind.with_jsx(true) } else { kind };
    with_stack(text.len() * STACK_A_BYTE, || parse(kind, text, grain))?
}

fn parse(kind: SourceType, text: &str, grain: Grain) -> Option<Vec<Item>> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, kind).parse();
    // At a character that it does not know, the parser stops as if the file ended there.
    let rest = &text[parsed.program.body.last().map_or(0, |last| last.span().end as usize)..];
    if parsed.panicked || !parsed.diagnostics.is_empty() && !code_only(rest, &["//", "/*"]).trim().is_empty() {
        return None;
    }
    let surfaces = Surfaces::new(&parsed.program, grain);
    let (mut items, mut previous_end) = (Vec::new(), 0);
    for statement in &parsed.program.body {
        items.extend(items_of(statement, text, surfaces.of(statement, previous_end), grain));
        previous_end = statement.span().end;
    }
    if grain == Grain::Fine {
        // The uses of a namespace's members are followed by their own names.
        let bare = bare_names(&parsed.program);
        for item in items.iter_mut().filter(|item| item.import.is_some() && item.exports.is_empty()) {
            item.takes_module &= item.binds.is_empty() || item.binds.iter().any(|name| bare.contains(&**name));
        }
    }
    // A script's declarations are globals, unless it is CommonJS.
    let is_common_js = kind.is_javascript() && (text.contains("require(") || text.contains("exports"));
    if !is_common_js && !parsed.program.body.iter().any(Statement::is_module_declaration) {
        for item in items.iter_mut().filter(|item| item.span == Span::Names) {
            (item.exports, item.span) = (item.binds.clone(), Span::Global);
        }
    }
    let directives = text.lines().filter(|line| line.trim_start().starts_with("/// <reference"));
    items.extend(directives.map(|line| Item { surface: as_one_word(line), span: Span::Everywhere, ..Item::default() }));
    let comments = parsed.program.comments.iter().map(|comment| comment.span.source_text(text));
    let types = comments.filter(|comment| {
        kind.is_javascript() && ["@typedef", "@callback", "@import"].iter().any(|tag| comment.contains(tag))
    });
    items.extend(types.map(|comment| Item {
        surface: comment.to_owned(),
        binds: owned_words(comment),
        span: Span::Module,
        ..Item::default()
    }));
    Some(items)
}

fn items_of(statement: &Statement, text: &str, surface: String, grain: Grain) -> Vec<Item> {
    let import = import_of(statement, &surface);
    let source = |span: oxc_span::Span| span.source_text(text);
    let exported = |specifier: &ExportSpecifier, rest: String| {
        let name = specifier.exported.name().to_string();
        let span = if name == "default" { Span::Module } else { Span::Names };
        Item {
            surface: format!("{} {rest}", source(specifier.span)),
            exports: vec![name],
            span,
            import,
            ..Item::default()
        }
    };
    let takes_module = surface.contains("require(") || surface.contains("import(");
    let mut item = Item { surface, takes_module, import, ..Item::default() };
    match statement {
        Statement::ImportDeclaration(declaration) => {
            let imported = |specifier: &ImportDeclarationSpecifier| Item {
                surface: format!(
                    "{} {} {}",
                    source(specifier.span()),
                    declaration.import_kind.is_type(),
                    source(declaration.source.span)
                ),
                binds: vec![specifier.local().name.to_string()],
                takes_module: matches!(specifier, ImportDeclarationSpecifier::ImportNamespaceSpecifier(_)),
                import,
                ..Item::default()
            };
            return declaration.specifiers.iter().flatten().map(imported).collect();
        }
        Statement::ExportNamedDeclaration(export) => {
            return export
                .specifiers
                .iter()
                .map(|specifier| exported(specifier, export.export_kind.is_type().to_string()))
                .collect();
        }
        Statement::ExportFromDeclaration(export) => {
            let rest = format!("{} {}", export.export_kind.is_type(), source(export.source.span));
            return export.specifiers.iter().map(|specifier| exported(specifier, rest.clone())).collect();
        }
        Statement::ExportAllDeclaration(export) => match &export.exported {
            // Its members are used by their own names.
            Some(name) if grain == Grain::Fine => {
                let star = Item { span: Span::Star, surface: source(export.source.span).to_owned(), ..item.clone() };
                return vec![star, Item { exports: vec![name.name().to_string()], ..item }];
            }
            Some(name) => (item.exports, item.takes_module) = (vec![name.name().to_string()], true),
            None => item.span = Span::Star,
        },
        Statement::ExportDeclaration(export) => {
            item.binds = names(&export.declaration);
            item.exports = item.binds.clone();
        }
        Statement::ExportDefaultDeclaration(export) => {
            let name = match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => Some(&interface.id),
                _ => None,
            };
            (item.binds, item.span) = (name.iter().map(|name| name.name.to_string()).collect(), Span::Module);
        }
        Statement::TSExportAssignment(_) => item.span = Span::Module,
        Statement::TSExternalModuleDeclaration(_)
        | Statement::TSGlobalDeclaration(_)
        | Statement::TSNamespaceExportDeclaration(_) => item.span = Span::Everywhere,
        _ => match statement.as_declaration() {
            Some(declaration) => item.binds = names(declaration),
            None if mentions(&item.surface, "exports") => item.span = Span::Module,
            // `if (!x) throw` narrows x for the declarations after it.
            None if matches!(statement, Statement::IfStatement(_)) => item.binds = owned_words(&item.surface),
            // `f.cache = 1` and `assert(x)` change the types of f and x.
            None => item.binds = words(source(statement.span())).take(2).map(str::to_owned).collect(),
        },
    }
    vec![item]
}

fn import_of(statement: &Statement, surface: &str) -> Option<Import> {
    let is_namespace = |specifier: &_| matches!(specifier, ImportDeclarationSpecifier::ImportNamespaceSpecifier(_));
    let (path, is_whole) = match statement {
        Statement::ImportDeclaration(import) => {
            (import.source.value.as_str(), import.specifiers.iter().flatten().any(is_namespace))
        }
        Statement::ExportFromDeclaration(export) => (export.source.value.as_str(), false),
        Statement::ExportAllDeclaration(export) => (export.source.value.as_str(), false),
        _ => (surface.split_once("require(").or_else(|| surface.split_once("import("))?.1.get(1..)?, true),
    };
    let aliased = if is_whole { Import::AliasedWhole } else { Import::Aliased };
    Some(if path.starts_with('.') { Import::Relative } else { aliased })
}

fn names(declaration: &Declaration) -> Vec<String> {
    let identifiers = match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
        }
        other => Vec::from_iter(other.id()),
    };
    identifiers.iter().map(|identifier| identifier.name.to_string()).collect()
}
