//! A parsed file, and the small edits that all its repairs are made of.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use greenrot_core::model::File;
use greenrot_harness::run::Run;
use greenrot_repair::names::Names;
use greenrot_repair::{Edit, FileContext, FileIndex, Overview, Text, refusal};
use ruff_python_ast::token::{TokenKind, parenthesized_range};
use ruff_python_ast::{AnyNodeRef, Expr, ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use crate::nesting;

pub const SHARES_A_LINE: &str = "it shares its line with another statement";

pub struct Module<'a> {
    pub context: FileContext<'a>,
    pub run: &'a Run,
    pub overview: &'a Overview<'a>,
    pub file: &'a File,
    pub index: &'a FileIndex<'a>,
    pub text: Text<'a>,
    pub names: Names<'a>,
    /// These two cache whether the file uses pytest, and which classes (by offset) are `TestCase`s.
    pub uses_pytest: OnceCell<bool>,
    pub test_cases: RefCell<FxHashMap<usize, bool>>,
    /// The module's top-level import statements.
    pub imports: Vec<Stmt>,
    parsed: Parsed<ModModule>,
    /// The multi-line strings, which must not be reindented.
    literals: Vec<Range<usize>>,
    quote: char,
}

pub fn range(node: &impl Ranged) -> Range<usize> {
    node.start().into()..node.end().into()
}

pub fn parse(text: &str) -> Result<Parsed<ModModule>, String> {
    // The text may come from a saved run, so the front end may not have checked it.
    nesting::check(text)?;
    ruff_python_parser::parse_module(text).map_err(|error| refusal::does_not_parse(error.error))
}

impl<'a> Module<'a> {
    pub fn parse(context: FileContext<'a>) -> Result<Self, String> {
        let FileContext { run, overview, file, index, text } = context;
        let parsed = parse(text.0)?;
        let (mut literals, mut open, mut single_over_double) = (Vec::new(), Vec::new(), 0);
        for token in parsed.tokens().iter() {
            let own = range(token);
            match token.kind() {
                TokenKind::FStringStart | TokenKind::TStringStart => open.push(own.start),
                TokenKind::FStringEnd | TokenKind::TStringEnd => {
                    literals.extend(open.pop().map(|start| start..own.end));
                }
                TokenKind::String => {
                    if !token.is_triple_quoted_string() {
                        single_over_double +=
                            if text.0[..own.end].ends_with('\'') { 1 } else { -1 };
                    }
                    literals.push(own);
                }
                _ => {}
            }
        }
        literals.retain(|literal| !text.on_one_line(literal.clone()));
        let quote = if single_over_double > 0 { '\'' } else { '"' };
        let is_import = |it: &&Stmt| matches!(it, Stmt::Import(_) | Stmt::ImportFrom(_));
        Ok(Self {
            context,
            run,
            overview,
            file,
            index,
            text,
            names: Names::new(text),
            uses_pytest: OnceCell::new(),
            test_cases: RefCell::default(),
            imports: parsed.syntax().body.iter().filter(is_import).cloned().collect(),
            parsed,
            literals,
            quote,
        })
    }

    /// Whether the module imports this library, or anything from it.
    pub fn imports_from(&self, library: &str) -> bool {
        let is_of_it = |module: &str| module.split('.').next() == Some(library);
        self.imports.iter().any(|statement| match statement {
            Stmt::Import(it) => it.names.iter().any(|alias| is_of_it(&alias.name)),
            Stmt::ImportFrom(it) => it.level == 0 && it.module.as_deref().is_some_and(is_of_it),
            _ => false,
        })
    }

    pub fn body(&self) -> &[Stmt] {
        &self.parsed.syntax().body
    }

