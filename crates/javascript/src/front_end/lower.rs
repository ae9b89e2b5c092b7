//! Turns a file's functions into the model's, and puts a probe at the entry of each.

use greenrot_core::model::{
    Block, Callback, File, Function, Loss, Point, Role, Span, content_hash,
};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::lost;
use super::probes::Probes;
use super::statements::ignores_the_error;
use super::survey::Survey;
use crate::NAME;
use crate::library::{self, Declared, Meaning, PROMISE_LINKS};
use crate::tree::{Chain, Kind, Node};

/// What the probe knows of a file.
#[derive(Serialize)]
pub struct PlannedFile {
    /// Names this version of the file in its probes. Caches of transformed code depend on it.
    pub key: String,
    pub path: String,
    pub hash: String,
    pub points: u32,
    pub tests: Vec<PlannedTest>,
    pub uses_node_test: bool,
    #[serde(skip)]
    pub probed: String,
}

#[derive(Serialize)]
pub struct PlannedTest {
    pub index: u32,
    pub name: String,
    /// The parts of its title that every case has.
    pub title: Vec<String>,
    /// A `.only` elsewhere in the file may keep it from running.
    pub silenced: bool,
}

pub struct Lowerer<'a, 'b> {
    pub survey: &'b Survey<'a>,
    pub all: &'b [Survey<'a>],
    pub file: File,
    pub probes: Probes<'a>,
    key: &'b str,
    /// The functions that get no probes.
    untouched: &'b FxHashSet<u32>,
    names: FxHashMap<String, u32>,
}

pub fn file<'a>(survey: &Survey<'a>, all: &[Survey<'a>]) -> (File, PlannedFile) {
    let (source, mut untouched) = (survey.source, FxHashSet::default());
    let (tree, key) =
        (&source.tree, content_hash(format!("{}{}", source.path, source.hash).as_bytes()));
    let (mut file, probes) = loop {
        let file =
            File { functions: vec![Function::default(); survey.indices.len()], ..File::default() };
        let mut lowerer = Lowerer {
            survey,
            all,
            file,
            probes: Probes::new(tree),
            key: &key,
            untouched: &untouched,
            names: FxHashMap::default(),
        };
        for function in tree
            .nodes()
            .filter(|it| survey.indices.contains_key(&it.id) && survey.is_outermost(*it))
        {
            lowerer.function(function, None);
        }
        let Lowerer { file, mut probes, .. } = lowerer;
        match probes.keep_snapshots_in_place() {
            functions if functions.is_empty() => break (file, probes),
            functions => untouched.extend(functions),
        }
    };
    file.lost_tests = lost::lost_tests(survey, all);
    let silenced: FxHashSet<_> = file
        .lost_tests
        .iter()
        .filter(|it| it.loss == Loss::Focused)
        .flat_map(|it| &it.functions)
        .collect();
    let planned = |it: &library::Declaration| {
        let index = *survey.indices.get(&it.body.filter(|_| it.what == Declared::Test)?.id)?;
        Some(PlannedTest {
            index,
            name: file.functions[index as usize].name.clone(),
            title: fixed_parts(it.title),
            silenced: silenced.contains(&index),
        })
    };
    let (path, hash, tests) = (
        source.path.clone(),
        source.hash.clone(),
        survey.declarations.iter().filter_map(planned).collect(),
    );
    let plan = PlannedFile {
        probed: probes.apply(&key),
        key,
        path: path.clone(),
        hash: hash.clone(),
        points: file.points,
        tests,
        uses_node_test: source.imports(&["node:test"]),
    };
    let text = if source.problem.is_some() { &source.unparsed } else { &tree.text }.clone();
    (
        File {
            path,
            hash,
            text,
            language: NAME.to_owned(),
            problem: source.problem.clone(),
            comments: tree.comments.clone(),
            may_skip: file.lost_tests.iter().any(|it| it.loss == Loss::Suspected),
            ..file
        },
        plan,
    )
}

/// Splits a title at its placeholders: `${price}`, `$price`, `%s` and escapes.
fn fixed_parts(title: Option<Node>) -> Vec<String> {
    static PLACEHOLDER: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"\$\{.*\}|\$[\w.#]+|%.|\\(u\w{4}|.)").expect("the pattern is valid")
    });
    PLACEHOLDER.split(title.and_then(Node::quoted).unwrap_or("%s")).map(String::from).collect()
}

