//! Finds the objects that a pair of comments marks in a script: `/*NAME-BEGIN*/{ … }/*NAME-END*/`.

use oxc_ast::ast::Expression;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::Block;
use super::script::{self, Node, Unreadable};

pub struct Marked {
    /// Where the opening comment starts.
    pub start: usize,
    /// `None` where no object follows that comment.
    pub object: Option<Node>,
    /// The variable that is given the object.
    pub variable: Option<String>,
}

/// A marker counts only where it is a comment of its own, so an example in a longer comment or in a string does
/// not. The closing one may be missing, since compilers drop it.
pub fn objects(block: &Block, name: &str) -> Result<Vec<Marked>, Unreadable> {
    let opening = format!("{name}-BEGIN");
    if block.is_style() || !block.text().contains(&opening) {
        return Ok(Vec::new());
    }
    let (text, offset) = (block.text(), block.range.start);
    script::parse_leniently(block, |parsed| {
        let comments = parsed.program.comments.iter().filter(|comment| comment.is_block());
        let markers = comments.filter(|comment| comment.content_span().source_text(text).trim() == opening);
        let (starts, ends): (Vec<_>, Vec<_>) =
            markers.map(|it| (it.span.start as usize, it.span.end)).unzip();
        let mut finder = Finder { offset, objects: ends.iter().map(|_| None).collect(), ends: &ends };
        finder.visit_program(&parsed.program);

        let found = starts.into_iter().zip(&ends).zip(finder.objects).map(|((start, &end), object)| {
            let lead = |object: &Node| &text[end as usize..object.range.start - offset];
            let object = object.filter(|it| !lead(it).contains(';') && !lead(it).contains("-END"));
            let variable = object.as_ref().and_then(|it| assigned(lead(it)).or(assigned(&text[..start])));
            Marked { start: offset + start, object, variable }
        });
        found.collect()
    })
}

/// The name in a text that ends with `name =`.
fn assigned(text: &str) -> Option<String> {
    let target = text.trim_end().strip_suffix('=')?.trim_end();
    let name = target.rsplit(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

/// Takes the first object after each marker.
struct Finder<'a> {
    offset: usize,
    ends: &'a [u32],
    objects: Vec<Option<Node>>,
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let passed = self.ends.partition_point(|end| *end <= expression.span().start);
        match (expression, passed.checked_sub(1).map(|marker| &mut self.objects[marker])) {
            // Nothing inside it is looked at, so two marked objects never overlap.
            (Expression::ObjectExpression(_), Some(object @ None)) => {
                *object = Some(Node::of(expression, self.offset));
            }
            _ => walk::walk_expression(self, expression),
        }
    }
}
