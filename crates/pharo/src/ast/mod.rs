//! Pharo's method syntax, and the Tonel files that hold it.

mod literals;
mod parser;
mod scanner;
mod ston;
pub mod tonel;

use greenrot_core::model::{LineIndex, Span};

pub use literals::quoted;
pub use parser::parse_body;
pub use scanner::DEEPEST;

#[derive(Debug, Clone, PartialEq)]
pub struct SyntaxError {
    pub at: usize,
    pub what: String,
}

impl SyntaxError {
    pub fn describe(&self, text: &str) -> String {
        self.describe_in(&LineIndex::new(text))
    }

    pub fn describe_in(&self, lines: &LineIndex) -> String {
        format!("line {}: {}", lines.line(self.at as u32), self.what)
    }
}

type Parsed<T> = Result<T, SyntaxError>;

/// The inside of a method or a block.
#[derive(Debug, Default, Clone)]
pub struct Body {
    pub temporaries: Vec<String>,
    /// The span of the temporaries' declaration, such as `| a b |`.
    pub declaration: Option<Span>,
    /// The offset where statements can begin, after the parameters, temporaries and pragmas.
    pub start: u32,
    pub statements: Vec<Expr>,
}

#[derive(Debug, Clone)]
pub struct Expr {
    /// The span includes any parentheses around the expression.
    pub span: Span,
    pub kind: ExprKind,
    height: u16,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    /// A name, which includes `self`, `nil`, `true` and the other reserved ones.
    Variable(String),
    /// A symbol's name, without its `#` and quotes.
    Symbol(String),
    /// The text between the parentheses of `#(...)`.
    Array(String),
    /// Any other literal.
    Literal,
    Assignment(String, Box<Expr>),
    Return(Box<Expr>),
    Send(Send),
    /// A receiver, and the chains of messages that start from it.
    Cascade(Box<Expr>, Vec<Expr>),
    /// A placeholder for the receiver in one part of a cascade.
    Cascaded,
    Block(Block),
    Brace(Vec<Expr>),
}

#[derive(Debug, Clone)]
pub struct Send {
    pub receiver: Box<Expr>,
    pub selector: String,
    /// The span of each keyword, or of the whole unary or binary selector.
    pub keywords: Vec<Span>,
    pub arguments: Vec<Expr>,
}

#[derive(Debug, Clone)]
pub struct Block {
    /// The span includes both brackets.
    pub span: Span,
    pub parameters: Vec<String>,
    pub body: Body,
}

impl Expr {
    pub fn variable(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Variable(name) => Some(name),
            _ => None,
        }
    }

    pub fn send(&self) -> Option<&Send> {
        match &self.kind {
            ExprKind::Send(send) => Some(send),
            _ => None,
        }
    }

    pub fn block(&self) -> Option<&Block> {
        match &self.kind {
            ExprKind::Block(block) => Some(block),
            _ => None,
        }
    }

    /// Whether the expression is `self class`.
    pub fn is_own_class(&self) -> bool {
        self.send()
            .is_some_and(|it| it.selector == "class" && it.receiver.variable() == Some("self"))
    }

    /// The direct subexpressions, in source order.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let (first, rest): (Option<&Expr>, &[Expr]) = match &self.kind {
            ExprKind::Assignment(_, value) | ExprKind::Return(value) => (Some(value), &[]),
            ExprKind::Send(send) => (Some(&send.receiver), &send.arguments),
            ExprKind::Cascade(receiver, parts) => (Some(receiver), parts),
            ExprKind::Block(block) => (None, &block.body.statements),
            ExprKind::Brace(items) => (None, items),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest)
    }

    /// Calls `visit` on this expression and every subexpression, outer before inner.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.children().for_each(|child| child.visit(visit));
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// Whether the expression reads or assigns this variable anywhere.
    pub fn mentions(&self, name: &str) -> bool {
        self.any(&|expr| match &expr.kind {
            ExprKind::Variable(it) | ExprKind::Assignment(it, _) => it == name,
            _ => false,
        })
    }
}

impl Body {
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.statements.iter().for_each(|statement| statement.visit(visit));
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        self.statements.iter().any(|statement| statement.any(test))
    }
}

impl Send {
    /// Each argument with the keyword before it.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &Expr)> {
        self.selector.split_inclusive(':').zip(&self.arguments)
    }
}

/// By Smalltalk's convention, a capitalised name is a class, a class variable or another global.
pub fn is_global(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

#[cfg(test)]
mod tests;
