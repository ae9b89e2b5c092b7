//! Small edits that make a check count.

use greenrot_repair::{Edit, Repair, Rewrite};

use super::Script;
use super::idiom::Idiom;
use crate::library::{Check, Meaning, Style, meaning_of};
use crate::tree::{Kind, Node};

/// These matchers need no argument.
#[rustfmt::skip]
const NULLARY: [&str; 22] = [
    "toBeTruthy", "toBeFalsy", "toBeDefined", "toBeUndefined", "toBeNull", "toBeNaN", "toThrow", "toThrowError", "toHaveBeenCalled", "toBeCalled",
    "toHaveBeenCalledOnce", "toHaveReturned", "toBeInTheDocument", "toBeVisible", "toBeDisabled", "toBeEnabled", "throw", "true", "false", "ok", "empty", "null",
];

fn check_of(whole: Node) -> Option<Check> {
    if let Meaning::Check(check) = meaning_of(whole, &[])? { Some(check) } else { None }
}

impl Script<'_> {
    /// Completes a chain that stops short.
    pub fn complete(&self, whole: Node) -> Option<Repair> {
        let check = check_of(whole)?;
        if check.style == Style::Supertest {
            return Some(Repair::new("await the request", self.awaiting(whole).ok()?));
        }
        if !check.matcher.is_empty() {
            return (!whole.is(Kind::Call) && NULLARY.contains(&check.matcher))
                .then(|| Repair::new("call the matcher", [Edit::insert(whole.end(), "()")]));
        }
        let (subject, is_chai) = (check.subject?, self.idiom(whole).ok()? == Idiom::Chai);
        // Chai and Vitest take a message as the second argument.
        match whole.child(2).filter(|it| it.quoted().is_none()) {
            Some(_) => {
                let comma = self.text.0[subject.end()..].find(',')? + subject.end();
                let gap = comma..self.text.0.len() - self.text.0[comma + 1..].trim_start().len();
                Some(Repair::new(
                    "compare the two",
                    [Edit::replace(gap, if is_chai { ").to.deep.equal(" } else { ").toEqual(" })],
                ))
            }
            None => subject.is_a_comparison().then(|| {
                Repair::new(
                    "assert the condition",
                    [Edit::insert(
                        whole.end(),
                        if is_chai { ".to.equal(true)" } else { ".toBe(true)" },
                    )],
                )
            }),
        }
    }

    pub fn sharpen(&self, rewrite: Rewrite, whole: Node, subject: Node) -> Option<Repair> {
        Some(match rewrite {
            Rewrite::Call if subject == whole => self.complete(whole)?,
            Rewrite::Call => Repair::new("call the method", [Edit::insert(subject.end(), "()")]),
            Rewrite::Await => Repair::new("await it", self.awaiting(subject).ok()?),
            Rewrite::DropAlternative => Repair::new(
                "remove the `|| true`",
                [Edit::delete(
                    self.tree.end_of_token_before(
                        self.tree.end_of_token_before(subject.start()) - "||".len(),
                    )..subject.end(),
                )],
            ),
            Rewrite::AssertCondition => Repair::new(
                "assert it",
                [Edit::replace(
                    whole.span().range(),
                    self.assert_true(whole, whole.text(), None).ok()?,
                )],
            ),
            Rewrite::AssertTruth if subject.is_a_comparison() => Repair::new(
                "assert the comparison itself",
                [Edit::replace(
                    whole.span().range(),
                    self.assert_true(whole, subject.text(), None).ok()?,
                )],
            ),
            Rewrite::CompareWithMessage => {
                let (Idiom::Assert(owner), callee) =
                    (self.idiom(whole).ok()?, check_of(whole)?.opening?.first())
                else {
                    return None;
                };
                let method = if matches!(subject.kind(), Kind::Literal | Kind::Text) {
                    "strictEqual"
                } else {
                    "deepEqual"
                };
                Repair::new(
                    format!("compare the two with `{method}`"),
                    [Edit::replace(callee.span().range(), format!("{owner}{method}"))],
                )
            }
            Rewrite::RequireItems => Repair {
                summary: "assert that there are items".into(),
                ..self.require_items(subject, None).ok()?
            },
            _ => return None,
        })
    }
}
