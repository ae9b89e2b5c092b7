//! A worker's description of the class under test, and of everything that its tests may use.

use serde::Deserialize;

use crate::class_names::simple_name;
use crate::settings::Criterion;
use crate::types::{CONTAINERS, ClassId, FIRST_WRAPPER, OBJECT, Primitive, Type};

pub type MemberId = usize;

#[derive(Deserialize)]
pub struct Api {
    pub target: ClassId,
    /// Whether the class is internal, which means that the library's users should not call it.
    pub is_internal: bool,
    pub classes: Vec<Class>,
    pub members: Vec<Member>,
    /// The classes that the target names in casts, `instanceof` and class literals.
    pub seeded_types: Vec<ClassId>,
    /// Interesting types from the JDK, the project and its tests, for `Class` or `Object` inputs.
    pub specific_types: Vec<ClassId>,
    /// The fixture classes that serve as inputs to code that uses reflection.
    pub fixture_types: Vec<ClassId>,
    pub own_constants: Constants,
    pub other_constants: Constants,
    pub probes: Vec<Probe>,
    /// The methods under test, private ones too.
    pub routines: Vec<Routine>,
    /// The full name of the test class.
    #[serde(skip)]
    pub suite: String,
    #[serde(skip)]
    pub fixtures: Vec<Fixture>,
    /// The snippets that return an array.
    #[serde(skip)]
    pub array_makers: Vec<MemberId>,
}

#[derive(Deserialize)]
pub struct Class {
    /// The binary name, as `Class.forName` takes it.
    pub name: String,
    /// The name in Java source, or `None` if a test cannot name the class.
    pub source_name: Option<String>,
    /// Whether the class is on the user's classpath, rather than in the JDK.
    pub is_users: bool,
    /// Whether the class is in the same folder or jar as the class under test.
    pub is_own: bool,
    pub variables: Vec<TypeVariable>,
    pub parents: Vec<Type>,
    /// The class and all its supertypes, with type arguments in terms of its own variables.
    #[serde(skip)]
    pub ancestors: Vec<(ClassId, Vec<Type>)>,
    /// The members that return an instance of this class or of a subtype.
    #[serde(skip)]
    pub makers: Vec<MemberId>,
    /// The methods worth calling on an instance of this class.
    #[serde(skip)]
    pub methods: Vec<MemberId>,
    /// The snippets that take an instance first: they inject a collaborator, or stub a mock.
    #[serde(skip)]
    pub wirings: Vec<MemberId>,
}

impl Class {
    pub fn is_builder(&self) -> bool {
        self.is_users && self.name.ends_with("Builder")
    }
}

#[derive(Deserialize)]
pub struct TypeVariable {
    pub name: String,
    pub bounds: Vec<Type>,
}

#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Constructor,
    /// The constructor of an inner class, whose first parameter is the enclosing instance.
    InnerConstructor,
    Static,
    Instance,
    Constant,
}

/// Why tests may use a member; see `Catalogue.java`.
#[derive(Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Target,
    Overridden,
    Entry,
    Helper,
    Maker,
}

#[derive(Deserialize)]
pub struct Member {
    /// The class that the member is accessed through, which may have inherited it.
    pub owner: ClassId,
    pub declarer: ClassId,
    pub kind: Kind,
    pub role: Role,
    pub name: String,
    pub descriptor: String,
    pub variables: Vec<TypeVariable>,
    pub parameters: Vec<Type>,
    /// Empty unless the class is the project's own, and has debug information.
    pub parameter_names: Vec<String>,
    pub erased_parameters: Vec<Type>,
    pub result: Option<Type>,
    pub erased_result: Option<Type>,
    pub is_public: bool,
    pub is_deprecated: bool,
    pub is_overloaded: bool,
    /// Whether the last parameter is variadic, and no overload could take its elements.
    pub takes_any_number: bool,
    pub throws: bool,
    /// For a snippet, what a test writes in place of the call.
    #[serde(skip)]
    pub template: Option<String>,
    #[serde(skip)]
    pub purpose: Option<Purpose>,
    /// Whether the member belongs to a supertype of the class under test, which overrides it.
    #[serde(skip)]
    is_overridden: bool,
}