impl<'a> Lowerer<'a, '_> {
    pub fn new_point(&mut self) -> Point {
        self.file.new_point()
    }

    /// The function that is being lowered.
    pub fn current(&mut self) -> &mut Function {
        &mut self.file.functions[self.survey.indices[&self.probes.within.0] as usize]
    }

    pub fn function(&mut self, node: Node<'a>, parent: Option<u32>) {
        let (index, outer) = (self.survey.indices[&node.id], self.probes.within);
        self.file.functions[index as usize] = Function { parent, ..self.describe(node) };
        self.probes.within = (node.id, if parent.is_some() { outer.1 + 1 } else { 0 });
        if self.untouched.contains(&node.id) {
            self.leave_untouched(node);
        } else {
            // What a test defines stays that test's, even if it runs when the test has ended.
            let shares_the_case = parent.is_some()
                && self.survey.outermost(node).is_some_and(|it| self.survey.is_test(it));
            let (entry, body) = (self.new_point(), node.body());
            let opening = format!(
                "{}{};",
                self.probes.entry(self.key, index, shares_the_case),
                self.probes.hit(entry)
            );
            let mut steps = Vec::new();
            if body.is(Kind::Block) {
                let directives = body
                    .children()
                    .take_while(|it| it.is(Kind::Other) && it.first().is(Kind::Text));
                self.probes.insert(directives.last().map_or(body.start() + 1, Node::end), opening);
                self.statements(body, &mut steps);
            } else {
                self.arrow_body(node, &opening, &mut steps);
            }
            self.current().body = Block { entry: Some(entry), steps };
            if self.survey.is_test(node) {
                self.isolation(node);
            } else {
                self.floating(node, entry);
            }
        }
        self.probes.within = outer;
    }

    /// Such a function is reported as not observed.
    fn leave_untouched(&mut self, node: Node<'a>) {
        self.current().may_check = true;
        for inner in
            node.descendants().skip(1).filter(|it| self.survey.indices.contains_key(&it.id))
        {
            if self.survey.outermost(inner) == self.survey.outermost(node) {
                let parent = inner.function().map(|it| self.survey.indices[&it.id]);
                self.file.functions[self.survey.indices[&inner.id] as usize] = Function {
                    parent,
                    span: inner.span(),
                    name_span: inner.span(),
                    ..Function::default()
                };
            }
        }
    }

    fn describe(&mut self, node: Node<'a>) -> Function {
        let (survey, declared) = (self.survey, self.survey.declared(node));
        let head = Span::new(
            node.start(),
            node.tree.end_of_token_before(node.body().start()).max(node.start() + 1),
        );
        let named = declared.map_or_else(|| node.holder(), |it| it.title);
        let checked = || {
            node.own_parts().filter_map(|it| match survey.meanings.get(&it.id)? {
                Meaning::Check(it) => Some(it),
                _ => None,
            })
        };
        let is_unmodelled = |it: Node| {
            (it.is_function() && survey.checks(it) && !survey.indices.contains_key(&it.id))
                || survey.is_test(it)
        };
        let passes_failures_on = node.parameters().any(|it| {
            it.first().uses().any(|it| {
                it.taker().is_some()
                    || it.parent_if(Kind::Call).is_some_and(|it| it.arguments().len() > 0)
            })
        });
        let may_check = |it: Node| {
            it.is(Kind::Throw)
                || is_unmodelled(it)
                || matches!(survey.meanings.get(&it.id), Some(Meaning::MayCheck))
        };
        let runs_a_helper = |subject: Node| {
            subject.descendants().any(|it| {
                survey.calls.contains_key(&it.id)
                    || it.only_value().is_some_and(|it| it.is_function() && survey.checks(it))
            })
        };
        let calls_test_code = |body: Node| {
            runs_a_helper(body)
                || body.own_parts().any(|it| {
                    it.is(Kind::Call)
                        && it.first().is(Kind::Member)
                        && !survey.meanings.contains_key(&it.whole_chain().id)
                })
        };
        let chain = node
            .taker()
            .filter(|it| PROMISE_LINKS.contains(&it.last_name()))
            .map(Node::whole_chain);
        let is_a_method = || node.parent_if(Kind::Property)?.parent();
        Function {
            name: self.name(node),
            name_span: named.map_or(head, Node::span),
            span: declared.map_or(node.span(), |it| it.call.span()),
            role: match declared.map(|it| it.what) {
                Some(Declared::Hook(role)) => role,
                _ => Role::Ordinary,
            },
            test: declared
                .is_some_and(|it| it.what == Declared::Test && survey.is_always_declared(it.call)),
            callback: self.callback(node),
            // The callbacks of one promise are alternatives, like the methods of one fake.
            fake: chain.or_else(is_a_method).map(|it| it.id),
            lazy: matches!(node.kind(), Kind::Function { is_generator: true, .. }),
            deferred: declared.is_none()
                && node.taker().is_some_and(|it| !library::FOR_EACH_ITEM.contains(&it.last_name())),
            expects_failure: node.own_parts().any(|it| {
                it.last_name().ends_with("AssertionError") || it.quoted() == Some("ERR_ASSERTION")
            }) || node.own_parts().any(|it| {
                it.is(Kind::Catch)
                    && super::statements::uses_the_outcome(it)
                    && it.parent().is_some_and(|it| calls_test_code(it.first()))
            }) || checked()
                .any(|it| it.expects_a_throw() && it.subject.is_some_and(runs_a_helper)),
            checks_exception: checked().any(|it| it.expects_a_throw()),
            may_check: node.descendants().skip(1).any(may_check)
                || (declared.is_some() && passes_failures_on),
            counts_assertions: node.own_parts().any(|it| {
                it.is(Kind::Call)
                    && survey.meanings.contains_key(&it.id)
                    && matches!(it.last_name(), "plan" | "assertions")
            }),
            empty: node.body().is(Kind::Block) && node.body().children().len() == 0,
            detached: declared.is_none() && has_failures_ignored(node),
            may_skip: may_skip(node, declared),
            ..Function::default()
        }
    }

    /// A test is named by its titles, so that a baseline tells it from its siblings.
    fn name(&mut self, node: Node<'a>) -> String {
        let label = |function: Node<'a>| match self.survey.declared(function) {
            Some(it) => {
                Some(it.title.map_or(it.call.first().text(), |it| it.quoted().unwrap_or(it.text())))
            }
            None => function.holder().map(Node::text).filter(|_| function == node),
        };
        let labels =
            node.and_ancestors().filter(|it| it.is_function()).filter_map(label).collect_vec();
        let name = labels.iter().rev().join(" > ").split_whitespace().join(" ");
        let count = self.names.entry(name.clone()).or_default();
        *count += u32::from(self.survey.is_outermost(node));
        if *count > 1 && self.survey.is_outermost(node) { format!("{name} #{count}") } else { name }
    }

    fn callback(&self, node: Node<'a>) -> Callback {
        let Some(call) = node.taker() else { return Callback::Plain };
        match self.survey.meanings.get(&call.whole_chain().id) {
            // It runs when all tests have ended, and its failure still fails the run.
            _ if call.text().starts_with("process.on") => Callback::Optional,
            // The missing `await` is the finding.
            _ if library::retries(call) && call.dropped_by().is_some() => Callback::Optional,
            _ if library::retries(call) => Callback::MayFail,
            Some(Meaning::Check(it)) if it.subject == Some(node) && it.expects_a_throw() => {
                Callback::MayFail
            }
            _ => Callback::Plain,
        }
    }
}

