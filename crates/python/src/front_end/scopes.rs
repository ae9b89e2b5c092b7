//! The scopes of one module, and what each name in them may be bound to.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    ExceptHandler, Expr, ExprCall, ExprGenerator, ExprLambda, Parameters, Pattern, Stmt,
    StmtClassDef, StmtFunctionDef, WithItem,
};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{deleted_names, last_name};
use crate::library::{COMPILERS, RETRIERS};

pub type ScopeId = u32;

pub const MODULE: ScopeId = 0;

pub struct Scopes<'a> {
    pub body: &'a [Stmt],
    /// The module first, then each scope after the one that holds it.
    pub all: Vec<Scope<'a>>,
    /// For each function of the model, its scope.
    pub functions: Vec<ScopeId>,
    pub star_imports: Vec<Import<'a>>,
    /// Every name and attribute that the module reads or imports.
    pub used_names: FxHashSet<&'a str>,
    /// The expressions whose `__code__` is read, or that are handed to a compiler.
    pub inspected: Vec<(&'a Expr, ScopeId)>,
    /// The calls that are named like a retry or a wait.
    pub retries: Vec<(&'a ExprCall, ScopeId)>,
    /// The names that the module deletes again.
    pub deleted: FxHashSet<&'a str>,
}

pub struct Scope<'a> {
    pub kind: ScopeKind<'a>,
    pub range: TextRange,
    pub parent: ScopeId,
    /// In source order.
    pub children: Vec<ScopeId>,
    /// The scope's index among the file's functions, or `None` for the module or a class.
    pub function: Option<u32>,
    /// A class also has the attributes that its methods assign to `self`.
    pub bindings: FxHashMap<&'a str, Vec<Binding<'a>>>,
    /// The names that the scope declares `global` or `nonlocal`.
    pub borrowed: Vec<&'a str>,
    /// Whether the scope assigns to an attribute of `self` or `cls`.
    pub sets_attributes: bool,
    pub yields: bool,
    /// The expressions that the scope returns or yields.
    pub results: Vec<&'a Expr>,
}

