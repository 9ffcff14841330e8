//! What shows of a TypeScript or JavaScript statement: its text, less the parts that a declared type hides.

use oxc_ast::ast::{
    ArrowFunctionExpression, Function, IdentifierReference, JSXMemberExpression, Program, PropertyDefinition,
    ReturnStatement, Statement, StaticMemberExpression, TSQualifiedName, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::Grain;

pub struct Surfaces<'p> {
    text: &'p str,
    grain: Grain,
    /// In JavaScript, comments hold the types, and constructors declare the fields.
    is_javascript: bool,
    /// Those that are left out.
    comments: Vec<Span>,
}

impl<'p> Surfaces<'p> {
    pub fn new(program: &Program<'p>, grain: Grain) -> Self {
        let is_javascript = program.source_type.is_javascript();
        let comments = program.comments.iter().filter(|_| grain == Grain::Fine && !is_javascript);
        Self {
            text: program.source_text,
            grain,
            is_javascript,
            comments: comments.map(|comment| comment.span).collect(),
        }
    }

    pub fn of(&self, statement: &Statement, previous_end: u32) -> String {
        let span = statement.span();
        let done = if self.is_javascript { previous_end } else { span.start };
        let mut copier = Copier { surfaces: self, surface: String::new(), done };
        copier.visit_statement(statement);
        copier.hide(Span::empty(span.end));
        copier.surface.trim_start().to_owned()
    }
}

struct Copier<'s, 'p> {
    surfaces: &'s Surfaces<'p>,
    surface: String,
    /// The offset up to which the text is copied or hidden.
    done: u32,
}

impl Copier<'_, '_> {
    fn is_fine(&self) -> bool {
        self.surfaces.grain == Grain::Fine
    }

    /// Copies all up to a span, and passes over that.
    fn hide(&mut self, span: Span) {
        let Surfaces { text, comments, .. } = self.surfaces;
        let comments = &comments[comments.partition_point(|comment| comment.start < self.done)..];
        for hidden in comments.iter().take_while(|comment| comment.end <= span.start).chain([&span]) {
            if let Some(before) = text.get(self.done as usize..hidden.start as usize) {
                self.surface.push_str(if hidden == &span { before } else { before.trim_end() });
                self.done = hidden.end;
            }
        }
    }
}

impl<'a> Visit<'a> for Copier<'_, '_> {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        let is_void = || self.is_fine() && !self.surfaces.is_javascript && !gives_value(function);
        match &function.body {
            Some(body) if function.return_type.is_some() || is_void() => self.hide(body.span),
            _ => walk::walk_function(self, function, flags),
        }
    }

    fn visit_arrow_function_expression(&mut self, function: &ArrowFunctionExpression<'a>) {
        match function.return_type {
            Some(_) => self.hide(function.body.span()),
            None => walk::walk_arrow_function_expression(self, function),
        }
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        match &variable.init {
            Some(value) if self.is_fine() && variable.type_annotation.is_some() => self.hide(value.span()),
            _ => walk::walk_variable_declarator(self, variable),
        }
    }

    fn visit_property_definition(&mut self, property: &PropertyDefinition<'a>) {
        match &property.value {
            Some(value) if self.is_fine() && property.type_annotation.is_some() => self.hide(value.span()),
            _ => walk::walk_property_definition(self, property),
        }
    }
}

/// The names that are used other than before a dot.
pub fn bare_names<'a>(program: &Program<'a>) -> FxHashSet<&'a str> {
    struct Names<'a>(FxHashSet<&'a str>);
    impl<'a> Visit<'a> for Names<'a> {
        fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
            self.0.insert(name.name.as_str());
        }
        fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
            if !member.object.is_identifier_reference() {
                self.visit_expression(&member.object);
            }
        }
        fn visit_ts_qualified_name(&mut self, _name: &TSQualifiedName<'a>) {}
        fn visit_jsx_member_expression(&mut self, _name: &JSXMemberExpression<'a>) {}
    }
    let mut names = Names(FxHashSet::default());
    names.visit_program(program);
    names.0
}

fn gives_value(function: &Function) -> bool {
    struct Returns(bool);
    impl<'a> Visit<'a> for Returns {
        fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
            self.0 |= statement.argument.is_some();
        }
        fn visit_function(&mut self, _inner: &Function<'a>, _flags: ScopeFlags) {}
        fn visit_arrow_function_expression(&mut self, _inner: &ArrowFunctionExpression<'a>) {}
    }
    let mut returns = Returns(function.generator);
    if let Some(body) = &function.body {
        returns.visit_function_body(body);
    }
    returns.0
}
