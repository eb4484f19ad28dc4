//! Finds the controls in JSX, and the key that each one shows and sets.

use std::collections::HashMap;

use oxc_ast::ast::{
    CallExpression, Expression, JSXAttribute, JSXAttributeValue, JSXOpeningElement, VariableDeclarator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use serde_json::{Map, Value};

use super::Block;
use super::script::{self, Node};

#[derive(Default)]
pub struct Element {
    pub name: String,
    /// An attribute that is computed is null.
    pub attributes: Map<String, Value>,
    /// `gap`, for `value={look.gap}` or `value={gap}`.
    pub shows: Option<String>,
    /// `8`, for `value={look.gap ?? 8}`.
    pub fallback: Option<Value>,
    /// `gap`, for an `onChange` that calls `set("gap", …)` or `set({ gap: … })`.
    pub sets: Option<String>,
    /// The attributes that name a constant.
    references: Vec<(String, String)>,
}

/// The wanted elements of these scripts, in order. They share their constants, as a page's scripts do.
pub fn elements<'a>(blocks: impl Iterator<Item = &'a Block>, is_wanted: fn(&str) -> bool) -> Vec<Element> {
    let mut finder = Finder { text: "", is_wanted, elements: Vec::new(), constants: HashMap::new() };
    for block in blocks {
        finder.text = block.text();
        // A script that cannot be read only leaves its knobs with plainer controls.
        let _ = script::parse_leniently(block, |parsed| finder.visit_program(&parsed.program));
    }
    for element in &mut finder.elements {
        for (attribute, name) in &element.references {
            let constant = finder.constants.get(name).cloned().unwrap_or_default();
            element.attributes.insert(attribute.clone(), constant);
        }
    }
    finder.elements
}

struct Finder<'a> {
    text: &'a str,
    is_wanted: fn(&str) -> bool,
    elements: Vec<Element>,
    /// Null for a name that stands for different things in different places.
    constants: HashMap<String, Value>,
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if let (Some(name), Some(value)) = (declarator.id.get_identifier_name(), &declarator.init) {
            let value = literal(value).unwrap_or_default();
            let known = self.constants.entry(name.to_string()).or_insert_with(|| value.clone());
            if *known != value {
                *known = Value::Null;
            }
        }
        walk::walk_variable_declarator(self, declarator);
    }

    fn visit_jsx_opening_element(&mut self, opening: &JSXOpeningElement<'a>) {
        let written = opening.name.span().source_text(self.text);
        let name = written.strip_prefix("window.").unwrap_or(written);
        if (self.is_wanted)(name) {
            let mut element = Element { name: name.to_owned(), ..Element::default() };
            for attribute in opening.attributes.iter().filter_map(|item| item.as_attribute()) {
                element.read(attribute.name.span().source_text(self.text), attribute);
            }
            self.elements.push(element);
        }
        walk::walk_jsx_opening_element(self, opening);
    }
}

impl Element {
    fn read(&mut self, name: &str, attribute: &JSXAttribute) {
        let expression = match &attribute.value {
            Some(JSXAttributeValue::StringLiteral(text)) => {
                self.attributes.insert(name.to_owned(), super::attribute::decode(&text.value).text.into());
                return;
            }
            Some(JSXAttributeValue::ExpressionContainer(container)) => container.expression.as_expression(),
            _ => None,
        };
        match (name, expression.map(Expression::get_inner_expression)) {
            (_, None) => {}
            ("value" | "checked", Some(Expression::LogicalExpression(either))) => {
                (self.shows, self.fallback) = (shown_key(&either.left), literal(&either.right));
            }
            ("value" | "checked", Some(value)) => self.shows = shown_key(value),
            ("onChange", Some(handler)) => {
                let mut setter = Setter(None);
                setter.visit_expression(handler);
                self.sets = setter.0;
            }
            (_, Some(Expression::Identifier(constant))) => {
                self.references.push((name.to_owned(), constant.name.to_string()));
            }
            (_, Some(value)) => {
                self.attributes.insert(name.to_owned(), literal(value).unwrap_or_default());
            }
        }
    }
}

fn literal(expression: &Expression) -> Option<Value> {
    Node::of(expression, 0).to_json()
}

fn shown_key(expression: &Expression) -> Option<String> {
    match expression.get_inner_expression() {
        Expression::Identifier(name) => Some(name.name.to_string()),
        other => other.get_member_expr()?.static_property_name().map(String::from),
    }
}

/// Takes the key from the first call that names one.
struct Setter(Option<String>);

impl<'a> Visit<'a> for Setter {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let key = match call.arguments.first().and_then(|argument| argument.as_expression()) {
            Some(Expression::StringLiteral(key)) => Some(key.value.to_string()),
            Some(Expression::ObjectExpression(edits)) => {
                edits.properties.iter().find_map(|it| it.as_property()?.key.static_name()).map(String::from)
            }
            _ => None,
        };
        self.0 = self.0.take().or(key);
        walk::walk_call_expression(self, call);
    }
}
