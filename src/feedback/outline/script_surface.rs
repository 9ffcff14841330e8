//! What shows of a TypeScript or JavaScript statement: its text, less the parts that a declared type hides.

use oxc_ast::ast::{
    ArrowFunctionExpression, ClassBody, ClassElement, Function, MethodDefinitionKind, Program, PropertyDefinition,
    ReturnStatement, Statement, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;

use super::{Grain, Item};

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

    /// The statement's surface, and the members of its classes that are not in that.
    pub fn of(&self, statement: &Statement, previous_end: u32) -> (String, Vec<Item>) {
        self.copy(statement.span(), previous_end, |copier| copier.visit_statement(statement))
    }

    fn copy(&self, span: Span, previous_end: u32, visit: impl FnOnce(&mut Copier)) -> (String, Vec<Item>) {
        let done = if self.is_javascript { previous_end } else { span.start };
        let mut copier = Copier { surfaces: self, surface: String::new(), members: Vec::new(), done };
        visit(&mut copier);
        copier.hide(Span::empty(span.end));
        (copier.surface.trim_start().to_owned(), copier.members)
    }
}

struct Copier<'s, 'p> {
    surfaces: &'s Surfaces<'p>,
    surface: String,
    members: Vec<Item>,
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

    fn visit_class_body(&mut self, body: &ClassBody<'a>) {
        if !self.is_fine() {
            return walk::walk_class_body(self, body);
        }
        self.hide(body.span);
        let mut previous_end = body.span.start + 1;
        for element in &body.body {
            let (surface, inner) =
                self.surfaces.copy(element.span(), previous_end, |copier| copier.visit_class_element(element));
            previous_end = element.span().end;
            self.members.extend(inner);
            match member_name(element) {
                Some(name) => {
                    self.members.push(Item { is_contract: element.is_abstract(), ..Item::member(surface, vec![name]) });
                }
                None => self.surface.push_str(&surface),
            }
        }
    }
}

/// `None` for what is not used by a name of its own, such as a constructor.
fn member_name(element: &ClassElement) -> Option<String> {
    let key = element
        .property_key()
        .filter(|_| element.method_definition_kind() != Some(MethodDefinitionKind::Constructor))?;
    key.name().map(String::from)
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
