//! One pass over a file that finds its tests, its checks and the functions that hold them.

use greenrot_core::model::FunctionId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Source;
use crate::library::{
    Declaration, Declared, Meaning, declaration_of, meaning_of, must_stay_as_written,
};
use crate::tree::{Chain, Kind, Node};

/// All of its maps are keyed by the ids of nodes.
pub struct Survey<'a> {
    pub source: &'a Source,
    pub declarations: Vec<Declaration<'a>>,
    /// For the body of each test, suite and hook, its place in `declarations`.
    bodies: FxHashMap<u32, usize>,
    /// The functions that declare tests and are no tests themselves. They are not in the model.
    containers: FxHashSet<u32>,
    pub meanings: FxHashMap<u32, Meaning<'a>>,
    /// Each call of a helper, with the helper's file and node.
    pub calls: FxHashMap<u32, (u32, u32)>,
    /// Whether each node is or holds a site, not counting the tests that it declares.
    checks: Vec<bool>,
    /// The index of each function that is in the model.
    pub indices: FxHashMap<u32, u32>,
}

impl<'a> Survey<'a> {
    pub fn of(source: &'a Source, assertions: &[String]) -> Self {
        let nodes = source.tree.nodes();
        let declarations: Vec<_> = nodes.clone().filter_map(declaration_of).collect();
        let bodies: FxHashMap<_, _> = declarations
            .iter()
            .zip(0..)
            .filter_map(|(it, place)| Some((it.body?.id, place)))
            .collect();
        let is_container = |function: &Node| {
            bodies.get(&function.id).is_none_or(|it| declarations[*it].what == Declared::Suite)
        };
        let declaring = declarations.iter().filter(|it| !matches!(it.what, Declared::Hook(_)));
        let around = declaring.flat_map(|it| {
            std::iter::successors(it.call.function(), |it| it.function()).take_while(is_container)
        });
        let suites =
            declarations.iter().filter(|it| it.what == Declared::Suite).filter_map(|it| it.body);
        let containers = around.chain(suites).map(|it| it.id).collect();
        let mut meanings: FxHashMap<_, _> = nodes
            .clone()
            .filter_map(|it| {
                Some((it.id, meaning_of(it, assertions).or_else(|| marks_the_wrong_path(it))?))
            })
            .collect();
        let is_a_check = |it: &Node| matches!(meanings.get(&it.id), Some(Meaning::Check(_)));
        let has_other_checks = |own: &Node| {
            own.function()
                .and_then(Node::function)
                .is_some_and(|outer| outer.descendants().any(|it| it != *own && is_a_check(&it)))
        };
        let guards: Vec<_> = nodes.clone().filter(|it| matches!(meanings.get(&it.id), Some(Meaning::Check(check)) if super::flaws::only_denies_an_error(*it, check))).filter(has_other_checks).collect();
        meanings.extend(guards.into_iter().map(|it| (it.id, Meaning::MayCheck)));
        let (calls, indices, checks) =
            (FxHashMap::default(), FxHashMap::default(), vec![false; source.tree.size()]);
        Self { source, declarations, bodies, containers, meanings, calls, checks, indices }
    }

    /// Marks the assertions, once each call has its final meaning.
    pub fn mark_assertions(&mut self) {
        for node in self.source.tree.nodes() {
            if matches!(self.meanings.get(&node.id), Some(Meaning::Check(_) | Meaning::Fail)) {
                self.mark(node, &mut Vec::new());
            }
        }
    }

    /// Records that the node is a site. `helpers` gets each function that had none before.
    pub fn mark(&mut self, site: Node<'a>, helpers: &mut Vec<u32>) {
        for node in site.and_ancestors() {
            if self.containers.contains(&node.id)
                || std::mem::replace(&mut self.checks[node.id as usize], true)
            {
                return;
            }
            if self.bodies.contains_key(&node.id) {
                return;
            }
            helpers.extend(node.is_function().then_some(node.id));
        }
    }

    pub fn checks(&self, node: Node) -> bool {
        self.checks[node.id as usize]
    }

    pub fn declared(&self, function: Node) -> Option<&Declaration<'a>> {
        self.bodies.get(&function.id).map(|it| &self.declarations[*it])
    }

    pub fn is_test(&self, function: Node) -> bool {
        self.declared(function).is_some_and(|it| it.what == Declared::Test)
    }

    /// Whether loading the file declares the test, whatever the conditions and the data are.
    pub fn is_always_declared(&self, call: Node<'a>) -> bool {
        let is_plain = |it: Node<'a>| match it.kind() {
            Kind::Function { .. } => {
                self.declared(it).is_some_and(|it| it.what == Declared::Suite && !it.is_skipped)
            }
            Kind::Call => !Chain::of(it).has(&["each", "for"]),
            kind => matches!(
                kind,
                Kind::Program | Kind::Block | Kind::ExpressionStatement | Kind::Await
            ),
        };
        call.and_ancestors().all(is_plain)
    }

    /// Whether the function is neither part of another function's work, nor a mere container.
    pub fn is_outermost(&self, function: Node) -> bool {
        self.bodies.contains_key(&function.id)
            || function.function().is_none_or(|it| self.containers.contains(&it.id))
    }

    /// The outermost function whose work the node is part of.
    pub fn outermost(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.and_ancestors().find(|it| it.is_function() && self.is_outermost(*it))
    }

    /// Numbers the tests, and the functions that hold a site.
    pub fn number_functions(&mut self) {
        for node in self.source.tree.nodes().filter(|it| it.is_function()) {
            let has_parent = self.is_outermost(node)
                || node.function().is_some_and(|it| self.indices.contains_key(&it.id));
            let is_plain =
                node.parent_if(Kind::Property).is_none_or(|it| it.first().text() != "constructor");
            let matters = self.is_test(node)
                || (self.checks(node) && is_plain && !must_stay_as_written(node));
            if matters && has_parent && !self.containers.contains(&node.id) {
                self.indices.insert(node.id, self.indices.len() as u32);
            }
        }
    }

    /// The function that a call certainly runs, if it is in the model.
    pub fn target(&self, call: Node, all: &[Survey]) -> Option<FunctionId> {
        let &(file, node) = self.calls.get(&call.id)?;
        Some(FunctionId { file, index: *all[file as usize].indices.get(&node)? })
    }
}

/// In `then(() => { throw ... }, handler)`, the `throw` is Jest's way to write `fail`.
fn marks_the_wrong_path(node: Node) -> Option<Meaning> {
    let function = node
        .parent_if(Kind::Block)
        .filter(|it| node.is(Kind::Throw) && it.children().len() == 1)?
        .parent()?;
    let call =
        function.taker().filter(|it| it.last_name() == "then" && it.arguments().len() == 2)?;
    (call.child(1) == Some(function) && !call.whole_chain().mentions(&["catch"]))
        .then_some(Meaning::Fail)
}