/// Whether the function may be skipped, may skip its test, or is expected to fail.
fn may_skip(function: Node, declared: Option<&library::Declaration>) -> bool {
    const MARKS: [&str; 4] = ["skip", "todo", "failing", "fails"];
    let has_options = |call: Node| {
        call.is(Kind::Call) && call.arguments().any(|it| it.is(Kind::Object) && it.mentions(&MARKS))
    };
    declared.is_some_and(|it| {
        // A wrapper around the callback may do anything with it.
        function.taker() != Some(it.call)
            || it.is_skipped
            || Chain::of(it.call).has(&MARKS)
            || it.call.and_ancestors().any(has_options)
    }) || function.own_parts().any(|it| it.is(Kind::Call) && MARKS[..2].contains(&it.last_name()))
}

/// Whether the function's promise goes to `Promise.allSettled` and no further, or to a handler that
/// ignores what it gets.
fn has_failures_ignored(function: Node) -> bool {
    let Some(call) = function.taker() else { return false };
    if let Some(settled) = call.taker().filter(|it| it.first().text() == "Promise.allSettled") {
        return function.is_async()
            && settled.parent_if(Kind::Await).unwrap_or(settled).dropped_by().is_some();
    }
    let chain = Chain::of(call.whole_chain());
    let later = chain.links.iter().skip_while(|it| it.call != Some(call)).skip(1).collect_vec();
    let ignores = |handler: Node| handler.is_function() && ignores_the_error(handler);
    call.last_name() == "then"
        && matches!(later[..], [link] if link.name == "catch" && link.argument(0).is_some_and(ignores))
}
