//! Resolves the names in a function: its variables, and the methods that it calls.

use greenrot_core::model::FunctionId;
use greenrot_jvm::parser::{NodeExt, chain, simple_name, type_name};
use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::declarations::{CONSTRUCTOR, Field, Method};
use super::hierarchy::{ClassId, Hierarchy, Type};
use super::targets;
use crate::library::{self, Known, Library, Meaning};

/// The data that the scopes of all test files share.
pub struct Context<'a> {
    pub hierarchy: &'a Hierarchy,
    pub possible_helpers: FxHashSet<String>,
    /// The assertions that the project's configuration names.
    pub configured: &'a [String],
}

pub struct Scope<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a str,
    pub class: ClassId,
    /// The visible parameters and locals, including enclosing functions', with the innermost last.
    pub locals: Vec<Local<'a>>,
}

#[derive(Default)]
pub struct Local<'a> {
    pub name: &'a str,
    /// As written, or "" where it is inferred.
    pub type_name: String,
    pub is_final: bool,
    /// Whether the variable is the parameter of a `catch`.
    pub is_caught: bool,
    /// The functions that are written in the variable's initializer.
    pub functions: std::ops::Range<u32>,
}

pub enum Callee {
    /// `certain` is false if the call may be to something else, such as the test code's overload.
    Library {
        known: Known,
        certain: bool,
    },
    /// The call may be to a helper. Holds the targets that the source alone shows, possibly none.
    TestCode(Vec<FunctionId>),
    Other,
}

/// The classes in which a call's method is looked for.
#[derive(Default)]
struct Owners {
    own: Vec<ClassId>,
    foreign: Vec<String>,
    /// Whether the call cannot reach an override in a subclass.
    is_exact: bool,
}

