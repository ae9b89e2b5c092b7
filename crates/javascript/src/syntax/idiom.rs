//! How a file's own runner and library assert, fail and skip.

use greenrot_repair::{Edit, Proposal, Repair, refusal};

use super::Script;
use crate::library::{Declared, Meaning, Style, declaration_of, meaning_of};
use crate::tree::{Kind, Node};

#[derive(Debug, Clone, PartialEq)]
pub enum Idiom {
    Jest,
    Vitest,
    Chai,
    Should,
    /// What stands before `ok`, such as `assert.` or `t.assert.`.
    Assert(String),
}

impl Script<'_> {
    fn imports(&self, module: &str) -> bool {
        self.tree.node(0).own_parts().any(|it| it.quoted() == Some(module))
    }

    /// The style of the assertion that is nearest to the node.
    pub fn idiom(&self, near: Node) -> Result<Idiom, String> {
        let of = |node| {
            let Meaning::Check(check) = meaning_of(node, &[])? else { return None };
            let is_chai = check.chain.has(&["to"]) || check.chain.root.origin().module == "chai";
            match check.style {
                Style::Expect if is_chai => Some(Idiom::Chai),
                Style::Expect => {
                    Some(if self.imports("vitest") { Idiom::Vitest } else { Idiom::Jest })
                }
                Style::Should => Some(Idiom::Should),
                Style::Assert => {
                    let callee = check.opening?.first();
                    let owner = if callee.is(Kind::Member) { callee.first() } else { callee };
                    (owner.last_name() == "assert" && !owner.text().contains("sinon"))
                        .then(|| Idiom::Assert(format!("{}.", owner.text())))
                }
                _ => None,
            }
        };
        near.and_ancestors()
            .find_map(|it| it.descendants().find_map(of))
            .ok_or("the file has no `expect` or `assert` to write a check with".into())
    }

    pub fn semicolon(&self, near: Node) -> &'static str {
        let simple = near
            .and_ancestors()
            .find_map(|it| it.descendants().find(|it| it.is(Kind::ExpressionStatement)));
        if simple.is_none_or(|it| it.text().ends_with(';')) { ";" } else { "" }
    }

    /// A string in the file's own quotes.
    pub fn string(&self, words: &str) -> String {
        let quote =
            self.tree.nodes().find(|it| it.is(Kind::Text)).map_or("'", |it| &it.text()[..1]);
        format!(
            "{quote}{}{quote}",
            words.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"))
        )
    }

    /// An assertion that the condition is true, without its semicolon. Jest's take no message.
    pub fn assert_true(
        &self,
        near: Node,
        condition: &str,
        message: Option<&str>,
    ) -> Result<String, String> {
        let message = message.map(|it| format!(", {}", self.string(it))).unwrap_or_default();
        Ok(match self.idiom(near)? {
            Idiom::Jest => format!("expect({condition}).toBe(true)"),
            Idiom::Vitest => format!("expect({condition}{message}).toBe(true)"),
            Idiom::Chai => format!("expect({condition}{message}).to.equal(true)"),
            Idiom::Should => format!("Boolean({condition}).should.equal(true{message})"),
            Idiom::Assert(owner) => format!("{owner}ok({condition}{message})"),
        })
    }

    /// A statement that fails the test, without its semicolon. `message` is code.
    pub fn fail(&self, near: Node, message: &str) -> Result<String, String> {
        Ok(match self.idiom(near)? {
            Idiom::Jest | Idiom::Should => format!("throw new Error({message})"),
            Idiom::Vitest => format!("expect.unreachable({message})"),
            Idiom::Chai => format!("expect.fail({message})"),
            Idiom::Assert(owner) => format!("{owner}fail({message})"),
        })
    }

    pub fn replace_with_fail(&self, whole: Node) -> Proposal {
        let Some(Meaning::Check(check)) =
            meaning_of(whole, &[]).filter(|_| whole.dropped_by().is_some())
        else {
            return Err(refusal::NO_PLAIN_ASSERTION.into());
        };
        let position = if check.style == Style::Assert && check.matcher != "ok" { 2 } else { 1 };
        let message = check.opening.and_then(|it| it.arguments().nth(position));
        let code = self.fail(
            whole,
            &message.map_or(self.string("should not be reached"), |it| it.text().to_owned()),
        )?;
        let summary = if code.starts_with("throw") {
            "throw an error".to_owned()
        } else {
            format!("use `{}`", code.split('(').next().unwrap_or_default())
        };
        Ok(Repair::new(summary, [Edit::replace(whole.span().range(), code)]))
    }

    /// The call that skips the test around the node, and the edit that gives the test its context.
    fn skipping(&self, inside: Node, reason: &str) -> Result<(String, Option<Edit>), String> {
        let test = inside
            .function()
            .filter(|it| {
                it.taker().and_then(declaration_of).is_some_and(|it| it.what == Declared::Test)
            })
            .ok_or("it is in no test")?;
        let (is_node, reason) = (self.imports("node:test"), self.string(reason));
        if !is_node && !self.imports("vitest") {
            let is_mocha = !matches!(self.idiom(inside)?, Idiom::Jest);
            return match test.kind() {
                _ if !is_mocha => Err("Jest has no way to skip a test that has begun".into()),
                Kind::Function { is_arrow: true, .. } => {
                    Err("`this.skip()` needs a `function`, and the test is an arrow".into())
                }
                _ => Ok(("this.skip()".to_owned(), None)),
            };
        }
        let takes_cases = test.taker().is_some_and(|it| it.first().is(Kind::Call));
        let parameters = test
            .children()
            .find(|it| it.is(Kind::Parameters))
            .filter(|_| !takes_cases)
            .ok_or("its cases are its parameters")?;
        match parameters.child(0).map(Node::first) {
            Some(context) if context.is(Kind::Binding) => {
                Ok((format!("{}.skip({reason})", context.text()), None))
            }
            Some(_) => Err("the test has no name for its context".into()),
            None => {
                let name = self.names.pick(
                    &[if is_node { "t" } else { "context" }],
                    test.span().range(),
                    test.span().range(),
                );
                Ok((
                    format!("{name}.skip({reason})"),
                    Some(Edit::replace(parameters.span().range(), format!("({name})"))),
                ))
            }
        }
    }

    pub fn skip_and_return(&self, exit: Node, reason: &str) -> Proposal {
        let (call, context) = self.skipping(exit, reason)?;
        // `node:test` still waits for `done` after a skip.
        if exit.children().len() > 0 && !call.starts_with("this") {
            return Err(refusal::RETURN_HAS_VALUE.into());
        }
        let summary = format!("use `{}`", call.split('(').next().unwrap_or_default());
        let edit = Edit::replace(
            exit.span().range(),
            format!("return {call}{}", if exit.text().ends_with(';') { ";" } else { "" }),
        );
        Ok(Repair::new(summary, context.into_iter().chain([edit])))
    }

    pub fn skip_in_else(&self, choice: Node, reason: &str) -> Proposal {
        if !choice.is(Kind::If) || !choice.last().is(Kind::Block) {
            return Err(refusal::NO_IF.into());
        }
        let ((call, context), indent) = (self.skipping(choice, reason)?, self.indent(choice)?);
        let otherwise = format!(
            " else {{\n{indent}{}{call}{}\n{indent}}}",
            self.text.indent_unit(choice.start()),
            self.semicolon(choice)
        );
        Ok(Repair::new(
            "skip the test where the condition does not hold",
            context.into_iter().chain([Edit::insert(choice.end(), otherwise)]),
        ))
    }
}
