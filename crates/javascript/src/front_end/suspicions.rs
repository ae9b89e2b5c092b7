//! Checks that may run and still be unable to fail, and what the probe must look at to tell.

use greenrot_core::model::names::first_word;
use greenrot_core::model::{Point, Sign, Suspicion};

use super::flaws::flaw_of;
use super::lower::Lowerer;
use super::probes::Question;
use crate::library::{self, Check, Claim, Meaning, Style};
use crate::tree::{Kind, Node};

/// A statement that only calls one of these drops a truth value.
#[rustfmt::skip]
const CONDITIONS: [&str; 10] = ["includes", "startsWith", "endsWith", "equals", "isEqual", "isDeepStrictEqual", "calledWith", "calledOnceWith", "calledWithExactly", "calledWithMatch"];
/// The same for Sinon's properties.
const SPY_FLAGS: [&str; 4] = ["called", "calledOnce", "calledTwice", "notCalled"];
/// These give a collection, which is true even when it is empty.
const COLLECTORS: [&str; 4] = ["filter", "map", "keys", "querySelectorAll"];

/// The text that lets the probe look at one value of a statement.
#[derive(Default)]
pub struct Look<'a> {
    /// Opens two blocks around the statement.
    pub block: Option<String>,
    /// A part of the statement, and the start of the call that goes around it.
    pub wrapped: Option<(Node<'a>, String)>,
}

