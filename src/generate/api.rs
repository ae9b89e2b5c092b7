//! What a worker says about the class under test, and about all that its tests may use.

use serde::Deserialize;

use super::settings::Criterion;
use super::types::{Primitive, Type};

pub type ClassId = usize;
pub type MemberId = usize;

// `Catalogue.java` always numbers these first.
pub const OBJECT: ClassId = 0;
pub const STRING: ClassId = 1;
pub const CLASS: ClassId = 2;
pub const FILE: ClassId = 3;
/// The wrappers follow in the order of `Primitive`.
pub const FIRST_WRAPPER: ClassId = 4;
/// ArrayList, LinkedHashSet, LinkedList, TreeSet, LinkedHashMap and TreeMap.
pub const CONTAINERS: std::ops::Range<ClassId> = 12..18;

#[derive(Deserialize)]
pub struct Api {
    pub target: ClassId,
    pub classes: Vec<Class>,
    pub members: Vec<Member>,
    /// The classes that the target names in casts, `instanceof` and class literals.
    pub seeded_types: Vec<ClassId>,
    pub own_constants: Constants,
    pub other_constants: Constants,
    pub probes: Vec<Probe>,
    /// The methods under test, private ones too.
    pub routines: Vec<Routine>,
}

#[derive(Deserialize)]
pub struct Class {
    /// As `Class.forName` takes it.
    pub name: String,
    /// None if a test cannot name it.
    pub source_name: Option<String>,
    pub is_users: bool,
    pub variables: Vec<TypeVariable>,
    pub parents: Vec<Type>,
    /// Itself and all above it, with their arguments in terms of its own variables.
    #[serde(skip)]
    pub ancestors: Vec<(ClassId, Vec<Type>)>,
    /// The members that give one of these, or a subtype.
    #[serde(skip)]
    pub makers: Vec<MemberId>,
    /// The methods worth calling on one of these.
    #[serde(skip)]
    pub methods: Vec<MemberId>,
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
    /// Its first parameter is the object around it.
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
    Helper,
    Maker,
}

#[derive(Deserialize)]
pub struct Member {
    /// The class that it is used through, which may have inherited it.
    pub owner: ClassId,
    pub declarer: ClassId,
    pub kind: Kind,
    pub role: Role,
    pub name: String,
    pub descriptor: String,
    pub variables: Vec<TypeVariable>,
    pub parameters: Vec<Type>,
    pub erased_parameters: Vec<Type>,
    pub result: Option<Type>,
    pub erased_result: Option<Type>,
    pub is_overloaded: bool,
    pub throws: bool,
}

impl Member {
    pub fn is_constructor(&self) -> bool {
        matches!(self.kind, Kind::Constructor | Kind::InnerConstructor)
    }

    /// Whether its first input is the object that it is called on.
    pub fn has_receiver(&self) -> bool {
        matches!(self.kind, Kind::Instance | Kind::InnerConstructor)
    }
}

#[derive(Deserialize)]
pub struct Constants {
    pub numbers: Vec<i64>,
    pub real_bits: Vec<i64>,
    pub texts: Vec<String>,
}

#[derive(Deserialize)]
pub struct Probe {
    pub routine: usize,
    /// None where it only guides the search.
    pub criterion: Option<Criterion>,
    /// A branch's outcome, or a method's entry.
    pub is_outcome: bool,
    pub parents: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Routine {
    pub name: String,
    pub descriptor: String,
}

impl Api {
    /// Fills in what follows from the description.
    pub fn indexed(mut self) -> Self {
        debug_assert_eq!(self.classes[CONTAINERS.start].name, "java.util.ArrayList");
        for id in 0..self.classes.len() {
            let variables = self.classes[id].variables.iter();
            let own = variables.map(|variable| Type::Variable(variable.name.clone())).collect();
            let mut ancestors = Vec::new();
            self.climb(id, own, &mut ancestors);
            self.classes[id].ancestors = ancestors;
        }
        for (id, member) in self.members.iter().enumerate() {
            // A type variable could stand for anything, so it is no way to make a given type.
            if let Some(Type::Class(made, _)) = member.result {
                for ancestor in self.ancestor_ids(made) {
                    self.classes[ancestor].makers.push(id);
                }
            }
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

    pub fn target_name(&self) -> &str {
        &self.classes[self.target].name
    }

    /// The primitive that this class wraps.
    pub fn wrapped(class: ClassId) -> Option<Primitive> {
        Primitive::ALL.get(class.checked_sub(FIRST_WRAPPER)?).copied()
    }
}
