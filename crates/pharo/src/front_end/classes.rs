//! Which methods each class has, by inheritance and from traits, and what a send to `self` runs.

use std::collections::{BTreeMap, BTreeSet};

use greenrot_core::model::{FunctionId, Span};
use rustc_hash::FxHashMap;

use super::sources::{Source, traits_of};
use crate::ast::tonel::{Kind, Method, Outline};
use crate::ast::{DEEPEST, Expr, ExprKind, is_global, parse_body};
use crate::sunit;

/// The name of a class or trait, and whether its class side is meant.
pub type Side<'a> = (&'a str, bool);

/// The methods that a class or trait holds itself, with those from its traits.
#[derive(Default, Clone)]
struct Table {
    /// A selector has several methods if mutually exclusive packages each define it.
    methods: BTreeMap<String, Vec<FunctionId>>,
    /// Whether methods may be missing, as the class or a trait is defined outside the test code.
    open: bool,
}

/// A class that has a method in its method dictionary, and the selector that it has there.
pub struct Home<'a> {
    pub side: Side<'a>,
    pub selector: String,
}

pub enum Targets {
    Certain(Vec<FunctionId>),
    /// The send may run test code, of this project or of another.
    Unclear,
    /// The send runs no test code.
    Elsewhere,
}

pub struct Classes<'a> {
    definitions: BTreeMap<&'a str, &'a Outline>,
    tables: BTreeMap<Side<'a>, Table>,
    subclasses: FxHashMap<&'a str, Vec<&'a str>>,
    homes: FxHashMap<FunctionId, Vec<Home<'a>>>,
    /// The current depth of nested trait compositions, which limits recursion.
    composing: u16,
}

/// Each class's own methods by selector. An empty list marks an abstract method.
type OwnMethods<'a> = BTreeMap<Side<'a>, BTreeMap<String, Vec<FunctionId>>>;

impl<'a> Classes<'a> {
    pub fn of(sources: &'a [Source]) -> Self {
        let mut definitions = BTreeMap::new();
        let mut own = OwnMethods::new();
        for (file, source) in (0..).zip(sources) {
            let Ok(outline) = &source.outline else { continue };
            if outline.kind != Kind::Extension {
                definitions.entry(outline.name.as_str()).or_insert(outline);
            }
            for class_side in [false, true] {
                own.entry((&outline.name, class_side)).or_default();
            }
            for (index, method) in (0..).zip(&outline.methods) {
                let methods = own.entry((&outline.name, method.class_side)).or_default();
                let versions = methods.entry(method.selector.clone()).or_default();
                // If a file defines a selector twice, the later method replaces the earlier.
                versions.retain(|id| id.file != file);
                versions
                    .extend((!is_abstract(source, method)).then_some(FunctionId { file, index }));
            }
        }
        let (tables, subclasses, homes, composing) = Default::default();
        let mut classes = Self { definitions, tables, subclasses, homes, composing };
        for side in own.keys() {
            classes.build_table(*side, &own);
        }
        classes.index();
        classes
    }

    pub fn homes(&self, method: FunctionId) -> &[Home<'a>] {
        self.homes.get(&method).map_or(&[], Vec::as_slice)
    }

    /// The names of the class's superclass and traits.
    pub fn bases(&self, outline: &Outline) -> Vec<String> {
        let traits = traits_of(outline).filter(|name| is_global(name)).map(str::to_owned);
        self.parent(&outline.name).map(str::to_owned).into_iter().chain(traits).collect()
    }

    /// Whether SUnit would run the class. A class that defines `isAbstract` is taken as abstract.
    pub fn runs_tests(&self, outline: &'a Outline) -> bool {
        let is_abstract = |method: &Method| method.class_side && method.selector == "isAbstract";
        outline.kind == Kind::Class
            && !self.descends_from(&outline.name, "TestResource")
            && !outline.methods.iter().any(is_abstract)
    }

    pub fn descends_from(&self, class: &'a str, ancestor: &str) -> bool {
        self.ancestry(class).any(|name| name == ancestor)
    }

