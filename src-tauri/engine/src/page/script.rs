//! Finds calls, imports and syntax errors in JavaScript, TypeScript and JSX.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    AssignmentExpression, AssignmentTarget, CallExpression, Declaration, ExportDefaultDeclarationKind,
    Expression, ExpressionStatement, ImportExpression, ObjectPropertyKind, Program, Statement, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{Parser, ParserReturn};
use oxc_span::{GetSpan, SourceType, Span};
use serde_json::Value;

use super::source::{Block, Language, Link, Role, Source};
use crate::model::ProjectPath;

/// The parser recurses without a limit, and any word or sign may open a level. So it runs on a stack with room
/// for that, which costs nothing until it is used, and a script with more than this many is not parsed.
pub const MOST_TOKENS: usize = 250_000;
/// Twice what the costliest level takes in an unoptimised build.
const STACK_PER_TOKEN: usize = 8 * 1024;
/// The parser tries some brackets both ways, so its time grows with the square of their depth.
pub const MOST_OPEN_BRACKETS: usize = 1_000;
/// Literals are copied out to this depth. Deeper ones count as computed.
pub const DEEPEST_LITERAL: usize = 4;
const MOST_REMEMBERED: usize = 20_000;

/// What a script does with one global function.
#[derive(Default)]
pub struct Uses {
    pub calls: Vec<Call>,
    /// Where the script first assigns the function, as in `window.f ||= …`.
    pub assigned_at: Option<usize>,
    /// The statement that is such an assignment and nothing more, where it is at the top of the script.
    pub assignment: Option<Range<usize>>,
    /// Where it declares a function of that name, which replaces or hides the global one.
    pub declared_at: Option<usize>,
    /// It imports or exports.
    pub is_module: bool,
}

pub struct Call {
    pub start: usize,
    pub argument: Option<Node>,
    /// The statement that is this call and nothing more, where it is at the top of the script.
    pub statement: Option<Range<usize>>,
    /// The latest place where a statement can be added that is sure to run before the call.
    pub prologue: usize,
}

/// An expression, as far as it can be known without running it. Ranges are in the file.
pub struct Node {
    pub range: Range<usize>,
    /// With the brackets and the type assertions around it, and in an object with its key.
    pub outer: Range<usize>,
    pub literal: Literal,
}

