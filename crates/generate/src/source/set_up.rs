//! Writes an object that several cases build alike only once: as a field if several tests use it,
//! and as a variable if the cases of one test do.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::imports::Imports;
use super::statements::{Body, may_throw};
use super::{Style, TestMethod, indented};
use crate::api::{Api, Kind, Member};
use crate::case::{Statement, Value};
use crate::oracle::{CheckedTest, Note};
use crate::types::Type;

const MOST_FIELD_TREES: usize = 4;
const LEAST_USERS: usize = 3;

/// An object of a case, with the statements that build it.
struct Tree {
    /// The indexes of those statements, each after its inputs.
    members: Vec<usize>,
    root: usize,
    /// The statements, renumbered, which are equal for objects that are built alike.
    key: Vec<Statement>,
    /// For each member, whether the rest of the case uses it.
    is_exposed: Vec<bool>,
}

#[derive(Clone)]
struct Shared {
    key: Vec<Statement>,
    /// The source for each member that has a variable or is a constant.
    names: Vec<Option<String>>,
}

#[derive(Default)]
pub struct SetUp {
    fields: Vec<Shared>,
    taken_names: Vec<String>,
}

fn gather(statements: &[Statement], at: usize, members: &mut Vec<usize>) {
    if !members.contains(&at) {
        statements[at].variables().for_each(|input| gather(statements, input, members));
        members.push(at);
    }
}

/// `None` unless the object can be built before the case starts.
fn tree(api: &Api, case: &CheckedTest, root: usize) -> Option<Tree> {
    let statements = &case.candidate.test.statements;
    let class = statements[root].result.as_ref()?.class()?;
    let is_made = statements[root].calls(api, |it| it.kind != Kind::Constant);
    let mut members = Vec::new();
    gather(statements, root, &mut members);
    let injects = |at: &usize| {
        statements[*at].calls(api, Member::is_injection)
            && statements[*at].subject(api) == Some(root)
    };
    for at in (0..statements.len()).filter(injects).sorted_by_key(|at| statements[*at].member()) {
        gather(statements, at, &mut members);
    }
    let last = *members.iter().max()?;
    let users = |member: usize| {
        let outside = (0..statements.len()).filter(|at| !members.contains(at));
        outside.filter(move |at| statements[*at].variables().any(|it| it == member))
    };
    let is_movable = |member: &usize| {
        *member != case.focus
            && *member + 1 < statements.len()
            && case.result_note(*member).is_none()
            && users(*member).all(|user| user > last)
    };
    let is_fit = is_made && api.classes[class].is_users && !case.candidate.outcome.changed_statics;
    if !is_fit || !members.iter().all(is_movable) {
        return None;
    }
    let renumbered = |member: &usize| {
        let mut statement = statements[*member].clone();
        for input in &mut statement.inputs {
            if let Value::Variable(index) = &mut input.value {
                *index = members.iter().position(|it| it == index).expect("it was gathered");
            }
        }
        statement
    };
    let is_exposed = |member: &usize| {
        *member == root
            || statements[*member].calls(api, Member::is_mock)
            || users(*member).next().is_some()
            || case.notes.iter().flat_map(Note::variables).any(|it| it == *member)
    };
    let key = members.iter().map(renumbered).collect();
    Some(Tree { is_exposed: members.iter().map(is_exposed).collect(), key, root, members })
}

/// The case's trees, the largest first.
fn trees(api: &Api, case: &CheckedTest) -> Vec<Tree> {
    let all = (0..case.candidate.test.len()).filter_map(|root| tree(api, case, root));
    all.sorted_by_key(|it| std::cmp::Reverse(it.members.len())).collect()
}

impl Tree {
    fn is_free(&self, taken: &BTreeSet<usize>) -> bool {
        self.members.iter().all(|member| !taken.contains(member))
    }

    fn can_use(&self, shared: &Shared) -> bool {
        let mut members = self.is_exposed.iter().zip(&shared.names);
        self.key == shared.key && members.all(|(is_exposed, name)| !is_exposed || name.is_some())
    }

    fn exposed(&self) -> impl Iterator<Item = usize> {
        self.members.iter().zip(&self.is_exposed).filter(|it| *it.1).map(|it| *it.0)
    }

    fn shared_from(&self, body: &Body) -> Shared {
        let name = |at: &usize| body.is_named(*at).then(|| body.values[*at].clone());
        Shared { key: self.key.clone(), names: self.members.iter().map(name).collect() }
    }
}

/// A case, and the trees that no field stands for yet.
struct User<'a> {
    test: usize,
    case: &'a CheckedTest,
    trees: Vec<Tree>,
}

/// Whether naming the object in a field says more than building it in place.
fn deserves_field(api: &Api, case: &CheckedTest, tree: &Tree) -> bool {
    let statements = &case.candidate.test.statements;
    let class = statements[tree.root].result.as_ref().and_then(Type::class);
    // A builder's calls belong in one chain.
    !class.is_some_and(|it| api.classes[it].is_builder())
        && (tree.members.len() > 1
            || statements[tree.root].calls(api, Member::is_mock)
            || statements[case.focus].subject(api) == Some(tree.root))
}