    /// Resolves a send to `self` in the method `from`, for its own class and every subclass.
    pub fn send_to_self(&self, from: FunctionId, class_side: bool, selector: &str) -> Targets {
        let mut pending: Vec<&str> = self.homes(from).iter().map(|home| home.side.0).collect();
        let mut receivers = BTreeSet::new();
        while let Some(class) = pending.pop() {
            if receivers.insert(class) {
                pending.extend(self.subclasses.get(class).into_iter().flatten());
            }
        }
        combine(receivers.into_iter().filter_map(|class| {
            let found = self.look_up((class, class_side), selector);
            // An abstract class may leave a method to its subclasses without saying so.
            let left = matches!(found, Targets::Elsewhere) && self.subclasses.contains_key(class);
            (!left).then_some(found)
        }))
    }

    pub fn send_to_super(&self, from: FunctionId, selector: &str) -> Targets {
        combine(self.homes(from).iter().map(|Home { side, .. }| match self.parent(side.0) {
            Some(parent) => self.look_up((parent, side.1), selector),
            None => Targets::Unclear,
        }))
    }

    fn look_up(&self, (class, class_side): Side<'a>, selector: &str) -> Targets {
        for name in self.ancestry(class) {
            let table = self.tables.get(&(name, class_side));
            if let Some(methods) = table.and_then(|table| table.methods.get(selector)) {
                return Targets::Certain(methods.clone());
            }
            if table.is_none_or(|table| table.open) && !is_built_in(name) {
                return Targets::Unclear;
            }
        }
        Targets::Elsewhere
    }

    fn parent(&self, class: &str) -> Option<&'a str> {
        let defined = self.definitions.get(class).and_then(|it| it.superclass.as_deref());
        defined.or_else(|| sunit::parent_of(class))
    }

    /// The class, then its superclasses. The length is bounded, as broken sources may have a cycle.
    fn ancestry(&self, class: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(class), |name| self.parent(name)).take(self.tables.len() + 4)
    }

    fn index(&mut self) {
        let names: BTreeSet<_> = self.tables.keys().flat_map(|it| self.ancestry(it.0)).collect();
        for name in names {
            if let Some(parent) = self.parent(name) {
                self.subclasses.entry(parent).or_default().push(name);
            }
        }
        let is_trait =
            |name: &str| self.definitions.get(name).is_some_and(|it| it.kind == Kind::Trait);
        for (side, table) in self.tables.iter().filter(|(side, _)| !is_trait(side.0)) {
            for (selector, methods) in &table.methods {
                for method in methods {
                    let home = Home { side: *side, selector: selector.clone() };
                    self.homes.entry(*method).or_default().push(home);
                }
            }
        }
    }

    fn build_table(&mut self, side: Side<'a>, own: &OwnMethods<'a>) {
        if self.tables.contains_key(&side) {
            return;
        }
        // Insert a placeholder first, so that a trait which uses itself does not recurse forever.
        self.tables.insert(side, Table::unknown());
        if self.composing == DEEPEST {
            return;
        }
        self.composing += 1;
        let mut table = match self.definitions.get(side.0).copied() {
            Some(outline) => match if side.1 { &outline.class_traits } else { &outline.traits } {
                Some(text) => self.composition(text, side.1, own),
                None => Table::default(),
            },
            None => Table::unknown(),
        };
        self.composing -= 1;
        table.methods.extend(own.get(&side).cloned().unwrap_or_default());
        table.methods.retain(|_, methods| !methods.is_empty());
        self.tables.insert(side, table);
    }

    fn composition(&mut self, text: &str, class_side: bool, own: &OwnMethods<'a>) -> Table {
        let body = parse_body(text, Span::new(0, text.len())).unwrap_or_default();
        let expr = body.statements.first();
        expr.and_then(|expr| self.compose(expr, class_side, own)).unwrap_or_else(Table::unknown)
    }

    /// Evaluates a trait composition. Returns `None` for an operator that is not supported.
    fn compose(&mut self, expr: &Expr, class_side: bool, own: &OwnMethods<'a>) -> Option<Table> {
        let send = match &expr.kind {
            ExprKind::Variable(name) => {
                let Some((&name, _)) = self.definitions.get_key_value(name.as_str()) else {
                    return Some(Table::unknown());
                };
                self.build_table((name, class_side), own);
                return self.tables.get(&(name, class_side)).cloned();
            }
            ExprKind::Brace(items) if items.is_empty() => return Some(Table::default()),
            _ => expr.send()?,
        };
        let mut table = self.compose(&send.receiver, class_side, own)?;
        match (send.selector.as_str(), send.arguments.first()) {
            ("classTrait" | "classSide" | "asTraitComposition" | "--" | "@@", _) => {}
            ("+", Some(other)) => {
                let other = self.compose(other, class_side, own).unwrap_or_else(Table::unknown);
                table.open |= other.open;
                for (selector, methods) in other.methods {
                    let versions = table.methods.entry(selector).or_default();
                    versions.retain(|id| !methods.contains(id));
                    versions.extend(methods);
                }
            }
            ("withPrecedenceOf:", Some(preferred)) => {
                let mut preferred = self.compose(preferred, class_side, own)?.methods;
                preferred.retain(|selector, _| table.methods.contains_key(selector));
                table.methods.extend(preferred);
            }
            ("-", Some(excluded)) => {
                for selector in symbols(excluded)? {
                    table.methods.remove(selector);
                }
            }
            ("@", Some(aliases)) => {
                let before = table.methods.clone();
                for pair in symbols(aliases)?.chunks_exact(2) {
                    table
                        .methods
                        .extend(before.get(pair[1]).map(|it| (pair[0].to_owned(), it.clone())));
                }
            }
            _ => return None,
        }
        Some(table)
    }
}