pub enum Literal {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    /// A spread or a computed key has no name.
    Object(Vec<(Option<String>, Node)>),
    Computed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unreadable {
    Syntax { at: usize, message: String },
    TooLarge,
}

pub fn uses(block: &Block, function: &str) -> Result<Uses, Unreadable> {
    if block.is_style() || !block.mentions(function) {
        return Ok(Uses::default());
    }
    parse_leniently(block, |parsed| find_uses(parsed, block.range.start, function))
}

pub(super) fn parse_leniently<T: Send>(
    block: &Block,
    read: impl FnOnce(&ParserReturn) -> T + Send,
) -> Result<T, Unreadable> {
    parse(block, |parsed| match first_error(block, parsed) {
        // The parser also reports what browsers let pass, and carries on where it can.
        Some(error) if parsed.panicked => Err(error),
        _ => Ok(read(parsed)),
    })?
}

pub fn syntax_error(block: &Block) -> Option<Unreadable> {
    parse(block, |parsed| first_error(block, parsed)).unwrap_or_else(Some)
}

/// The value of a text that is one literal, such as JSON with comments.
pub(super) fn literal(text: &str) -> Option<Value> {
    let source = Source::new(&ProjectPath::new("literal.js").ok()?, format!("({text}\n)").as_bytes());
    let read = |parsed: &ParserReturn| match parsed.program.body.first()? {
        Statement::ExpressionStatement(whole) => Node::of(&whole.expression, 0).to_json(),
        _ => None,
    };
    parse_leniently(&source.blocks().next()?, read).ok()?
}

/// A large app is read again whenever a knob is turned, so each text is parsed only once.
pub(super) fn imports(block: &Block) -> Vec<Link> {
    static KNOWN: Mutex<BTreeMap<u64, Vec<Link>>> = Mutex::new(BTreeMap::new());
    if !block.mentions("import") && !block.mentions("export") {
        return Vec::new();
    }
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((block.text(), block.language));
    if let Some(links) = known().get(&key) {
        return links.clone();
    }
    let (links, mut known) = (parse_imports(block), known());
    if known.len() == MOST_REMEMBERED {
        known.clear();
    }
    known.insert(key, links.clone());
    links
}

fn parse_imports(block: &Block) -> Vec<Link> {
    let found = parse(block, |parsed| {
        let requests = parsed.module_record.requested_modules.iter();
        let mut imports = Imports(Vec::new());
        for (name, places) in requests {
            imports.0.extend(
                places.iter().find(|place| !place.is_type).map(|place| (place.span.start, name.to_string())),
            );
        }
        imports.visit_program(&parsed.program);
        imports.0.sort();
        imports.0
    });
    found.into_iter().flatten().map(|(_, name)| Link::new(name, Role::Module)).collect()
}

fn parse<T: Send>(block: &Block, read: impl FnOnce(&ParserReturn) -> T + Send) -> Result<T, Unreadable> {
    let tokens = count_tokens(block.text());
    if tokens > MOST_TOKENS || bracket_depth(block) > MOST_OPEN_BRACKETS {
        return Err(Unreadable::TooLarge);
    }
    let dialect = match block.language {
        Language::TypeScript => SourceType::ts(),
        Language::Tsx => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((tokens + 128) * STACK_PER_TOKEN);
        let parsing = thread.spawn_scoped(scope, || {
            let arena = Allocator::default();
            read(&Parser::new(&arena, block.text(), dialect.with_unambiguous(true)).parse())
        });
        parsing.ok().and_then(|parsing| parsing.join().ok()).ok_or(Unreadable::TooLarge)
    })
}

/// At least as many as the levels that the text can nest, whatever of it is in strings or comments.
fn count_tokens(text: &str) -> usize {
    let opens = |byte: &u8| byte.is_ascii_punctuation() && !b")]},;'\"_".contains(byte);
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    text.bytes().filter(opens).count() + words.filter(|word| word.len() > 1).count()
}

/// In TypeScript a `<` may open a list of types, so it counts until its `>`, its statement or its bracket ends.
fn bracket_depth(block: &Block) -> usize {
    let has_types = block.language != Language::JavaScript;
    // The depth just inside each open bracket.
    let mut floors: Vec<usize> = Vec::new();
    let (mut depth, mut deepest, mut before) = (0, 0, 0);
    for byte in block.text().bytes() {
        let floor = floors.last().copied().unwrap_or(0);
        match byte {
            b'(' | b'[' | b'{' => {
                depth += 1;
                floors.push(depth);
            }
            b')' | b']' | b'}' => depth = floors.pop().map_or(0, |inside| inside - 1),
            b'<' if has_types => depth += 1,
            b'>' if before != b'=' && depth > floor => depth -= 1,
            b';' => depth = floor,
            _ => {}
        }
        (deepest, before) = (deepest.max(depth), byte);
    }
    deepest
}

fn first_error(block: &Block, parsed: &ParserReturn) -> Option<Unreadable> {
    let error = parsed.diagnostics.iter().next()?;
    let at = error.labels.iter().next().map_or(0, |label| label.offset() as usize);
    Some(Unreadable::Syntax { at: block.range.start + at, message: error.message.to_string() })
}

struct Imports(Vec<(u32, String)>);

impl<'a> Visit<'a> for Imports {
    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        if let Expression::StringLiteral(name) = &import.source {
            self.0.push((name.span.start, name.value.to_string()));
        }
    }
}

