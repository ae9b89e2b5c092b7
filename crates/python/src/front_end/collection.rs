//! Which functions and classes a runner would collect, as far as the source shows.

use ruff_python_ast::Expr;

use super::resolve::{At, Resolver, Value};
use super::scopes::{Binding, MODULE, ScopeKind};
use crate::ast::{decorator, fixture_decorator, is_named_like_a_test_case, last_name};

impl Resolver<'_> {
    /// Whether the function is written as a test, for its own class or for one that inherits it.
    pub fn is_test(&self, function: At) -> bool {
        let scope = self.scope(function);
        let ScopeKind::Function(definition) = scope.kind else { return false };
        let scopes = self.scopes(function.file);
        let holder = At { scope: scope.parent, ..function };
        self.conventions.is_named_like_a_test(&definition.name)
            && fixture_decorator(definition).is_none()
            && decorator(definition, &["property", "nottest", "abstractmethod"]).is_none()
            && scopes.outwards(scope.parent).all(|outer| scopes.get(outer).function.is_none())
            && (scope.parent != MODULE
                || (self.is_collected_file(function.file) && self.test_flag(holder) != Some(false)))
    }

    /// Whether a runner would run the tests that the class holds or inherits.
    pub fn runs_tests(&self, class: At) -> bool {
        let scope = self.scope(class);
        let ScopeKind::Class(definition) = scope.kind else { return false };
        let holder = At { scope: scope.parent, ..class };
        let is_in_sight = if scope.parent == MODULE {
            self.is_collected_file(class.file)
                && self.test_flag(holder) != Some(false)
                && !self.scopes(class.file).deleted.contains(definition.name.as_str())
        } else {
            self.runs_tests(holder)
        };
        if !is_in_sight {
            return false;
        }
        let lineage = self.lineage(class);
        let has_constructor = |it: &At| self.scope(*it).bindings.contains_key("__init__");
        lineage.iter().find_map(|it| self.test_flag(*it)).unwrap_or_else(|| {
            lineage.iter().any(|it| self.has_foreign_test_case(*it))
                || (self.conventions.is_named_like_a_test_class(&definition.name)
                    && !lineage.iter().any(has_constructor))
        })
    }

    fn is_collected_file(&self, file: u32) -> bool {
        self.conventions.is_named_like_a_test_file(&self.layout.sources[file as usize].path)
    }

    /// Whether a base from outside the test code is named like a test case.
    pub fn has_foreign_test_case(&self, class: At) -> bool {
        let ScopeKind::Class(definition) = self.scope(class).kind else { return false };
        let around = At { scope: self.scope(class).parent, ..class };
        definition.bases().iter().any(|base| {
            let values = self.resolve(base, around);
            values.iter().any(|value| match value {
                Value::Class(_) => false,
                other => {
                    let name = other.dotted().and_then(|it| it.rsplit('.').next());
                    name.or(last_name(base)).is_some_and(is_named_like_a_test_case)
                }
            })
        })
    }

    /// The value that a module or class gives `__test__`.
    fn test_flag(&self, holder: At) -> Option<bool> {
        match self.scope(holder).bindings.get("__test__")?.last()? {
            Binding::Value(Expr::BooleanLiteral(flag), _) => Some(flag.value),
            _ => None,
        }
    }
}