impl Table {
    fn unknown() -> Self {
        Self { methods: BTreeMap::new(), open: true }
    }
}

/// The symbols in `#a`, `#(a b)`, `{#a. #b}` or `{#a -> #b}`, in their order.
fn symbols(expr: &Expr) -> Option<Vec<&str>> {
    match &expr.kind {
        ExprKind::Symbol(name) => Some(vec![name]),
        ExprKind::Array(items) => {
            let words = items.split(|c: char| c.is_whitespace() || "#'".contains(c));
            Some(words.filter(|word| !word.is_empty()).collect())
        }
        ExprKind::Brace(_) | ExprKind::Send(_) => {
            expr.children().map(symbols).collect::<Option<Vec<_>>>().map(|it| it.concat())
        }
        _ => None,
    }
}

fn combine(each: impl Iterator<Item = Targets>) -> Targets {
    let mut methods = BTreeSet::new();
    let mut elsewhere = false;
    for targets in each {
        match targets {
            Targets::Certain(found) => methods.extend(found),
            Targets::Elsewhere => elsewhere = true,
            Targets::Unclear => return Targets::Unclear,
        }
    }
    match (methods.is_empty(), elsewhere) {
        (true, _) => Targets::Elsewhere,
        (false, true) => Targets::Unclear,
        (false, false) => Targets::Certain(methods.into_iter().collect()),
    }
}

/// Whether the class is known to have no helpers, apart from the project's extension methods.
fn is_built_in(class: &str) -> bool {
    class == "Object" || sunit::parent_of(class).is_some()
}

fn is_abstract(source: &Source, method: &Method) -> bool {
    let marks = ["subclassResponsibility", "explicitRequirement", "requirement"];
    let is_mark = |statement: &Expr| {
        let value = if let ExprKind::Return(value) = &statement.kind { value } else { statement };
        value.send().is_some_and(|send| {
            send.receiver.variable() == Some("self") && marks.contains(&send.selector.as_str())
        })
    };
    marks.iter().any(|mark| source.text[method.body.range()].contains(mark))
        && parse_body(&source.text, method.body)
            .is_ok_and(|body| body.statements.first().is_some_and(is_mark))
}
