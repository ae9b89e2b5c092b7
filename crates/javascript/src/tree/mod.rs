//! A file's syntax, reduced to what tests are made of. It has no types and no parentheses, and
//! each node knows its parent.

mod chain;
mod parse;
mod scopes;
#[cfg(test)]
mod tests;

use greenrot_core::model::Span;
use rustc_hash::FxHashMap;

pub use chain::{Chain, Link};

/// Each comment lists the children of such a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Program,
    Block,
    /// Its name if it has one, `Parameters`, and a block or an expression.
    Function {
        is_async: bool,
        is_generator: bool,
        is_arrow: bool,
        is_declaration: bool,
    },
    Parameters,
    Class,
    /// A key and a value, in an object, a class or a pattern.
    Property,
    /// The callee, then the arguments. A tagged template is a call too.
    Call,
    New,
    /// The object, and a `Word`.
    Member,
    Index,
    /// A variable that is used.
    Name,
    /// A variable that is declared.
    Binding,
    /// The name of a property or a label.
    Word,
    This,
    Await,
    Yield,
    Unary(&'static str),
    Binary(&'static str),
    Logical(&'static str),
    Conditional,
    Assignment,
    Text,
    Template,
    /// A number, a truth value, `null` or a regular expression.
    Literal,
    Array,
    Object,
    ExpressionStatement,
    Declaration {
        is_constant: bool,
    },
    /// A `Binding` or a pattern, and its value if it has one.
    Declarator,
    If,
    /// A pattern, the items and the body.
    ForEach,
    /// Any other loop. Its body is last, except after `do`.
    Loop {
        body_is_first: bool,
    },
    Switch,
    /// The label unless it is the default, then statements.
    Case,
    /// A block, then a `Catch`, a block or both.
    Try,
    /// The parameter if there is one, and a block.
    Catch,
    Return,
    Throw,
    Break,
    Continue,
    Labeled,
    /// Each `Specifier`, then the module's name.
    Import,
    /// The imported `Word` unless it is the default or the whole module, and a `Binding`.
    Specifier,
    Export,
    OtherStatement,
    Other,
}

struct Entry {
    kind: Kind,
    span: Span,
    parent: Option<u32>,
    children: Vec<u32>,
    /// The id after that of its last descendant.
    end: u32,
}

pub struct Tree {
    pub text: String,
    pub comments: Vec<Span>,
    pub is_typed: bool,
    /// Outer before inner, and in source order.
    entries: Vec<Entry>,
    /// For each `Name`, the `Binding` that it refers to.
    bindings: FxHashMap<u32, u32>,
    /// For each `Binding`, the names that refer to it.
    uses: FxHashMap<u32, Vec<u32>>,
    /// The bindings that something assigns to after their declaration.
    assigned: rustc_hash::FxHashSet<u32>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tree: &'a Tree,
    pub id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Tree {
    pub fn node(&self, id: u32) -> Node<'_> {
        Node { tree: self, id }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + Clone {
        self.node(0).descendants()
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The innermost node that holds the span.
    pub fn at(&self, span: Span) -> Node<'_> {
        let last = self.entries.partition_point(|it| it.span.start <= span.start).saturating_sub(1);
        self.node(last as u32)
            .and_ancestors()
            .find(|it| it.span().contains(span))
            .unwrap_or(self.node(0))
    }

    /// Where the token before this offset ends.
    pub fn end_of_token_before(&self, offset: usize) -> usize {
        let mut at = offset;
        loop {
            at = self.text[..at].trim_end().len();
            let before = self.comments.partition_point(|it| it.range().start < at);
            match before.checked_sub(1).map(|it| self.comments[it].range()) {
                Some(comment) if comment.end >= at => at = comment.start,
                _ => return at,
            }
        }
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.id as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn start(self) -> usize {
        self.span().range().start
    }

    pub fn end(self) -> usize {
        self.span().range().end
    }

    pub fn text(self) -> &'a str {
        &self.tree.text[self.span().range()]
    }

    pub fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| self.tree.node(id))
    }

    /// The parent, if it is of this kind.
    pub fn parent_if(self, kind: Kind) -> Option<Self> {
        self.parent().filter(|it| it.is(kind))
    }

    pub fn and_ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.parent())
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.entry().children.iter().map(move |id| self.tree.node(*id))
    }

    pub fn child(self, position: usize) -> Option<Self> {
        self.entry().children.get(position).map(|id| self.tree.node(*id))
    }

    /// The first child, or the node itself if it has none.
    pub fn first(self) -> Self {
        self.child(0).unwrap_or(self)
    }

    /// The last child, or the node itself if it has none.
    pub fn last(self) -> Self {
        self.children().next_back().unwrap_or(self)
    }

    /// The node itself, and all that is in it.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (self.id..self.entry().end).map(move |id| self.tree.node(id))
    }

    /// Like `descendants`, but without what is inside the functions among them.
    pub fn own_parts(self) -> impl Iterator<Item = Self> {
        let next = move |it: &Self| {
            let id = if it.is_function() && *it != self { it.entry().end } else { it.id + 1 };
            (id < self.entry().end).then(|| self.tree.node(id))
        };
        std::iter::successors(Some(self), next)
    }

    pub fn holds(self, other: Self) -> bool {
        (self.id..self.entry().end).contains(&other.id)
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), Kind::Function { .. })
    }

    pub fn is_async(self) -> bool {
        matches!(self.kind(), Kind::Function { is_async: true, .. })
    }

    pub fn is_loop(self) -> bool {
        matches!(self.kind(), Kind::ForEach | Kind::Loop { .. })
    }

    pub fn is_statement(self) -> bool {
        use Kind::*;
        matches!(
            self.kind(),
            Block
                | Function { is_declaration: true, .. }
                | ExpressionStatement
                | Declaration { .. }
                | If
                | ForEach
                | Loop { .. }
                | Switch
                | Try
                | Return
                | Throw
                | Break
                | Continue
                | Labeled
                | Import
                | Export
                | OtherStatement
        )
    }

    /// The function that the node is in.
    pub fn function(self) -> Option<Self> {
        self.and_ancestors().skip(1).find(|it| it.is_function())
    }

    /// The body of a function or a loop.
    pub fn body(self) -> Self {
        if self.is(Kind::Loop { body_is_first: true }) { self.first() } else { self.last() }
    }

    /// The statements of a block or a case. Any other node stands for itself.
    pub fn statements(self) -> Vec<Self> {
        match self.kind() {
            Kind::Block | Kind::Case | Kind::Program => {
                self.children().filter(|it| it.is_statement()).collect()
            }
            _ => vec![self],
        }
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children().filter(|it| it.is(Kind::Parameters)).flat_map(Self::children)
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.children().skip(1)
    }

    /// The call to which the node is an argument.
    pub fn taker(self) -> Option<Self> {
        self.parent().filter(|it| matches!(it.kind(), Kind::Call | Kind::New) && it.first() != self)
    }

    /// `total` for `total`, `cart.total` and `cart.total()`.
    pub fn last_name(self) -> &'a str {
        match self.kind() {
            Kind::Name | Kind::Binding | Kind::Word => self.text(),
            Kind::Member => self.last().text(),
            Kind::Call | Kind::New => self.first().last_name(),
            _ => "",
        }
    }

    /// What stands between the quotes of a string or a template.
    pub fn quoted(self) -> Option<&'a str> {
        matches!(self.kind(), Kind::Text | Kind::Template)
            .then(|| &self.text()[1..self.text().len() - 1])
    }

    /// The value of a statement, without its `await`.
    pub fn value(self) -> Self {
        match self.kind() {
            Kind::ExpressionStatement | Kind::Return | Kind::Await if self.first() != self => {
                self.first().value()
            }
            _ => self,
        }
    }

    /// The statement that throws this expression's value away.
    pub fn dropped_by(self) -> Option<Self> {
        self.parent_if(Kind::Unary("void")).unwrap_or(self).parent_if(Kind::ExpressionStatement)
    }

    /// Whether it is a variable, or its properties: reading it calls nothing that the source shows.
    pub fn is_a_path(self) -> bool {
        matches!(self.kind(), Kind::Name | Kind::This)
            || (self.is(Kind::Member) && self.first().is_a_path())
    }

    pub fn is_a_comparison(self) -> bool {
        matches!(
            self.kind(),
            Kind::Binary("==" | "===" | "!=" | "!==" | "<" | "<=" | ">" | ">=" | "instanceof")
        )
    }

    pub fn mentions(self, names: &[&str]) -> bool {
        self.descendants()
            .any(|it| matches!(it.kind(), Kind::Name | Kind::Word) && names.contains(&it.text()))
    }
}
