//! Parses statements and expressions.

use greenrot_core::model::Span;

use super::scanner::{DEEPEST, Scanner, continues_name, too_deep};
use super::{Block, Body, Expr, ExprKind, Parsed, Send, SyntaxError};

/// Parses a part of the text as the inside of a method.
pub fn parse_body(text: &str, span: Span) -> Parsed<Body> {
    let mut scanner = Scanner::new(text, span.range());
    let body = scanner.body()?;
    match scanner.peek() {
        None => Ok(body),
        Some(_) => scanner.expected("a period or a message"),
    }
}

impl Scanner<'_> {
    fn body(&mut self) -> Parsed<Body> {
        let mut body = Body::default();
        loop {
            if self.take("<") {
                self.data_until(">")?;
            } else if body.declaration.is_none() && self.take("|") {
                let start = self.at - 1;
                while !self.take("|") {
                    body.temporaries.push(self.expect_name()?);
                }
                body.declaration = Some(self.since(start));
            } else {
                break;
            }
        }
        body.start = self.last_end as u32;
        body.statements = self.statements()?;
        Ok(body)
    }

    fn statements(&mut self) -> Parsed<Vec<Expr>> {
        let mut statements = Vec::new();
        loop {
            while self.take(".") {}
            if matches!(self.peek(), None | Some(']' | '}')) {
                return Ok(statements);
            }
            let start = self.at;
            statements.push(if self.take("^") {
                let value = self.expression()?;
                node(self.since(start), ExprKind::Return(Box::new(value)))?
            } else {
                self.expression()?
            });
            if !self.take(".") {
                return Ok(statements);
            }
        }
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|this| {
            let operand = this.operand()?;
            let start = operand.span.start as usize;
            if let Some(name) = operand.variable()
                && this.take(":=")
            {
                let value = Box::new(this.expression()?);
                return node(this.since(start), ExprKind::Assignment(name.to_owned(), value));
            }
            let bare = operand.span;
            let expr = this.messages(operand)?;
            if expr.span != bare && this.peek() == Some(';') {
                this.cascade(expr)
            } else {
                Ok(expr)
            }
        })
    }

    fn cascade(&mut self, first: Expr) -> Parsed<Expr> {
        let ExprKind::Send(mut send) = first.kind else {
            return self.expected("a message before `;`");
        };
        let from = send.keywords[0].start;
        let receiver = std::mem::replace(&mut send.receiver, Box::new(cascaded(from as usize)));
        let mut parts = vec![node(Span { start: from, ..first.span }, ExprKind::Send(send))?];
        while self.take(";") {
            self.peek();
            let part = self.messages(cascaded(self.at))?;
            if part.send().is_none() {
                return self.expected("a message after `;`");
            }
            parts.push(part);
        }
        node(self.since(first.span.start as usize), ExprKind::Cascade(receiver, parts))
    }

    fn messages(&mut self, receiver: Expr) -> Parsed<Expr> {
        let receiver = self.binary_messages(receiver)?;
        let (mut keywords, mut arguments) = (Vec::new(), Vec::new());
        while let Some(keyword) = self.keyword() {
            keywords.push(keyword);
            let operand = self.operand()?;
            arguments.push(self.binary_messages(operand)?);
        }
        if keywords.is_empty() { Ok(receiver) } else { self.send(receiver, keywords, arguments) }
    }

    fn binary_messages(&mut self, receiver: Expr) -> Parsed<Expr> {
        let mut expr = self.unary_messages(receiver)?;
        while let Some(operator) = self.operator() {
            let operand = self.operand()?;
            let argument = self.unary_messages(operand)?;
            expr = self.send(expr, vec![operator], vec![argument])?;
        }
        Ok(expr)
    }

    fn unary_messages(&mut self, mut expr: Expr) -> Parsed<Expr> {
        while let Some(name) = self.name() {
            expr = self.send(expr, vec![name], Vec::new())?;
        }
        Ok(expr)
    }

    fn send(&self, receiver: Expr, keywords: Vec<Span>, arguments: Vec<Expr>) -> Parsed<Expr> {
        let span = self.since(receiver.span.start as usize);
        let selector = keywords.iter().map(|keyword| self.text_of(*keyword)).collect();
        let receiver = Box::new(receiver);
        node(span, ExprKind::Send(Send { receiver, selector, keywords, arguments }))
    }

    fn operand(&mut self) -> Parsed<Expr> {
        self.peek();
        let start = self.at;
        let kind = if let Some(name) = self.name() {
            ExprKind::Variable(self.text_of(name).to_owned())
        } else if let Some(literal) = self.literal()? {
            literal
        } else if self.take("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner.kind
        } else if self.take("{") {
            let items = self.statements()?;
            self.expect("}")?;
            ExprKind::Brace(items)
        } else if self.take("[") {
            ExprKind::Block(self.block(start)?)
        } else {
            return self.expected("an expression");
        };
        node(self.since(start), kind)
    }

    fn block(&mut self, start: usize) -> Parsed<Block> {
        let mut parameters = Vec::new();
        while self.take(":") {
            self.peek();
            // Do not use `name()`: it would read `a:` in `[:a:b | ]` as a keyword.
            let name = self.advance_while(continues_name);
            if name.start == name.end {
                return self.expected("a name");
            }
            parameters.push(self.text_of(name).to_owned());
        }
        if !parameters.is_empty() && self.peek() != Some(']') {
            self.expect("|")?;
        }
        let body = self.body()?;
        self.expect("]")?;
        Ok(Block { span: self.since(start), parameters, body })
    }
}

fn cascaded(at: usize) -> Expr {
    Expr { span: Span::new(at, at), kind: ExprKind::Cascaded, height: 0 }
}

/// Builds a node and limits its height, since a long message chain makes a deep tree too.
fn node(span: Span, kind: ExprKind) -> Parsed<Expr> {
    let mut expr = Expr { span, kind, height: 0 };
    expr.height = expr.children().map(|child| child.height + 1).max().unwrap_or(0);
    if expr.height > DEEPEST {
        return Err(SyntaxError { at: span.start as usize, what: too_deep() });
    }
    Ok(expr)
}