fn find_uses(parsed: &ParserReturn, offset: usize, function: &str) -> Uses {
    let program = &parsed.program;
    let uses = Uses { is_module: parsed.module_record.has_module_syntax, ..Uses::default() };
    let mut finder = Finder { text: program.source_text, function, offset, prologue: 0, uses };
    let first = program.body.iter().find(|statement| !matches!(statement, Statement::ImportDeclaration(_)));
    for statement in &program.body {
        let before = first.filter(|_| is_hoisted(statement)).unwrap_or(statement);
        finder.prologue = offset + start_with_comments(program, before);
        if let Statement::FunctionDeclaration(declared) = statement
            && declared.body.is_some()
            && declared.id.as_ref().is_some_and(|id| id.name == function)
        {
            finder.uses.declared_at = Some(offset + declared.span.start as usize);
        }
        finder.visit_statement(statement);
        if let Statement::ExpressionStatement(whole) = statement {
            finder.note_statement(whole);
        }
    }
    finder.uses
}

/// A declared function can be called from above it.
fn is_hoisted(statement: &Statement) -> bool {
    match statement {
        Statement::FunctionDeclaration(_) => true,
        Statement::ExportDeclaration(export) => {
            matches!(export.declaration, Declaration::FunctionDeclaration(_))
        }
        Statement::ExportDefaultDeclaration(export) => {
            matches!(export.declaration, ExportDefaultDeclarationKind::FunctionDeclaration(_))
        }
        _ => false,
    }
}

/// Where a statement starts, with the comment lines that stand directly above it. A comment that opens the
/// script is not among them, since it may be a licence or a pragma that has to stay first.
fn start_with_comments(program: &Program, statement: &Statement) -> usize {
    let text = program.source_text;
    let mut start = statement.span().start as usize;
    let above = program.comments.partition_point(|comment| comment.span.end as usize <= start);
    for comment in program.comments[..above].iter().rev() {
        let gap = &text[comment.span.end as usize..start];
        let has_own_line = text[..comment.span.start as usize].trim_end_matches([' ', '\t']).ends_with('\n');
        if !has_own_line || !gap.trim_start().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        start = comment.span.start as usize;
    }
    start
}

struct Finder<'a> {
    text: &'a str,
    function: &'a str,
    offset: usize,
    prologue: usize,
    uses: Uses,
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let callee = call.callee.get_inner_expression();
        let is_ours = match callee.as_member_expression() {
            Some(member) => self.is_global(member.object(), member.static_property_name()),
            None => callee.is_specific_id(self.function),
        };
        if is_ours {
            let argument = call.arguments.first().and_then(|argument| argument.as_expression());
            self.uses.calls.push(Call {
                start: self.range(call.span).start,
                argument: argument.map(|argument| Node::of(argument, self.offset)),
                statement: None,
                prologue: self.prologue,
            });
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        let is_ours = match &assignment.left {
            AssignmentTarget::AssignmentTargetIdentifier(name) => name.name == self.function,
            target => target
                .as_member_expression()
                .is_some_and(|member| self.is_global(member.object(), member.static_property_name())),
        };
        if is_ours {
            self.uses.assigned_at.get_or_insert(self.range(assignment.span).start);
        }
        walk::walk_assignment_expression(self, assignment);
    }
}

impl Finder<'_> {
    fn note_statement(&mut self, statement: &ExpressionStatement) {
        let (range, start) = (self.range(statement.span), self.range(statement.expression.span()).start);
        if matches!(statement.expression, Expression::AssignmentExpression(_)) {
            self.uses.assignment =
                self.uses.assignment.take().or((self.uses.assigned_at == Some(start)).then_some(range));
        } else if let Some(call) = self.uses.calls.last_mut().filter(|call| call.start == start) {
            // Only its closing bracket follows the argument, unless something is done with the result.
            let end = call.argument.as_ref().map_or(start, |argument| argument.range.end);
            let rest = &self.text[end - self.offset..statement.span.end as usize];
            call.statement =
                rest.chars().all(|sign| sign.is_whitespace() || ",);".contains(sign)).then_some(range);
        }
    }

    fn is_global(&self, object: &Expression, property: Option<&str>) -> bool {
        property == Some(self.function)
            && ["window", "globalThis", "self"].iter().any(|name| object.is_specific_id(name))
    }

    fn range(&self, span: Span) -> Range<usize> {
        self.offset + span.start as usize..self.offset + span.end as usize
    }
}

