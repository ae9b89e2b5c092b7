//! Finds the declaration that each name refers to, and where its value comes from.

use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::{Kind, Node, Tree};

/// Aliases are followed this far, which also ends a circle of them.
const MOST_ALIASES: usize = 6;

/// Where a value comes from: `assert.strict.ok` has the path `["strict", "ok"]` in "node:assert".
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Origin<'a> {
    /// Empty for a global or a local, whose own name starts the path.
    pub module: &'a str,
    pub path: Vec<&'a str>,
}

impl Tree {
    pub(super) fn resolve_names(&mut self) {
        let bindings = self.nodes().filter(|it| it.is(Kind::Binding));
        let declared: FxHashMap<_, _> =
            bindings.map(|it| ((scope_of(it).id, it.text()), it.id)).collect();
        let is_a_scope = |it: &Node| {
            it.is_statement()
                || it.is_function()
                || matches!(it.kind(), Kind::Program | Kind::Catch)
        };
        let mut scopes = vec![0; self.size()];
        for node in self.nodes().skip(1) {
            let parent = node.parent().unwrap_or(node);
            scopes[node.id as usize] =
                if is_a_scope(&parent) { parent.id } else { scopes[parent.id as usize] };
        }
        let resolve = |name: Node| {
            let mut around = std::iter::successors(Some(scopes[name.id as usize]), |it| {
                (*it > 0).then(|| scopes[*it as usize])
            });
            Some((name.id, *around.find_map(|scope| declared.get(&(scope, name.text())))?))
        };
        let pairs: Vec<_> =
            self.nodes().filter(|it| it.is(Kind::Name)).filter_map(resolve).collect();
        for (name, binding) in pairs {
            if self.node(name).parent_if(Kind::Assignment).is_some_and(|it| it.first().id == name) {
                self.assigned.insert(binding);
            }
            self.bindings.insert(name, binding);
            self.uses.entry(binding).or_default().push(name);
        }
    }
}

fn scope_of(binding: Node) -> Node {
    let owner = binding
        .parent()
        .filter(|it| matches!(it.kind(), Kind::Function { is_declaration: true, .. }));
    let mut around = owner.unwrap_or(binding).and_ancestors().skip(1);
    let declaration = binding.and_ancestors().find(|it| it.is_statement() || it.is_function());
    let is_var = declaration.is_some_and(|it| {
        matches!(it.kind(), Kind::Declaration { .. }) && it.text().starts_with("var")
    });
    let is_a_block =
        |it: &Node| it.is_loop() || matches!(it.kind(), Kind::Block | Kind::Catch | Kind::Switch);
    around
        .find(|it| it.is_function() || it.is(Kind::Program) || (!is_var && is_a_block(it)))
        .unwrap_or(binding)
}

impl<'a> Node<'a> {
    /// The declaration of a variable, or `None` for a global.
    pub fn binding(self) -> Option<Self> {
        self.tree.bindings.get(&self.id).map(|id| self.tree.node(*id))
    }

    /// The names that refer to a binding.
    pub fn uses(self) -> impl Iterator<Item = Self> {
        self.tree.uses.get(&self.id).into_iter().flatten().map(move |id| self.tree.node(*id))
    }

    /// The function or value that a variable is declared with, unless something assigns it again.
    pub fn only_value(self) -> Option<Self> {
        let binding = self.binding()?;
        let holder = binding.parent()?;
        let value = if holder.is_function() {
            Some(holder)
        } else {
            holder.child(1).filter(|_| holder.is(Kind::Declarator))
        };
        value.filter(|_| !self.tree.assigned.contains(&binding.id))
    }

    /// The function or `catch` whose parameter the variable is.
    pub fn parameter_of(self) -> Option<Self> {
        let mut around = self
            .binding()?
            .and_ancestors()
            .take_while(|it| !it.is_statement() && !it.is_function());
        around.find_map(|it| {
            if it.is(Kind::Parameters) { it.parent() } else { it.is(Kind::Catch).then_some(it) }
        })
    }

    /// The variable or property that a function is stored under.
    pub fn holder(self) -> Option<Self> {
        let named = self.parent().filter(|it| {
            matches!(it.kind(), Kind::Declarator | Kind::Property | Kind::Assignment)
                && it.last() == self
        });
        let holder = named.map(Self::first).or(self.child(0).filter(|it| it.is(Kind::Binding)))?;
        Some(if holder.is(Kind::Member) { holder.last() } else { holder })
    }

    /// Where the value of a variable comes from, through imports, `require` and aliases.
    pub fn origin(self) -> Origin<'a> {
        self.origin_within(MOST_ALIASES)
    }

    fn origin_within(self, aliases: usize) -> Origin<'a> {
        let own = Origin { module: "", path: vec![self.text()] };
        let followed =
            self.binding().filter(|_| aliases > 0).and_then(|it| it.declared_origin(aliases - 1));
        followed.unwrap_or(own)
    }

    fn declared_origin(self, aliases: usize) -> Option<Origin<'a>> {
        let holder = self.parent()?;
        if holder.is(Kind::Specifier) {
            let module = holder.parent()?.children().find_map(Self::quoted)?;
            let imported = holder.children().find(|it| it.is(Kind::Word) && it.text() != "default");
            return Some(Origin { module, path: imported.map(Self::text).into_iter().collect() });
        }
        let (declarator, key) = match holder.kind() {
            Kind::Property => {
                (holder.parent()?.parent_if(Kind::Declarator)?, Some(holder.first().text()))
            }
            _ => (self.parent_if(Kind::Declarator)?, None),
        };
        let chain = Chain::of(declarator.child(1)?.value());
        let required = chain
            .call
            .filter(|_| chain.root.text() == "require")
            .and_then(|it| it.arguments().next()?.quoted());
        let mut origin = match required {
            Some(module) => Origin { module, path: Vec::new() },
            None if chain.root.is(Kind::Name) && chain.call.is_none() => {
                chain.root.origin_within(aliases)
            }
            None => return None,
        };
        origin.path.extend(chain.links.iter().map(|it| it.name).chain(key));
        chain.links.iter().all(|it| it.call.is_none()).then_some(origin)
    }
}