/// Picks the tree whose field saves the most statements, and takes it from its users.
fn best_tree<'a>(users: &mut [User<'a>], tests: usize) -> Option<(&'a CheckedTest, Tree)> {
    let tests_with = |key: &[Statement]| {
        let having = users.iter().filter(|user| user.trees.iter().any(|it| it.key == key));
        having.map(|user| user.test).dedup().count()
    };
    let all = users.iter().flat_map(|user| &user.trees).map(|it| (tests_with(&it.key), &it.key));
    let common = all.filter(|it| it.0 >= LEAST_USERS.min(tests).max(2).max(tests / 4));
    let key = common.max_by_key(|(count, key)| (count - 1) * key.len())?.1.clone();
    let mut best: Option<(&CheckedTest, Tree)> = None;
    for user in users {
        let Some(at) = user.trees.iter().position(|it| it.key == key) else { continue };
        let tree = user.trees.remove(at);
        user.trees
            .retain(|it| it.key != key && it.is_free(&tree.members.iter().copied().collect()));
        match &mut best {
            Some((_, first)) => {
                first.is_exposed.iter_mut().zip(tree.is_exposed).for_each(|(all, one)| *all |= one)
            }
            None => best = Some((user.case, tree)),
        }
    }
    best
}

impl SetUp {
    /// Also returns the members of the test class that hold and build the fields.
    pub fn write(
        api: &Api,
        imports: &mut Imports,
        style: &Style,
        tests: &[TestMethod],
    ) -> (Self, Vec<Vec<String>>) {
        let mut users = Vec::new();
        for (index, test) in tests.iter().enumerate().filter(|it| !it.1.is_raw) {
            for case in &test.cases {
                let mut trees = trees(api, case);
                trees.retain(|tree| deserves_field(api, case, tree));
                users.push(User { test: index, case, trees });
            }
        }
        let (mut set_up, mut lines, mut declarations) = (Self::default(), Vec::new(), Vec::new());
        let mut throws = false;
        for _ in 0..MOST_FIELD_TREES {
            let Some((case, tree)) = best_tree(&mut users, tests.len()) else { break };
            let mut body = Body::new(api, imports, style, case, false);
            (body.taken_names, body.pinned) = (set_up.taken_names, tree.exposed().collect());
            tree.members.iter().sorted().for_each(|at| body.statement(*at));
            throws |= tree.key.iter().any(|it| may_throw(api, it));
            set_up.fields.push(tree.shared_from(&body));
            set_up.taken_names = body.taken_names;
            lines.extend(body.lines);
            declarations.extend(body.declarations);
        }
        if lines.is_empty() {
            return (set_up, Vec::new());
        } else if !throws && lines.len() == declarations.len() {
            return (set_up, vec![lines.iter().map(|it| format!("private final {it}")).collect()]);
        }
        let fields =
            declarations.iter().map(|(ty, name)| format!("private {ty} {name};")).collect();
        let throws = if throws { " throws Exception" } else { "" };
        let mut method = vec![
            format!("@{}", imports.set_up_annotation()),
            format!("{}void setUp(){throws} {{", style.visibility()),
        ];
        for line in lines {
            let declared =
                declarations.iter().find(|(ty, name)| line.starts_with(&format!("{ty} {name} =")));
            method.push(indented(line[declared.map_or(0, |it| it.0.len() + 1)..].to_owned()));
        }
        method.push("}".to_owned());
        (set_up, vec![fields, method])
    }

    /// The body of a test. An object serves case after case, until one of them changes it.
    pub fn write_cases(
        &self,
        api: &Api,
        imports: &mut Imports,
        style: &Style,
        test: &TestMethod,
    ) -> Vec<String> {
        let shares = style.is_terse() && !test.is_raw;
        let mut available = if shares { self.fields.clone() } else { Vec::new() };
        let (mut taken_names, mut blocks) = (self.taken_names.clone(), Vec::new());
        let trees_of = |case| if shares { trees(api, case) } else { Vec::new() };
        let leaves_intact = |case: &CheckedTest, tree: &Tree| {
            let is_object = |at: &usize| case.candidate.test.statements[*at].result.is_some();
            tree.exposed().filter(is_object).all(|at| case.unchanged.contains(&at))
        };
        let mut cases: Vec<_> = test.cases.iter().map(|case| (case, trees_of(case))).collect();
        cases.sort_by_key(|(case, trees)| trees.iter().any(|tree| !leaves_intact(case, tree)));
        for (index, (case, trees)) in cases.iter().enumerate() {
            let mut body = Body::new(api, imports, style, case, test.is_raw);
            let (mut taken, mut kept, mut offered) = (BTreeSet::new(), Vec::new(), Vec::new());
            let mut given = BTreeMap::new();
            for tree in trees {
                let found =
                    available.iter().position(|it| tree.is_free(&taken) && tree.can_use(it));
                if let Some(shared) = found.map(|at| available.remove(at)) {
                    taken.extend(&tree.members);
                    given.extend(tree.members.iter().copied().zip(shared.names.clone()));
                    kept.extend(leaves_intact(case, tree).then_some(shared));
                }
            }
            for tree in trees.iter().filter(|tree| leaves_intact(case, tree)) {
                let mut later = cases[index + 1..].iter().flat_map(|it| &it.1);
                if tree.is_free(&taken) && later.any(|it| it.key == tree.key) {
                    taken.extend(&tree.members);
                    body.pinned.extend(tree.exposed());
                    offered.push(tree);
                }
            }
            (body.taken_names, body.given) = (taken_names, given);
            body.has_company = cases.len() > 1;
            body.write_all();
            available
                .extend(kept.into_iter().chain(offered.iter().map(|it| it.shared_from(&body))));
            taken_names = body.taken_names;
            blocks.push(body.lines);
        }
        let mut lines = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let is_apart = index > 0 && block.len().max(blocks[index - 1].len()) > 1;
            lines.extend(is_apart.then(String::new).into_iter().chain(block.iter().cloned()));
        }
        lines
    }
}