impl Node {
    /// `offset` is where the script starts in its file.
    pub(super) fn of(expression: &Expression, offset: usize) -> Self {
        Self::nested(expression, offset, 0)
    }

    /// The named members of an object.
    pub fn members(&self) -> impl Iterator<Item = (&str, &Node)> {
        let members = if let Literal::Object(members) = &self.literal { &members[..] } else { &[] };
        members.iter().filter_map(|(key, node)| Some((key.as_deref()?, node)))
    }

    /// `None` where any of it is computed.
    pub fn to_json(&self) -> Option<Value> {
        match &self.literal {
            Literal::Null => Some(Value::Null),
            Literal::Flag(flag) => Some((*flag).into()),
            // A whole number is spelt with no fraction, as a script would spell it.
            Literal::Number(number) if *number == (*number as i64) as f64 => Some((*number as i64).into()),
            Literal::Number(number) => Some((*number).into()),
            Literal::Text(text) => Some(text.as_str().into()),
            Literal::List(items) => items.iter().map(Node::to_json).collect(),
            Literal::Object(members) => {
                members.iter().map(|(key, node)| Some((key.clone()?, node.to_json()?))).collect()
            }
            Literal::Computed => None,
        }
    }

    fn nested(expression: &Expression, offset: usize, depth: usize) -> Self {
        let range = |span: Span| offset + span.start as usize..offset + span.end as usize;
        let computed = |span| Node { range: range(span), outer: range(span), literal: Literal::Computed };
        let outer = range(expression.span());
        let expression = expression.get_inner_expression();
        let literal = match expression {
            _ if depth > DEEPEST_LITERAL => Literal::Computed,
            Expression::NullLiteral(_) => Literal::Null,
            Expression::BooleanLiteral(flag) => Literal::Flag(flag.value),
            Expression::NumericLiteral(number) => Literal::Number(number.value),
            Expression::StringLiteral(text) => Literal::Text(text.value.to_string()),
            Expression::TemplateLiteral(template) => {
                template.single_quasi().map_or(Literal::Computed, |text| Literal::Text(text.to_string()))
            }
            Expression::UnaryExpression(unary) => match (unary.operator, &unary.argument) {
                (UnaryOperator::UnaryNegation, Expression::NumericLiteral(n)) => Literal::Number(-n.value),
                (UnaryOperator::UnaryPlus, Expression::NumericLiteral(n)) => Literal::Number(n.value),
                // Minifiers write `true` as `!0`.
                (UnaryOperator::LogicalNot, Expression::NumericLiteral(n)) => Literal::Flag(n.value == 0.0),
                _ => Literal::Computed,
            },
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().map(|item| match item.as_expression() {
                    Some(item) => Self::nested(item, offset, depth + 1),
                    None => computed(item.span()),
                });
                Literal::List(items.collect())
            }
            Expression::ObjectExpression(object) => {
                let members = object.properties.iter().map(|member| match member {
                    ObjectPropertyKind::ObjectProperty(property) => (
                        property.key.static_name().map(String::from),
                        Self {
                            outer: range(property.span),
                            ..Self::nested(&property.value, offset, depth + 1)
                        },
                    ),
                    ObjectPropertyKind::SpreadProperty(spread) => (None, computed(spread.span)),
                });
                Literal::Object(members.collect())
            }
            _ => Literal::Computed,
        };
        Node { range: range(expression.span()), outer, literal }
    }
}