impl<'a> Lowerer<'a, '_> {
    /// Raises the suspicions of a simple statement. `at` is where its probes go, and `ran` its point.
    pub fn suspect(&mut self, statement: Node<'a>, at: usize, ran: Point) -> Option<Look<'a>> {
        let value = statement.value();
        // Text inside such a statement could move the snapshot.
        if statement.text().contains("InlineSnapshot")
            || !(statement.is(Kind::ExpressionStatement)
                || statement.is(Kind::Return)
                || !statement.is_statement())
        {
            return None;
        }
        match self.survey.meanings.get(&value.id) {
            Some(Meaning::Check(check)) if flaw_of(value, check).is_none() => {
                self.prove_from_source(value, check, ran);
                self.look_at_check(value, check, at)
            }
            Some(Meaning::Check(_) | Meaning::Fail | Meaning::Skip) => None,
            _ if value.dropped_by().is_none() => None,
            _ if value.is(Kind::Call) && library::retries(value) && self.survey.checks(value) => {
                self.wrap(value, value, Question::Settles, false)
            }
            _ => {
                let is_a_condition = value.is_a_comparison()
                    || if value.is(Kind::Call) {
                        CONDITIONS.contains(&value.last_name())
                    } else {
                        value.is(Kind::Member) && SPY_FLAGS.contains(&value.last_name())
                    };
                let is_watched = statement.and_ancestors().any(|it| {
                    it.is(Kind::Try)
                        || matches!(self.survey.meanings.get(&it.id), Some(Meaning::Check(_)))
                });
                let look = (is_a_condition && !is_watched)
                    .then(|| self.wrap(value, value, Question::Result, false))?;
                let is_outermost =
                    statement.parent().and_then(Node::parent).is_some_and(Node::is_function);
                if value.is_a_comparison() && is_outermost {
                    self.current().suspicions.last_mut()?.foreseen = Some(Sign::Dropped);
                }
                look
            }
        }
    }

    pub fn prove(&mut self, sign: Sign, (whole, subject): (Node, Node), ran: Point, certain: bool) {
        self.current().suspicions.push(
            Suspicion::of_source(sign, whole.span(), ran).about(subject.span()).certain_if(certain),
        );
    }

    fn sighting(&mut self, whole: Node, subject: Node, certain: bool) -> Point {
        let point = self.new_point();
        self.current().suspicions.push(
            Suspicion::of_a_sighting(whole.span(), point).about(subject.span()).certain_if(certain),
        );
        point
    }

    fn wrap(
        &mut self,
        whole: Node,
        part: Node<'a>,
        question: Question,
        certain: bool,
    ) -> Option<Look<'a>> {
        let point = self.sighting(whole, part, certain);
        Some(Look { block: None, wrapped: Some((part, self.probes.look(point, question) + "(")) })
    }

    fn prove_from_source(&mut self, whole: Node<'a>, check: &Check<'a>, ran: Point) {
        let (Some(subject), Some(claim)) = (check.subject, check.claim()) else { return };
        let is_a_length = |it: Node| it.is(Kind::Member) && it.last_name() == "length";
        match claim {
            Claim::Equals(other) if subject.is(Kind::Name) && subject.text() == other.text() => {
                self.prove(Sign::SameValue, (whole, subject), ran, false)
            }
            Claim::AtLeast(bound) if is_a_length(subject) && bound.text() == "0" => {
                self.prove(Sign::NeverNegative, (whole, subject), ran, false)
            }
            Claim::Defined if subject.is_a_comparison() || subject.is(Kind::Unary("typeof")) => {
                self.prove(Sign::NeverNull, (whole, subject), ran, true)
            }
            Claim::Truthy if subject.is(Kind::Unary("typeof")) && check.expected.is_none() => {
                self.prove(Sign::NeverNull, (whole, subject), ran, true)
            }
            Claim::Truthy
                if subject.is(Kind::Binary(">="))
                    && is_a_length(subject.first())
                    && subject.last().text() == "0" =>
            {
                self.prove(Sign::NeverNegative, (whole, subject.first()), ran, false)
            }
            Claim::Truthy if subject.is(Kind::Logical("||")) && subject.last().text() == "true" => {
                self.prove(Sign::OrTrue, (whole, subject.last()), ran, false)
            }
            Claim::Truthy
                if check.style == Style::Assert
                    && !subject.is_a_comparison()
                    && !subject.is(Kind::Unary("!")) =>
            {
                let Some(message) = check.expected else { return };
                let is_data = matches!(message.kind(), Kind::Array | Kind::Object)
                    || (message.is(Kind::Literal) && !matches!(message.text(), "true" | "null"));
                let is_a_word = message.is(Kind::Text) && subject.is(Kind::Unary("typeof"));
                if is_data || is_a_word || message.text() == "expected" {
                    self.prove(Sign::ExpectedValue, (whole, message), ran, is_data || is_a_word);
                }
            }
            _ => {}
        }
    }

    fn look_at_check(&mut self, whole: Node<'a>, check: &Check<'a>, at: usize) -> Option<Look<'a>> {
        let is_dropped = whole.dropped_by().is_some();
        if check.is_promised() && is_dropped && !check.chain.has(&library::PROMISE_LINKS) {
            // Vitest waits for its own `resolves` and `rejects`.
            let question =
                if check.style == Style::Expect && check.chain.has(&["resolves", "rejects"]) {
                    Question::SettlesOutsideVitest
                } else {
                    Question::Settles
                };
            return self.wrap(whole, whole, question, false);
        } else if whole.is(Kind::Member) && is_dropped && !check.is_promised() {
            return self.wrap(whole, whole, Question::Matcher, true);
        }
        let (subject, name) = check.subject.map(|it| (it, it.last_name()))?;
        let is_true = |claim: &Claim| {
            *claim == Claim::Truthy || matches!(claim, Claim::Equals(it) if it.text() == "true")
        };
        let (question, certain) = match check.claim()? {
            claim if is_true(&claim) && subject.is(Kind::Call) && name == "every" => {
                return self.look_at_items(whole, subject, at);
            }
            Claim::Throws if subject.is_function() => {
                self.second_tries(subject);
                let is_broad =
                    check.expected.is_none_or(|it| it.text() == "Error") && !check.is_promised();
                (is_broad && !self.survey.checks(subject)).then_some((Question::Raises, true))?
            }
            // A test may mean to show that a function returns a promise at all.
            Claim::Defined | Claim::Truthy
                if subject.is(Kind::Call) && COLLECTORS.contains(&name) =>
            {
                (Question::Collection, false)
            }
            Claim::Truthy if subject.is(Kind::Call) => (Question::Truth, true),
            Claim::Defined if subject.is(Kind::Call) => (Question::Truth, false),
            Claim::Truthy
                if subject.is(Kind::Member)
                    && (matches!(first_word(name), "is" | "has" | "can" | "was")
                        || CONDITIONS.contains(&name)) =>
            {
                (Question::Predicate, false)
            }
            _ => return None,
        };
        if check.style == Style::Expect && check.chain.call.is_some() {
            let point = self.sighting(whole, subject, certain);
            return Some(Look {
                block: Some(self.probes.shadow(check.chain.root.text(), point, question)),
                wrapped: None,
            });
        }
        // TypeScript learns a type from `assert(isCart(value))`, and would not from a wrapped call.
        let narrows = whole.tree.is_typed
            && !subject.is_function()
            && (subject.is_a_path()
                || subject.arguments().any(Node::is_a_path)
                || name.starts_with("is"));
        (check.style == Style::Assert && !narrows)
            .then(|| self.wrap(whole, subject, question, certain))?
    }

    fn look_at_items(&mut self, whole: Node<'a>, every: Node<'a>, at: usize) -> Option<Look<'a>> {
        let (items, condition) = (every.first().first(), every.last().body());
        // "None of them is ..." may rightly hold for no items.
        if matches!(condition.kind(), Kind::Unary("!") | Kind::Binary("!==" | "!=")) {
            return None;
        }
        if !items.is(Kind::Name) {
            return (!whole.tree.is_typed && !every.text().contains("?."))
                .then(|| self.wrap(whole, items, Question::Items, false))?;
        }
        let point = self.sighting(whole, items, false);
        self.probes
            .insert(at, format!("{}{});", self.probes.look(point, Question::Items), items.text()));
        None
    }

    /// A callback of a promise that nothing waits for, and which ran in time by luck.
    pub fn floating(&mut self, callback: Node<'a>, entry: Point) {
        let chain = callback.taker().filter(|it| it.last_name() == "then").map(Node::whole_chain);
        let Some((chain, test)) =
            chain.filter(|it| it.dropped_by().is_some()).and_then(|it| Some((it, it.function()?)))
        else {
            return;
        };
        // After the chain, the test may wait in some other way, or flush its own kind of promise.
        let is_last = chain.dropped_by() == Some(test.body().last());
        let is_handled = crate::tree::Chain::of(chain).has(&["catch"]);
        let check = callback
            .own_parts()
            .find(|it| matches!(self.survey.meanings.get(&it.id), Some(Meaning::Check(_))));
        if let Some(check) = check.filter(|_| {
            self.survey.is_test(test)
                && test.parameters().all(|it| !chain.mentions(&[it.first().text()]))
                && is_last
                && !is_handled
        }) {
            self.prove(Sign::Unawaited, (check, chain), entry, false);
        }
    }

    /// A second call of the same function, in a callback that is expected to throw.
    fn second_tries(&mut self, callback: Node<'a>) {
        if self.survey.indices.contains_key(&callback.id) || !callback.body().is(Kind::Block) {
            return;
        }
        let is_a_try = |it: &Node| {
            it.is(Kind::ExpressionStatement) && matches!(it.value().kind(), Kind::Call | Kind::New)
        };
        for pair in callback.body().statements().windows(2) {
            let [one, other] = [pair[0], pair[1]];
            if pair.iter().all(is_a_try)
                && one.value().first().text() == other.value().first().text()
                && !library::logs(one)
            {
                let [ran, began] = [one, other].map(|statement| {
                    let point = self.new_point();
                    self.probes.before(statement, format!(";{};", self.probes.hit(point)));
                    point
                });
                self.current().suspicions.push(
                    Suspicion::of_a_gap(Sign::UnreachedCall, other.span(), ran, began)
                        .certain_if(one.text() != other.text()),
                );
            }
        }
    }
}