impl<'a> Scope<'a> {
    pub fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.iter().rev().find(|local| local.name == name)
    }

    pub fn field(&self, name: &str) -> Option<(ClassId, &'a Field)> {
        let hierarchy = self.context.hierarchy;
        hierarchy.enclosing(self.class).find_map(|class| hierarchy.field(class, name))
    }

    /// What a `method_invocation` calls.
    pub fn callee(&self, call: Node) -> Callee {
        let (name, object) = (call.name(self.source), call.field("object"));
        match self.callee_named(name, object, Some(call)) {
            Callee::TestCode(targets) if !targets.is_empty() => Callee::TestCode(targets),
            Callee::TestCode(_) | Callee::Other
                if object.is_some() && self.is_chained_check(call) =>
            {
                let known = Known { library: Library::Other, meaning: Meaning::Checks };
                Callee::Library { known, certain: false }
            }
            callee => callee,
        }
    }

    /// Whether these calls begin a check of a library that only checks at the chain's end.
    pub fn is_an_unfinished_chain(&self, links: &[Node]) -> bool {
        let names: Vec<_> = links.iter().map(|link| link.name(self.source)).collect();
        let class = links[0].field("object").map_or("", |it| it.text(self.source));
        let mut imports = self.context.hierarchy.file(self.class.file).imports.iter();
        library::chains::unfinished_in(class, &names)
            .is_some_and(|package| imports.any(|it| it.path.starts_with(package)))
    }

    fn is_chained_check(&self, call: Node) -> bool {
        let imports = self.context.hierarchy.file(self.class.file).imports.iter();
        library::chains::may_know(call.name(self.source)) && {
            let names: Vec<_> = chain(call).iter().map(|link| link.name(self.source)).collect();
            library::chains::ends_in_a_check(&names, imports.map(|import| import.path.as_str()))
        }
    }

    /// What a `method_reference` refers to.
    pub fn referent(&self, reference: Node) -> Callee {
        match reference.parts().as_slice() {
            [object, .., name] if name.kind() == "identifier" => {
                self.callee_named(name.text(self.source), Some(*object), None)
            }
            _ => Callee::Other,
        }
    }

    /// The constructors that a `new` may call, if one of them may be a helper.
    pub fn constructors(&self, creation: Node, class: &str) -> Option<Vec<FunctionId>> {
        let hierarchy = self.context.hierarchy;
        self.context.possible_helpers.get(class)?;
        let Type::Test(id) = self.type_of(creation)? else { return None };
        let mut declared = hierarchy.methods(id, CONSTRUCTOR);
        declared.retain(|(owner, _)| *owner == id);
        Some(targets::functions(hierarchy, &self.applicable(declared, Some(creation)), None))
    }

    /// The declared type of an expression, or the class that it names.
    pub fn type_of(&self, node: Node) -> Option<Type> {
        let (node, hierarchy) = (node.bare(), self.context.hierarchy);
        let here = |name: &str| hierarchy.resolve(self.class, name, node.start_byte() as u32);
        let of_field =
            |(class, field): (ClassId, &Field)| hierarchy.resolve(class, &field.type_name, 0);
        match node.kind() {
            "this" => Some(Type::Test(self.class)),
            "identifier" | "type_identifier" => {
                let name = node.text(self.source);
                if let Some(local) = self.local(name) {
                    return (!local.type_name.is_empty()).then(|| here(&local.type_name));
                }
                let class = || name.starts_with(char::is_uppercase).then(|| here(name));
                // AssertJ has `and.then(...)` for files in which `then` is Mockito's.
                let bdd = || (name == "and").then(|| Type::Foreign(self.imported(name).foreign));
                self.field(name).map(of_field).or_else(class).or_else(bdd)
            }
            "field_access" => {
                let (object, name) =
                    (node.field("object")?, node.field("field")?.text(self.source));
                let owner = self.type_of(object);
                if let Some(Type::Test(class)) = owner
                    && let Some(field) = hierarchy.field(class, name)
                {
                    return Some(of_field(field));
                }
                if name == "this" {
                    return owner;
                }
                let is_class =
                    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
                is_class.then(|| here(&type_name(node, self.source)))
            }
            "scoped_type_identifier" | "generic_type" => Some(here(&type_name(node, self.source))),
            "object_creation_expression" | "cast_expression" => {
                Some(here(&type_name(node.field("type")?, self.source)))
            }
            "method_invocation" => self.returned_type(node),
            _ => None,
        }
    }

    fn returned_type(&self, call: Node) -> Option<Type> {
        let (name, hierarchy) = (call.name(self.source), self.context.hierarchy);
        let owners = self.owners(name, call.field("object"))?;
        let methods = owners.own.iter().flat_map(|class| hierarchy.methods(*class, name)).collect();
        match self.applicable(methods, Some(call)).as_slice() {
            [] => library::returned_class(name).map(|class| Type::Foreign(vec![class.to_owned()])),
            [(class, method), rest @ ..]
                if rest.iter().all(|(_, it)| it.returns == method.returns) =>
            {
                // A type variable stands for a class that only the compiler knows.
                method
                    .returns
                    .contains(char::is_lowercase)
                    .then(|| hierarchy.resolve(*class, &method.returns, 0))
            }
            _ => None,
        }
    }

    fn callee_named(&self, name: &str, object: Option<Node>, call: Option<Node>) -> Callee {
        let Context { hierarchy, possible_helpers, configured } = self.context;
        let may_be_configured = configured.iter().any(|it| library::configured_method(it) == name);
        let may_be_helper = possible_helpers.contains(name);
        if !may_be_helper && !may_be_configured && !library::may_know(name) {
            return Callee::Other;
        }
        let owners = self.owners(name, object);
        let is_unknown = owners.is_none();
        let Owners { own, foreign, is_exact } = owners.unwrap_or_default();
        if may_be_configured {
            let lineage = own.iter().flat_map(|class| hierarchy.lineage(*class));
            let classes: Vec<_> = lineage
                .filter_map(|it| hierarchy.qualified_name(it))
                .chain(foreign.clone())
                .collect();
            if configured.iter().any(|entry| library::is_configured(entry, name, &classes)) {
                let known = Known { library: Library::Other, meaning: Meaning::Checks };
                return Callee::Library { known, certain: true };
            }
        }
        let declared = own.iter().flat_map(|class| hierarchy.methods(*class, name)).collect();
        let methods = self.applicable(declared, call);
        if let Some(known) = known_in(&foreign, name, call) {
            return Callee::Library { known, certain: methods.is_empty() };
        }
        if methods.is_empty() && object.is_none() && self.may_inherit_junit(name) {
            let known = Known { library: Library::JUnit3, meaning: Meaning::Checks };
            return Callee::Library { known, certain: false };
        }
        if !may_be_helper || (own.is_empty() && !is_unknown) {
            return Callee::Other;
        }
        let receiver = own.first().copied().filter(|_| !is_exact);
        Callee::TestCode(targets::functions(hierarchy, &methods, receiver))
    }

    /// `None` where the receiver's type is unknown.
    fn owners(&self, name: &str, object: Option<Node>) -> Option<Owners> {
        let hierarchy = self.context.hierarchy;
        let of_class = |class: ClassId| Owners {
            own: vec![class],
            foreign: hierarchy.foreign_ancestors(class).concat(),
            is_exact: false,
        };
        let Some(object) = object else {
            // A method of an enclosing class hides all imports of its name.
            let mut enclosing = hierarchy.enclosing(self.class).map(of_class);
            let has_it = |owners: &Owners| {
                !hierarchy.methods(owners.own[0], name).is_empty()
                    || known_in(&owners.foreign, name, None).is_some()
            };
            return Some(enclosing.find(has_it).unwrap_or_else(|| self.imported(name)));
        };
        if object.kind() == "super" {
            let own = hierarchy.lineage(self.class).into_iter().skip(1).take(1).collect();
            return Some(Owners { own, is_exact: true, ..of_class(self.class) });
        }
        match self.type_of(object)? {
            Type::Test(class) => Some(of_class(class)),
            Type::Foreign(names)
                if names.iter().any(|it| !simple_name(it).contains(char::is_lowercase)) =>
            {
                None
            }
            Type::Foreign(foreign) => Some(Owners { foreign, ..Owners::default() }),
        }
    }

    fn imported(&self, name: &str) -> Owners {
        let hierarchy = self.context.hierarchy;
        let imports = || hierarchy.file(self.class.file).imports.iter().filter(|it| it.is_static);
        let singles =
            imports().filter(|it| !it.is_wildcard).filter_map(|it| it.path.rsplit_once('.'));
        let mut classes: Vec<&str> = singles.filter(|it| it.1 == name).map(|it| it.0).collect();
        let is_named = !classes.is_empty();
        let wildcards = imports().filter(|it| it.is_wildcard).map(|it| it.path.as_str());
        // A single-name import hides only the overloads that it declares itself.
        classes.extend(
            wildcards.filter(|it| !is_named || hierarchy.named(it, self.class.file).is_some()),
        );
        let mut owners = Owners { is_exact: true, ..Owners::default() };
        for class in classes {
            match hierarchy.named(class, self.class.file) {
                Some(id) => {
                    owners.own.push(id);
                    owners.foreign.extend(hierarchy.foreign_ancestors(id).concat());
                }
                None => owners.foreign.push(class.to_owned()),
            }
        }
        owners
    }

    /// Whether a class around the call has a base class from a jar, which may extend JUnit's.
    fn may_inherit_junit(&self, name: &str) -> bool {
        let hierarchy = self.context.hierarchy;
        let imports = &hierarchy.file(self.class.file).imports;
        library::is_classic_assertion(name)
            && !imports.iter().any(|import| simple_name(&import.path) == name)
            && hierarchy
                .enclosing(self.class)
                .any(|class| hierarchy.inherits(class, |it| it.contains("Test")))
    }

    fn applicable(
        &self,
        methods: Vec<(ClassId, &'a Method)>,
        call: Option<Node>,
    ) -> Vec<(ClassId, &'a Method)> {
        let Some(call) = call.filter(|_| !methods.is_empty()) else { return methods };
        let arguments: Vec<_> =
            call.arguments().into_iter().map(|it| self.written_type(it)).collect();
        targets::applicable(methods, &arguments)
    }

    /// The type of an argument, if a literal, a declaration, a `new` or a cast shows it.
    pub fn written_type(&self, node: Node) -> Option<String> {
        let node = node.bare();
        let text = node.text(self.source);
        let name = match node.kind() {
            "string_literal" => "String",
            "character_literal" => "char",
            "true" | "false" => "boolean",
            "null_literal" => "null",
            "lambda_expression" | "method_reference" => "Function",
            kind if kind.ends_with("integer_literal") => {
                if text.ends_with(['l', 'L']) {
                    "long"
                } else {
                    "int"
                }
            }
            kind if kind.ends_with("point_literal") => {
                if text.ends_with(['f', 'F']) {
                    "float"
                } else {
                    "double"
                }
            }
            "identifier" => match self.local(text) {
                Some(local) => &local.type_name,
                None => &self.field(text)?.1.type_name,
            },
            "object_creation_expression" | "cast_expression" => {
                return Some(type_name(node.field("type")?, self.source));
            }
            _ => "",
        };
        (!name.is_empty()).then(|| name.to_owned())
    }
}

/// Looks a method up in these libraries' classes. An `assertThat` is told apart by its arity.
fn known_in(classes: &[String], name: &str, call: Option<Node>) -> Option<Known> {
    let found: Vec<Known> =
        classes.iter().filter_map(|class| library::look_up(class, name)).collect();
    let Some(call) = call.filter(|_| name == "assertThat") else { return found.first().copied() };
    let starts = call.arguments().len() == 1;
    found.into_iter().find(|known| {
        (known.meaning == Meaning::Starts) == starts && known.library != Library::JUnit3
    })
}
