//! Resolves a test's parameter to the value of its pytest fixture, which may be a helper.

use ruff_python_ast::StmtFunctionDef;

use super::imports::join;
use super::{At, Resolver, Value, all};
use crate::ast::{decorator, fixture_decorator, span};
use crate::front_end::layout::ancestors;
use crate::front_end::scopes::{MODULE, ScopeKind};
use crate::library::plugin_fixture;

impl Resolver<'_> {
    pub fn conftest_in(&self, folder: &str) -> Option<u32> {
        self.modules.file(&join(folder, "conftest"))
    }

    /// `holder` is the module or class in which the function is written.
    pub(super) fn fixture_value(
        &self,
        name: &str,
        function: &StmtFunctionDef,
        holder: At,
        hops: u8,
    ) -> Vec<Value> {
        let source = &self.layout.sources[holder.file as usize];
        let takes_fixtures = self.scope(holder).function.is_none()
            && (self.conventions.is_named_like_a_test(&function.name)
                || fixture_decorator(function).is_some());
        let is_given =
            function.decorator_list.iter().any(|it| source.text[span(it).range()].contains(name));
        if !takes_fixtures || is_given || decorator(function, &["patch", "object"]).is_some() {
            return vec![Value::Unknown];
        }
        let in_class = self
            .scope(holder)
            .is_class()
            .then(|| self.method(&Value::Receiver(holder), name, hops));
        let conftests = ancestors(&source.path).filter_map(|it| self.conftest_in(it));
        let in_modules = [holder.file]
            .into_iter()
            .chain(conftests)
            .filter_map(|file| self.global(name, file, hops));
        // A fixture that asks for its own name gets the one that it overrides.
        let is_fixture = |value: &Value| {
            matches!(value, Value::Function(at) if matches!(self.scope(*at).kind,
                ScopeKind::Function(it) if fixture_decorator(it).is_some() && !std::ptr::eq(it, function)))
        };
        let nearest =
            in_class.into_iter().chain(in_modules).find(|values| values.iter().all(is_fixture));
        if let Some(of_a_plugin) = plugin_fixture(name).filter(|_| nearest.is_none()) {
            return vec![Value::Library(of_a_plugin)];
        }
        let results = nearest.into_iter().flatten().flat_map(|fixture| {
            let at =
                if let Value::Function(at) = fixture { at } else { At { scope: MODULE, ..holder } };
            self.scope(at).results.iter().map(move |result| self.expression(result, at, hops + 1))
        });
        Some(all(results)).filter(|values| !values.is_empty()).unwrap_or(vec![Value::Unknown])
    }
}
