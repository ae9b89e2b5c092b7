//! Inheritance among the classes of the test code.

use greenrot_core::graph::reachable;
use greenrot_core::model::Class;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{At, Hierarchy, Resolver, Value, all};
use crate::ast::{decorator, does_nothing, extends_a_test_case, last_name, span};
use crate::front_end::scopes::ScopeKind;

impl<'a> Hierarchy<'a> {
    pub fn new(resolver: &Resolver<'a>) -> Self {
        let classes = (0..).zip(resolver.scopes).flat_map(|(file, scopes)| {
            let ids = (0..).zip(&scopes.all).filter(|(_, scope)| scope.is_class());
            ids.map(move |(scope, _)| At { file, scope })
        });
        let classes: Vec<At> = classes.collect();
        let bases: Vec<_> = classes.par_iter().map(|class| bases_of(resolver, *class)).collect();
        let testers: Vec<_> =
            classes.iter().copied().filter(|it| holds_tests(resolver, *it)).collect();
        let mut hierarchy = Self::default();
        for (class, bases) in classes.into_iter().zip(bases) {
            hierarchy.members.extend(resolver.scope(class).bindings.keys());
            for base in &bases {
                hierarchy.derived.entry(*base).or_default().push(class);
            }
            hierarchy.bases.insert(class, bases);
        }
        let along = |edges: &FxHashMap<At, Vec<At>>| -> Vec<At> {
            reachable(testers.clone(), |it| edges.get(&it).into_iter().flatten().copied()).collect()
        };
        hierarchy.test_classes =
            [&hierarchy.bases, &hierarchy.derived].into_iter().flat_map(along).collect();
        hierarchy
    }

    /// The class and its bases in the test code, in Python's method resolution order.
    fn lineage(&self, class: At) -> Vec<At> {
        fn visit(hierarchy: &Hierarchy, class: At, seen: &mut Vec<At>, done: &mut Vec<At>) {
            if !seen.contains(&class) {
                seen.push(class);
                for base in hierarchy.bases.get(&class).into_iter().flatten().rev() {
                    visit(hierarchy, *base, seen, done);
                }
                done.push(class);
            }
        }
        let mut done = Vec::new();
        visit(self, class, &mut Vec::new(), &mut done);
        done.reverse();
        done
    }

    /// The class and all that derive from it.
    fn family(&self, class: At) -> Vec<At> {
        reachable([class], |it| self.derived.get(&it).into_iter().flatten().copied()).collect()
    }
}

fn holds_tests(resolver: &Resolver, class: At) -> bool {
    let scope = resolver.scope(class);
    matches!(scope.kind, ScopeKind::Class(it) if extends_a_test_case(it))
        || scope.bindings.keys().any(|name| name.starts_with("test"))
}

fn bases_of(resolver: &Resolver, class: At) -> Vec<At> {
    let scope = resolver.scope(class);
    let ScopeKind::Class(definition) = scope.kind else { return Vec::new() };
    let bases =
        definition.bases().iter().map(|base| base.as_subscript_expr().map_or(base, |it| &it.value));
    let values = bases.flat_map(|base| resolver.resolve(base, At { scope: scope.parent, ..class }));
    values
        .filter_map(|value| if let Value::Class(base) = value { Some(base) } else { None })
        .collect()
}

impl Resolver<'_> {
    /// The classes of a file, as the model has them.
    pub fn classes(&self, file: u32) -> Vec<Class> {
        let name = |At { file, scope }: At| {
            let path = &self.layout.sources[file as usize].path;
            format!("{path}::{}", self.scopes(file).qualified_name(scope))
        };
        let scopes = (0..).zip(&self.scopes(file).all);
        let classes = scopes.filter(|(_, scope)| scope.is_class()).map(|(scope, class)| {
            let at = At { file, scope };
            let bases = self.hierarchy.bases.get(&at).into_iter().flatten().copied().map(name);
            let may_skip =
                matches!(class.kind, ScopeKind::Class(it) if self.class_may_skip(file, it));
            Class {
                name: name(at),
                span: span(&class.range),
                bases: bases.collect(),
                runs_tests: self.runs_tests(at),
                may_skip,
            }
        });
        classes.collect()
    }

    /// The class and its bases in the test code, in Python's method resolution order.
    pub fn lineage(&self, class: At) -> Vec<At> {
        self.hierarchy.lineage(class)
    }

    /// The functions that a method of exactly this class resolves to, if they are all known.
    pub fn special_method(&self, class: At, name: &str) -> Option<Vec<At>> {
        let values = self.method(&Value::Instance(class), name, 0).into_iter();
        values.map(|value| if let Value::Function(at) = value { Some(at) } else { None }).collect()
    }

    pub(super) fn method(&self, holder: &Value, name: &str, hops: u8) -> Vec<Value> {
        let (Value::Class(class)
        | Value::Instance(class)
        | Value::Receiver(class)
        | Value::Super(class)) = *holder
        else {
            return vec![Value::Unknown];
        };
        let defines = |class: &At| self.scope(*class).bindings.contains_key(name);
        let (mut definers, mut seen) = (Vec::new(), FxHashSet::default());
        if self.hierarchy.bases.is_empty() || self.hierarchy.members.contains(name) {
            let open = matches!(holder, Value::Receiver(_) | Value::Super(_));
            for actual in if open { self.hierarchy.family(class) } else { vec![class] } {
                let lineage = self.hierarchy.lineage(actual);
                let after = lineage
                    .iter()
                    .position(|it| *it == class)
                    .filter(|_| matches!(holder, Value::Super(_)));
                let definer = lineage.into_iter().skip(after.map_or(0, |at| at + 1)).find(defines);
                definers.extend(definer.filter(|definer| seen.insert(*definer)));
            }
        }
        if definers.is_empty() {
            let inherited = self.hierarchy.test_classes.contains(&class);
            return vec![if inherited {
                Value::Inherited(name.to_owned())
            } else {
                Value::Unknown
            }];
        }
        let mut values = all(definers.iter().map(|definer| self.bound(name, *definer, hops + 1)));
        if values.iter().any(|value| !self.is_abstract(value)) {
            values.retain(|value| !self.is_abstract(value));
        }
        values
    }

    /// Whether the method is a placeholder that subclasses must override.
    fn is_abstract(&self, value: &Value) -> bool {
        let Value::Function(at) = value else { return false };
        let ScopeKind::Function(function) = self.scope(*at).kind else { return false };
        let raised = function
            .body
            .iter()
            .find(|it| !does_nothing(it))
            .and_then(|it| it.as_raise_stmt()?.exc.as_ref());
        raised.is_some_and(|error| last_name(error) == Some("NotImplementedError"))
            || decorator(function, &["abstractmethod"]).is_some()
    }
}
