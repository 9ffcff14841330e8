//! TypeScript and JavaScript, by a real parser: their text cannot be split without one.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ArrowFunctionExpression, Declaration, ExportDefaultDeclarationKind, ExportSpecifier, Function,
    ImportDeclarationSpecifier, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};
use oxc_syntax::scope::ScopeFlags;

use super::stack::with_stack;
use super::{Item, Span, owned_words, with_depths};
use crate::text::words::{mentions, words};

/// The parser and the walk recurse.
const MAX_BYTES: usize = 2 << 20;
const MAX_NESTING: i32 = 500;
const STACK_A_BYTE: usize = 512;

pub fn outline(file: &Path, text: &str) -> Option<Vec<Item>> {
    if text.len() > MAX_BYTES || with_depths(text).any(|(_, depth)| depth > MAX_NESTING) {
        return None;
    }
    let kind = SourceType::from_path(file).unwrap_or(SourceType::tsx());
    let kind = if kind.is_javascript() { kind.with_jsx(true) } else { kind };
    with_stack(text.len() * STACK_A_BYTE, || parse(kind, text))?
}

fn parse(kind: SourceType, text: &str) -> Option<Vec<Item>> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, text, kind).parse();
    if parsed.panicked {
        return None;
    }
    let (mut items, mut previous_end) = (Vec::new(), 0);
    for statement in &parsed.program.body {
        let span = statement.span();
        // In JavaScript, comments hold the types.
        let from = if kind.is_javascript() { previous_end } else { span.start as usize };
        let mut bodies = HiddenBodies { text, surface: String::new(), done: from };
        bodies.visit_statement(statement);
        let surface = bodies.surface + &text[bodies.done..span.end as usize];
        items.extend(items_of(statement, text, surface.trim_start().to_owned()));
        previous_end = span.end as usize;
    }
    if !parsed.program.body.iter().any(Statement::is_module_declaration) {
        // A script's declarations are globals, unless it is CommonJS.
        let is_common_js = kind.is_javascript() && (text.contains("require(") || text.contains("exports"));
        if !is_common_js {
            for item in &mut items {
                item.exports.clone_from(&item.binds);
            }
        }
    }
    let directives = text.lines().filter(|line| line.trim_start().starts_with("/// <reference"));
    items.extend(directives.map(|line| Item { surface: line.to_owned(), span: Span::Everywhere, ..Item::default() }));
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

fn items_of(statement: &Statement, text: &str, surface: String) -> Vec<Item> {
    let source = |span: oxc_span::Span| span.source_text(text);
    let exported = |specifier: &ExportSpecifier, rest: String| {
        let name = specifier.exported.name().to_string();
        let span = if name == "default" { Span::Module } else { Span::Names };
        Item { surface: format!("{} {rest}", source(specifier.span)), exports: vec![name], span, ..Item::default() }
    };
    let takes_module = surface.contains("require(") || surface.contains("import(");
    let mut item = Item { surface, takes_module, ..Item::default() };
    match statement {
        Statement::ImportDeclaration(import) => {
            let imported = |specifier: &ImportDeclarationSpecifier| Item {
                surface: format!(
                    "{} {} {}",
                    source(specifier.span()),
                    import.import_kind.is_type(),
                    source(import.source.span)
                ),
                binds: vec![specifier.local().name.to_string()],
                takes_module: matches!(specifier, ImportDeclarationSpecifier::ImportNamespaceSpecifier(_)),
                ..Item::default()
            };
            return import.specifiers.iter().flatten().map(imported).collect();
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

fn names(declaration: &Declaration) -> Vec<String> {
    let identifiers = match declaration {
        Declaration::VariableDeclaration(variables) => {
            variables.declarations.iter().flat_map(|variable| variable.id.get_binding_identifiers()).collect()
        }
        other => Vec::from_iter(other.id()),
    };
    identifiers.iter().map(|identifier| identifier.name.to_string()).collect()
}

/// Copies a statement's text, less the bodies of functions with a declared return type.
struct HiddenBodies<'t> {
    text: &'t str,
    surface: String,
    done: usize,
}

impl HiddenBodies<'_> {
    fn hide(&mut self, body: oxc_span::Span) {
        if let Some(before) = self.text.get(self.done..body.start as usize) {
            self.surface.push_str(before);
            self.done = body.end as usize;
        }
    }
}

impl<'a> Visit<'a> for HiddenBodies<'_> {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        match function.body.as_ref().filter(|_| function.return_type.is_some()) {
            Some(body) => self.hide(body.span),
            None => walk::walk_function(self, function, flags),
        }
    }

    fn visit_arrow_function_expression(&mut self, function: &ArrowFunctionExpression<'a>) {
        match function.return_type {
            Some(_) => self.hide(function.body.span()),
            None => walk::walk_arrow_function_expression(self, function),
        }
    }
}