/// What a snippet does for a collaborator; see `Wiring.java`.
#[derive(Deserialize, Clone, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Mock,
    Answer(Answer),
    /// Fills the property of this name.
    Injection(String),
}

/// Tells a mock what one of its methods returns or throws.
#[derive(Deserialize, Clone, PartialEq)]
pub struct Answer {
    pub method: String,
    /// The method's name and descriptor.
    pub key: String,
    /// For each parameter, the source of a matcher that accepts any argument.
    pub matchers: Vec<String>,
    /// Whether the method declares an exception.
    pub throws: bool,
    /// Whether the mock is to throw.
    pub fails: bool,
}

impl Member {
    pub fn is_mock(&self) -> bool {
        self.purpose == Some(Purpose::Mock)
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Some(Purpose::Answer(answer)) = &self.purpose { Some(answer) } else { None }
    }

    pub fn is_injection(&self) -> bool {
        matches!(self.purpose, Some(Purpose::Injection(_)))
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.kind, Kind::Constructor | Kind::InnerConstructor)
    }

    /// Whether calling the member may run the code under test.
    pub fn leads_in(&self) -> bool {
        matches!(self.role, Role::Target | Role::Overridden | Role::Entry) || self.is_overridden
    }

    pub fn is_lambda(&self) -> bool {
        self.template.as_ref().is_some_and(|template| template.contains(" -> "))
    }

    /// Whether the member's first input is the object that it is called on.
    pub fn has_receiver(&self) -> bool {
        matches!(self.kind, Kind::Instance | Kind::InnerConstructor)
    }
}

#[derive(Deserialize)]
pub struct Constants {
    pub numbers: Vec<i64>,
    pub real_bits: Vec<i64>,
    pub texts: Vec<String>,
    /// The characters and short strings that the code compares against.
    pub tokens: Vec<String>,
    /// The strings that may be regular expressions.
    pub patterns: Vec<String>,
}

#[derive(Deserialize)]
pub struct Probe {
    pub routine: usize,
    /// `None` if the probe is not a goal, and only guides the search.
    pub criterion: Option<Criterion>,
    /// Whether the probe marks a branch outcome or a method entry.
    pub is_outcome: bool,
    pub parents: Vec<usize>,
}

#[derive(Deserialize, PartialEq, Eq)]
pub struct Routine {
    /// The class under test, or a class inside it.
    pub owner: String,
    pub name: String,
    pub descriptor: String,
    /// A hash of the method's bytecode.
    fingerprint: i32,
}

impl Api {
    /// Computes the fields that the worker does not send, such as `ancestors` and `makers`.
    pub fn indexed(mut self, suite: String, fixtures: Vec<Fixture>) -> Self {
        for (id, member) in self.members.iter_mut().enumerate() {
            if self.classes[member.owner].name == suite {
                let snippet = fixtures.iter().find(|fixture| fixture.name == member.name);
                member.template = snippet.and_then(|it| it.template.clone());
                member.purpose = snippet.and_then(|it| it.purpose.clone());
                member.throws |= member.answer().is_some_and(|it| it.throws);
                if let Some(class) = member.parameters.first().and_then(Type::class)
                    && member.purpose.is_some()
                {
                    self.classes[class].wirings.push(id);
                }
                self.array_makers
                    .extend(matches!(member.result, Some(Type::Array(_))).then_some(id));
            }
        }
        (self.suite, self.fixtures) = (suite, fixtures);
        if self.members.iter().all(|member| member.role != Role::Entry) {
            for probe in &mut self.probes {
                probe.criterion.take_if(|it| *it == Criterion::EntryPoint);
            }
        }
        debug_assert_eq!(self.classes[CONTAINERS.start].name, "java.util.ArrayList");
        for id in 0..self.classes.len() {
            let variables = self.classes[id].variables.iter();
            let own = variables.map(|variable| Type::Variable(variable.name.clone())).collect();
            let mut ancestors = Vec::new();
            self.climb(id, own, &mut ancestors);
            self.classes[id].ancestors = ancestors;
        }
        for (id, member) in self.members.iter().enumerate() {
            // Skip members that return a type variable, which could stand for anything.
            if let Some(Type::Class(made, _)) = member.result {
                for ancestor in self.ancestor_ids(made) {
                    self.classes[ancestor].makers.push(id);
                }
            }
        }
        let supertypes = self.ancestor_ids(self.target);
        for member in self.members.iter_mut().filter(|it| supertypes.contains(&it.owner)) {
            let is_it = |it: &Routine| it.name == member.name && it.descriptor == member.descriptor;
            member.is_overridden = member.kind == Kind::Instance && self.routines.iter().any(is_it);
        }
        for id in 0..self.classes.len() {
            self.classes[id].methods = self.methods_on(id);
        }
        self
    }