    pub fn code(&self, node: &impl Ranged) -> &'a str {
        &self.text.0[range(node)]
    }

    /// An expression with the parentheses that are written around it.
    pub fn with_parentheses(&self, expr: &Expr, parent: AnyNodeRef) -> Range<usize> {
        range(
            &parenthesized_range(expr.into(), parent, self.parsed.tokens()).unwrap_or(expr.range()),
        )
    }

    /// A string literal in the file's own quotes.
    pub fn string(&self, words: &str) -> String {
        let other = if self.quote == '"' { '\'' } else { '"' };
        let quote =
            if words.contains(self.quote) && !words.contains(other) { other } else { self.quote };
        let escaped = words.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
        format!("{quote}{escaped}{quote}")
    }

    /// The first of these names that is new to the whole file.
    pub fn new_name(&self, wishes: impl IntoIterator<Item = String>, of: &impl Ranged) -> String {
        let wishes = Vec::from_iter(wishes);
        let wishes = Vec::from_iter(wishes.iter().map(String::as_str));
        self.names.pick_for_scope(&wishes, 0..self.text.0.len(), of.start().into())
    }

    /// Whether this offset starts a logical line, so that a statement can be inserted above it.
    pub fn starts_logical_line(&self, at: usize) -> bool {
        let tokens = self.parsed.tokens();
        let before = &tokens[..tokens.partition_point(|it| it.end() <= TextSize::new(at as u32))];
        let is_layout = |kind| matches!(kind, TokenKind::Indent | TokenKind::Dedent);
        let mut before = before.iter().rev().map(|token| token.kind());
        let previous = before.find(|kind| !kind.is_trivia() && !is_layout(*kind));
        self.text.starts_line(at) && previous.is_none_or(|kind| kind == TokenKind::Newline)
    }

    /// The indentation of a statement that starts a line.
    pub fn indent(&self, statement: &impl Ranged) -> Result<&'a str, &'static str> {
        let start = statement.start().into();
        self.starts_logical_line(start).then(|| self.text.indent(start)).ok_or(SHARES_A_LINE)
    }

    /// One level of indentation in this file, as seen at a statement that starts a line.
    pub fn unit(&self, statement: &impl Ranged) -> &'a str {
        self.text.indent_unit(statement.start().into())
    }

    /// Inserts lines before a statement, and before the comments that lead up to it.
    pub fn before(&self, statement: &Stmt, lines: &str) -> Result<Edit, &'static str> {
        let top = self.text.top_of_comments(statement.start().into(), &self.file.comments);
        let gap =
            if matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)) { "\n\n" } else { "" };
        Ok(self.text.insert_above(top, self.indent(statement)?, &format!("{lines}{gap}")))
    }

    pub fn after(&self, statement: &Stmt, lines: &str) -> Result<Edit, &'static str> {
        Ok(self.text.insert_below(statement.end().into(), self.indent(statement)?, lines))
    }

    /// Inserts a line before a block's first statement. A one-line block, as in `if x: f()`, is
    /// moved to a line of its own, one level deeper than `owner`.
    pub fn prepend(&self, owner: &Stmt, first: &Stmt, line: &str) -> Result<Edit, &'static str> {
        self.before(first, line).or_else(|why| {
            let head = self.text.0[..first.start().into()].trim_end_matches([' ', '\t']);
            let indent = format!("{}{}", self.indent(owner)?, self.unit(owner));
            let new = format!("\n{indent}{line}\n{indent}");
            head.ends_with(':')
                .then(|| Edit::replace(head.len()..first.start().into(), new))
                .ok_or(why)
        })
    }

    /// Indents whole statements by one more level.
    pub fn deepen(&self, first: &Stmt, end: usize, from: usize) -> Result<Vec<Edit>, &'static str> {
        let indent = self.indent(first)?;
        let deeper = format!("{indent}{}", self.unit(first));
        Ok(self.text.reindent(from..end, (indent, &deeper), &self.literals))
    }

    /// Removes a compound statement's header, and dedents its only block into its place.
    pub fn unwrap(&self, outer: &Stmt, block: &[Stmt]) -> Result<Vec<Edit>, &'static str> {
        let (outer_indent, own) = (self.indent(outer)?, range(outer));
        let first = range(&block[0]).start;
        let Ok(inner_indent) = self.indent(&block[0]) else {
            return Ok(vec![Edit::delete(own.start..first)]);
        };
        let top = self.text.line_start(self.text.top_of_comments(first, &self.file.comments));
        let mut edits = vec![Edit::delete(self.text.line_start(own.start)..top)];
        edits.extend(self.text.reindent(
            top..own.end,
            (inner_indent, outer_indent),
            &self.literals,
        ));
        Ok(edits)
    }

    /// Removes a statement that has its lines to itself.
    pub fn remove(&self, statement: &Stmt) -> Result<Edit, &'static str> {
        let own = range(statement);
        let rest = self.text.0[own.end..self.text.line_end(own.end)].trim_start();
        self.indent(statement)?;
        let is_alone = rest.is_empty() || rest.starts_with('#');
        is_alone.then(|| Edit::delete(self.text.lines_to_drop(own))).ok_or(SHARES_A_LINE)
    }

    /// Cuts statements out of their block, with the comments and blank lines before them. Returns
    /// the deletion and the cut text, which is reindented and starts with a line break.
    pub fn cut(
        &self,
        block: &[Stmt],
        which: Range<usize>,
        indent: &str,
    ) -> Result<(Edit, String), &'static str> {
        let previous =
            block[..which.start].last().ok_or("its block would be left with no start")?;
        let (first, last) = (&block[which.start], &block[which.end - 1]);
        block.get(which.end).map(|next| self.indent(next)).transpose()?;
        let lines =
            self.text.line_end(previous.end().into())..self.text.line_end(last.end().into());
        let moved =
            self.text.reindented(lines.clone(), (self.indent(first)?, indent), &self.literals);
        Ok((Edit::delete(lines), moved))
    }
}
