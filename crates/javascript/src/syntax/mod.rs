//! Edits to JavaScript and TypeScript files, for `greenrot fix`.

mod guards;
mod idiom;
mod rewrites;
mod structure;
mod wake;

use greenrot_core::model::{Obstacle, Span};
use greenrot_core::verdict::Finding;
use greenrot_repair::names::Names;
use greenrot_repair::{
    Edit, FileContext, Flag, Language, Outline, ParsedFile, Proposal, Repair, Rewrite, Spelling,
    Syntax, Terms, Text, refusal,
};

use crate::JavaScript;
use crate::tree::{Kind, Node, Tree};

impl Language for JavaScript {}

impl Syntax for JavaScript {
    fn parse<'a>(&self, context: FileContext<'a>) -> Result<Box<dyn ParsedFile + 'a>, String> {
        let extension = context.file.path.rsplit('.').next().unwrap_or_default();
        let tree =
            Tree::parse(context.file.text.clone(), extension).map_err(refusal::does_not_parse)?;
        Ok(Box::new(Script { tree, context, text: context.text, names: Names::new(context.text) }))
    }

    fn outline(&self, text: &str) -> Result<Outline, String> {
        let parse = |extension| Tree::parse(text.to_owned(), extension);
        parse("tsx").or_else(|_| parse("ts")).or_else(|_| parse("js")).map(|_| Outline::default())
    }

    /// A repair uses only what its file has already.
    fn add_imports(&self, _: &str, imports: &mut Vec<&str>) -> Vec<Edit> {
        imports.clear();
        Vec::new()
    }

    fn comment(&self, words: &str) -> String {
        format!("// {words}")
    }

    fn terms(&self) -> Terms {
        Terms {
            raises: ["throws", "throwing", "thrown"],
            function: "function",
            guard_callback: greenrot_repair::messages::GUARD_CALLBACK,
            not: Some("!"),
            and: " && ",
            or: " || ",
        }
    }
}

/// A file that has findings.
pub struct Script<'a> {
    tree: Tree,
    context: FileContext<'a>,
    text: Text<'a>,
    names: Names<'a>,
}

impl Script<'_> {
    /// The statement that holds the span, or the function whose head or value it is.
    fn statement(&self, at: Span) -> Node<'_> {
        let node = self.tree.at(at);
        let is_a_body = |it: &Node| it.is(Kind::Block) && it.span() != at;
        node.and_ancestors()
            .find(|it| (it.is_statement() && !is_a_body(it)) || it.is_function())
            .unwrap_or(node)
    }

    /// Puts lines above a statement.
    fn above(&self, statement: Node, lines: &str) -> Result<Edit, String> {
        let top = self.text.top_of_comments(statement.start(), &self.tree.comments);
        Ok(self.text.insert_above(top, self.indent(statement)?, lines))
    }

    fn below(&self, statement: Node, lines: &str) -> Result<Edit, String> {
        Ok(self.text.insert_below(statement.end(), self.indent(statement)?, lines))
    }

    /// The indentation of a statement that stands in a block, on lines of its own.
    fn indent(&self, statement: Node) -> Result<&str, String> {
        let rest = self.text.0[statement.end()..self.text.line_end(statement.end())].trim();
        let is_alone =
            self.text.starts_line(statement.start()) && (rest.is_empty() || rest.starts_with("//"));
        let is_in_a_block =
            statement.parent().is_some_and(|it| matches!(it.kind(), Kind::Block | Kind::Case));
        (is_alone && is_in_a_block)
            .then(|| self.text.indent(statement.start()))
            .ok_or("its statement has no lines of its own".into())
    }

    /// Puts a line first into a block, or into the body of an arrow, which then gets braces.
    fn at_start_of(&self, owner: Node, line: &str) -> Result<Vec<Edit>, String> {
        let (body, indent) = (owner.body(), self.text.indent(owner.start()));
        let inner = format!("{indent}{}", self.text.indent_unit(owner.start()));
        let own_lines = |lead: &str, end: &str| {
            vec![
                Edit::replace(
                    self.tree.end_of_token_before(body.start())..body.start(),
                    format!(" {{\n{inner}{line}\n{inner}{lead}"),
                ),
                Edit::insert(body.end(), format!("{end}\n{indent}}}")),
            ]
        };
        match body.kind() {
            Kind::Block => {
                Ok(vec![self.above(
                    body.statements().first().copied().ok_or("its block is empty")?,
                    line,
                )?])
            }
            _ if body.end() != owner.end() => Err("its body is in parentheses".into()),
            _ if owner.is_function() => Ok(own_lines("return ", self.semicolon(owner))),
            _ => Ok(own_lines("", "")),
        }
    }
}

impl ParsedFile for Script<'_> {}

impl Spelling for Script<'_> {
    fn use_fail(&self, finding: &Finding) -> Proposal {
        self.replace_with_fail(self.tree.at(finding.at.span))
    }

    fn skip(&self, exit: Span, reason: &str) -> Proposal {
        self.skip_and_return(self.statement(exit), reason)
    }

    fn skip_otherwise(&self, choice: Span, reason: &str) -> Proposal {
        self.skip_in_else(self.statement(choice), reason)
    }

    fn delete(&self, statement: Span) -> Result<Edit, String> {
        self.indent(self.statement(statement))?;
        Ok(Edit::delete(self.text.lines_to_drop(statement.range())))
    }

    fn assert_has_items(&self, at: Span) -> Proposal {
        self.guard_items(self.function_named_at(at).unwrap_or(self.statement(at)))
    }

    fn flag(&self, flag: &Flag) -> Proposal {
        self.guard_with_flag(flag)
    }

    fn fail_after_body(&self, _: Span, _: &str) -> Proposal {
        Err("every `catch` would take the failure too".into())
    }

    fn move_after(&self, runs: &[Vec<Span>], catcher: Span, summary: &str) -> Proposal {
        self.move_statements(runs, self.statement(catcher), summary)
    }

    fn let_past(&self, finding: &Finding, _: Span, handler: Span) -> Proposal {
        self.rethrow(self.tree.at(finding.at.span), self.tree.at(handler))
    }

    fn raise_at_end(&self, finding: &Finding, first: Span, last: Span) -> Proposal {
        self.throw_at_end(
            self.statement(finding.at.span),
            self.statement(first),
            self.statement(last),
        )
    }

    fn start(&self, finding: &Finding) -> Option<Proposal> {
        self.wait_for(
            self.function_named_at(finding.at.span).unwrap_or(self.statement(finding.at.span)),
        )
    }

    fn intended_assertion(&self, finding: &Finding) -> Proposal {
        self.complete(self.tree.at(finding.at.span)).ok_or(refusal::INTENT_UNKNOWN.into())
    }

    fn rewrite(&self, rewrite: Rewrite, check: Span, subject: Span) -> Option<Repair> {
        self.sharpen(rewrite, self.tree.at(check), self.tree.at(subject))
    }

    fn remove_obstacle(&self, name: Span, obstacle: Obstacle) -> Option<Proposal> {
        let focus = Some(self.tree.at(name)).filter(|_| obstacle == Obstacle::Focus)?;
        let range = if focus.is(Kind::Member) {
            focus.first().end()..focus.end()
        } else {
            focus.start()..focus.start() + "f".len()
        };
        // The id of each test that now runs starts with the file's path.
        let word = greenrot_core::model::names::words(&self.context.file.path).last()?.1;
        Some(Ok(Repair::new("remove the focus", [Edit::delete(range)]).adding_test(word)))
    }
}