    fn ancestor_ids(&self, class: ClassId) -> Vec<ClassId> {
        self.classes[class].ancestors.iter().map(|(id, _)| *id).collect()
    }

    fn methods_on(&self, class: ClassId) -> Vec<MemberId> {
        let mut methods: Vec<MemberId> = Vec::new();
        for ancestor in self.ancestor_ids(class) {
            for (id, member) in self.members.iter().enumerate() {
                let same = |other: &MemberId| {
                    let other = &self.members[*other];
                    other.name == member.name
                        && other.parameters.len() == member.parameters.len()
                        && other.owner != member.owner
                };
                if member.owner == ancestor
                    && member.kind == Kind::Instance
                    && member.role != Role::Maker
                    && !methods.iter().any(same)
                {
                    methods.push(id);
                }
            }
        }
        methods
    }

    fn climb(&self, class: ClassId, arguments: Vec<Type>, found: &mut Vec<(ClassId, Vec<Type>)>) {
        if found.iter().any(|(id, _)| *id == class) {
            return;
        }
        let bindings = self.bindings(class, &arguments);
        let is_raw = arguments.len() < self.classes[class].variables.len();
        found.push((class, arguments));
        for parent in &self.classes[class].parents {
            if let Type::Class(id, arguments) = parent.substitute(&bindings) {
                self.climb(id, if is_raw { Vec::new() } else { arguments }, found);
            }
        }
        self.climb(OBJECT, Vec::new(), found);
    }

    /// Whether the class is the test class, or one of the fixtures inside it.
    pub fn is_fixture(&self, class: ClassId) -> bool {
        self.classes[class].name.starts_with(&self.suite)
    }

    pub fn target_name(&self) -> &str {
        &self.classes[self.target].name
    }

    /// A call's name for messages, such as `Cart.add()` or `new Cart()`.
    pub fn call_name(&self, member: MemberId) -> String {
        let member = &self.members[member];
        let class = simple_name(&self.classes[member.owner].name);
        match member.is_constructor() {
            true => format!("new {class}()"),
            false if member.kind == Kind::Constant => format!("{class}.{}", member.name),
            false => format!("{class}.{}()", member.name),
        }
    }

    /// The primitive that this class wraps.
    pub fn wrapped(class: ClassId) -> Option<Primitive> {
        Primitive::ALL.get(class.checked_sub(FIRST_WRAPPER)?).copied()
    }
}

#[derive(Deserialize)]
pub struct Fixture {
    /// The name of a class nested in the test class, or of the static method that wraps a snippet.
    pub name: String,
    pub lines: Vec<String>,
    /// A snippet as a test writes it, with `#0` and `#1` for its inputs and `#*` for matchers.
    pub template: Option<String>,
    pub purpose: Option<Purpose>,
}