#[derive(Clone, Copy)]
pub enum ScopeKind<'a> {
    Module,
    Class(&'a StmtClassDef),
    Function(&'a StmtFunctionDef),
    Lambda(&'a ExprLambda),
    /// A generator expression that is not passed straight to a call, and so may never be consumed.
    Generator(&'a ExprGenerator),
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// A function or a class.
    Definition(ScopeId),
    Import(Import<'a>),
    /// The value of an expression in this scope.
    Value(&'a Expr, ScopeId),
    /// Holds the parameter's position.
    Parameter(usize),
    CaughtException,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Import<'a> {
    /// The number of leading dots.
    pub level: u32,
    pub module: &'a str,
    pub name: Option<&'a str>,
}

impl<'a> Scopes<'a> {
    pub fn of(body: &'a [Stmt]) -> Self {
        let scopes = Scopes {
            body,
            all: vec![Scope::new(ScopeKind::Module, TextRange::default(), MODULE, None)],
            functions: Vec::new(),
            star_imports: Vec::new(),
            used_names: FxHashSet::default(),
            inspected: Vec::new(),
            retries: Vec::new(),
            deleted: body.iter().flat_map(deleted_names).collect(),
        };
        let mut builder = Builder { scopes, current: MODULE };
        builder.visit_body(body);
        let mut scopes = builder.scopes;
        let starts: Vec<_> = scopes.all.iter().map(|scope| scope.range.start()).collect();
        for scope in &mut scopes.all {
            scope.children.sort_by_key(|child| starts[*child as usize]);
        }
        scopes
    }

    pub fn get(&self, id: ScopeId) -> &Scope<'a> {
        &self.all[id as usize]
    }

    /// The scope itself, then those around it, ending with the module.
    pub fn outwards(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |id| (*id != MODULE).then(|| self.get(*id).parent))
    }

    /// The scope that binds a name, as seen from `from`. Nested scopes do not see a class's names.
    pub fn owner_of(&self, name: &str, from: ScopeId) -> Option<ScopeId> {
        self.outwards(from).find(|id| {
            let scope = self.get(*id);
            (*id == from || !scope.is_class()) && scope.bindings.contains_key(name)
        })
    }

    /// The functions written in this range of a scope, also as members of classes.
    pub fn functions_within(&self, id: ScopeId, range: TextRange) -> Vec<u32> {
        let functions =
            self.children_within(id, range).flat_map(|id| match self.get(id).function {
                Some(index) => vec![index],
                None => self.functions_within(id, range),
            });
        functions.collect()
    }

    pub fn children_within(&self, id: ScopeId, range: TextRange) -> impl Iterator<Item = ScopeId> {
        let children = &self.get(id).children;
        let first = children.partition_point(|it| self.get(*it).range.start() < range.start());
        let from_start = children[first..].iter().copied();
        let starting_inside =
            from_start.take_while(move |it| self.get(*it).range.start() < range.end());
        starting_inside.filter(move |it| range.contains_range(self.get(*it).range))
    }

    /// The same name as Python's `__qualname__`.
    pub fn qualified_name(&self, id: ScopeId) -> String {
        let scope = self.get(id);
        match self.get(scope.parent).kind {
            ScopeKind::Module => scope.name().to_owned(),
            ScopeKind::Class(_) => {
                format!("{}.{}", self.qualified_name(scope.parent), scope.name())
            }
            _ => format!("{}.<locals>.{}", self.qualified_name(scope.parent), scope.name()),
        }
    }
}

impl<'a> Scope<'a> {
    fn new(kind: ScopeKind<'a>, range: TextRange, parent: ScopeId, function: Option<u32>) -> Self {
        let (children, borrowed, results, sets_attributes, yields) = Default::default();
        let bindings = FxHashMap::default();
        Self {
            kind,
            range,
            parent,
            children,
            function,
            bindings,
            borrowed,
            sets_attributes,
            yields,
            results,
        }
    }

    pub fn is_class(&self) -> bool {
        matches!(self.kind, ScopeKind::Class(_))
    }

    pub fn name(&self) -> &'a str {
        match self.kind {
            ScopeKind::Module => "<module>",
            ScopeKind::Class(class) => &class.name,
            ScopeKind::Function(function) => &function.name,
            ScopeKind::Lambda(_) => "<lambda>",
            ScopeKind::Generator(_) => "<genexpr>",
        }
    }
}

struct Builder<'a> {
    scopes: Scopes<'a>,
    current: ScopeId,
}

impl<'a> Builder<'a> {
    fn scope(&mut self, id: ScopeId) -> &mut Scope<'a> {
        &mut self.scopes.all[id as usize]
    }

    fn enter(
        &mut self,
        kind: ScopeKind<'a>,
        range: TextRange,
        inside: impl FnOnce(&mut Self),
    ) -> ScopeId {
        let (id, parent) = (self.scopes.all.len() as ScopeId, self.current);
        let function = (!matches!(kind, ScopeKind::Class(_))).then(|| {
            self.scopes.functions.push(id);
            self.scopes.functions.len() as u32 - 1
        });
        self.scopes.all.push(Scope::new(kind, range, parent, function));
        self.scope(parent).children.push(id);
        self.current = id;
        inside(self);
        self.current = parent;
        id
    }

    fn bind(&mut self, name: &'a str, binding: Binding<'a>) {
        let mut owner = self.current;
        if self.scopes.get(owner).borrowed.contains(&name) {
            owner = self.scopes.owner_of(name, self.scopes.get(owner).parent).unwrap_or(MODULE);
        }
        self.scope(owner).bindings.entry(name).or_default().push(binding);
    }

    fn bind_parameters(&mut self, parameters: &'a Parameters) {
        for (position, parameter) in parameters.iter().enumerate() {
            self.bind(parameter.name(), Binding::Parameter(position));
        }
    }

    fn assign(&mut self, target: &'a Expr, binding: Binding<'a>) {
        match target {
            Expr::Name(name) => self.bind(&name.id, binding),
            Expr::Attribute(attribute) => {
                let on_self = attribute
                    .value
                    .as_name_expr()
                    .is_some_and(|it| it.id == "self" || it.id == "cls");
                let class =
                    self.scopes.outwards(self.current).find(|id| self.scopes.get(*id).is_class());
                if let Some(class) = class.filter(|_| on_self) {
                    self.scope(self.current).sets_attributes = true;
                    self.scope(class).bindings.entry(&attribute.attr).or_default().push(binding);
                }
                self.visit_expr(&attribute.value);
            }
            _ => self.visit_expr(target),
        }
    }

    fn import(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => {
                for alias in &import.names {
                    self.scopes.used_names.extend(alias.name.split('.'));
                    let top = alias.name.split('.').next().unwrap_or_default();
                    let (name, module) =
                        alias.asname.as_ref().map_or((top, top), |name| (name, &alias.name));
                    self.bind(name, Binding::Import(Import { level: 0, module, name: None }));
                }
            }
            Stmt::ImportFrom(import) => {
                let (level, module) = (import.level, import.module.as_deref().unwrap_or_default());
                self.scopes.used_names.extend(module.split('.'));
                for alias in &import.names {
                    self.scopes.used_names.insert(&alias.name);
                    if &alias.name == "*" {
                        self.scopes.star_imports.push(Import { level, module, name: None });
                    } else {
                        let import = Import { level, module, name: Some(&alias.name) };
                        self.bind(
                            alias.asname.as_ref().unwrap_or(&alias.name),
                            Binding::Import(import),
                        );
                    }
                }
            }
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Builder<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let current = self.current;
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                self.visit_parameters(&function.parameters);
                let id = self.enter(ScopeKind::Function(function), function.range, |this| {
                    this.bind_parameters(&function.parameters);
                    this.visit_body(&function.body);
                });
                self.bind(&function.name, Binding::Definition(id));
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|it| self.visit_decorator(it));
                class.arguments.iter().for_each(|it| self.visit_arguments(it));
                let id = self
                    .enter(ScopeKind::Class(class), class.range, |it| it.visit_body(&class.body));
                self.bind(&class.name, Binding::Definition(id));
            }
            Stmt::Assign(assign) => {
                self.visit_expr(&assign.value);
                for target in &assign.targets {
                    self.assign(target, Binding::Value(&assign.value, current));
                }
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.visit_expr(value);
                    self.assign(&assign.target, Binding::Value(value, current));
                }
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(statement),
            Stmt::Global(it) => {
                self.scope(current).borrowed.extend(it.names.iter().map(|it| it.as_str()))
            }
            Stmt::Nonlocal(it) => {
                self.scope(current).borrowed.extend(it.names.iter().map(|it| it.as_str()))
            }
            Stmt::Return(it) => {
                self.scope(current).results.extend(it.value.as_deref());
                visitor::walk_stmt(self, statement);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_load() => _ = self.scopes.used_names.insert(&name.id),
            Expr::Name(name) => self.bind(&name.id, Binding::Unknown),
            Expr::Attribute(attribute) if attribute.ctx.is_store() => {
                self.assign(expr, Binding::Unknown)
            }
            Expr::Attribute(attribute) => {
                self.scopes.used_names.insert(&attribute.attr);
                if &attribute.attr == "__code__" {
                    self.scopes.inspected.push((&attribute.value, self.current));
                }
                self.visit_expr(&attribute.value);
            }
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|it| self.visit_parameters(it));
                self.enter(ScopeKind::Lambda(lambda), lambda.range, |this| {
                    lambda.parameters.iter().for_each(|it| this.bind_parameters(it));
                    this.visit_expr(&lambda.body);
                });
            }
            Expr::Generator(generator) => {
                self.enter(ScopeKind::Generator(generator), expr.range(), |it| {
                    visitor::walk_expr(it, expr)
                });
            }
            Expr::Call(call) => {
                self.visit_expr(&call.func);
                if last_name(&call.func).is_some_and(|name| COMPILERS.contains(&name)) {
                    self.scopes
                        .inspected
                        .extend(call.arguments.args.first().map(|it| (it, self.current)));
                }
                if last_name(&call.func).is_some_and(|name| RETRIERS.contains(&name)) {
                    self.scopes.retries.push((call, self.current));
                }
                for argument in &call.arguments.args {
                    match argument {
                        Expr::Generator(_) => visitor::walk_expr(self, argument),
                        _ => self.visit_expr(argument),
                    }
                }
                call.arguments.keywords.iter().for_each(|it| self.visit_keyword(it));
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                let scope = self.scope(self.current);
                scope.yields = true;
                scope.results.extend(expr.as_yield_expr().and_then(|it| it.value.as_deref()));
                visitor::walk_expr(self, expr);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_with_item(&mut self, item: &'a WithItem) {
        self.visit_expr(&item.context_expr);
        item.optional_vars.iter().for_each(|target| self.assign(target, Binding::Unknown));
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(clause) = handler;
        clause.name.iter().for_each(|name| self.bind(name, Binding::CaughtException));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let name = match pattern {
            Pattern::MatchAs(it) => it.name.as_ref(),
            Pattern::MatchStar(it) => it.name.as_ref(),
            Pattern::MatchMapping(it) => it.rest.as_ref(),
            _ => None,
        };
        name.into_iter().for_each(|name| self.bind(name, Binding::Unknown));
        visitor::walk_pattern(self, pattern);
    }
}
