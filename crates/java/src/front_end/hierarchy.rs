//! The classes of all the test code: what a type's name means, and what inherits from what.

use greenrot_core::graph::reachable;
use greenrot_jvm::parser::simple_name;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::declarations::{Class, Declarations, Field, Method};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ClassId {
    pub file: u32,
    pub index: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Test(ClassId),
    /// A class from elsewhere, by each qualified name that the imports allow.
    Foreign(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Hierarchy {
    paths: Vec<String>,
    files: Vec<Declarations>,
    /// By qualified name, with dots. Several modules may declare the same class.
    by_name: FxHashMap<String, Vec<ClassId>>,
    supertypes: FxHashMap<ClassId, Vec<Type>>,
    subclasses: FxHashMap<ClassId, Vec<ClassId>>,
}

impl Hierarchy {
    pub fn new(paths: Vec<String>, files: Vec<Declarations>) -> Self {
        let (by_name, supertypes, subclasses) = Default::default();
        let mut all = Self { paths, files, by_name, supertypes, subclasses };
        let ids: Vec<ClassId> = all.classes().collect();
        for &id in &ids {
            if let Some(name) = all.qualified_name(id) {
                all.by_name.entry(name).or_default().push(id);
            }
        }
        // A supertype may be a member type that an outer class inherits, so outer classes go first.
        for &id in &ids {
            let class = all.class(id);
            let resolve =
                |name: &String| all.resolve_in(id.file, class.outer, name, class.body.start);
            let mut found: Vec<Type> = class.supertypes.iter().map(resolve).collect();
            found.retain(|supertype| *supertype != Type::Test(id));
            for supertype in &found {
                if let Type::Test(parent) = supertype {
                    all.subclasses.entry(*parent).or_default().push(id);
                }
            }
            all.supertypes.insert(id, found);
        }
        all
    }

    pub fn file(&self, file: u32) -> &Declarations {
        &self.files[file as usize]
    }

    pub fn class(&self, id: ClassId) -> &Class {
        &self.file(id.file).classes[id.index as usize]
    }

    pub fn classes(&self) -> impl Iterator<Item = ClassId> + '_ {
        (0..self.files.len() as u32).flat_map(|file| self.classes_of(file))
    }

    pub fn classes_of(&self, file: u32) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.file(file).classes.len() as u32).map(move |index| ClassId { file, index })
    }

    pub fn qualified_name(&self, id: ClassId) -> Option<String> {
        self.class(id).binary_name.as_ref().map(|name| name.replace(['/', '$'], "."))
    }

    /// A name that no other class of the test code has. A local class has none.
    pub fn unique_name(&self, id: ClassId) -> Option<String> {
        let name = self.qualified_name(id)?;
        let has_twin = self.by_name[&name].len() > 1;
        Some(if has_twin { format!("{}::{name}", self.paths[id.file as usize]) } else { name })
    }

    /// The class, then the ones that it is written in.
    pub fn enclosing(&self, id: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        let outer = |id: &ClassId| Some(ClassId { index: self.class(*id).outer?, ..*id });
        std::iter::successors(Some(id), outer)
    }

    /// The class and its ancestors in test code, superclasses first.
    pub fn lineage(&self, id: ClassId) -> Vec<ClassId> {
        let mut lineage = Vec::from_iter(reachable([id], |id| {
            self.direct_supertypes(id).filter_map(|supertype| match supertype {
                Type::Test(parent) => Some(*parent),
                Type::Foreign(_) => None,
            })
        }));
        lineage[1..].sort_by_key(|id| self.class(*id).is_interface);
        lineage
    }

    /// The classes that inherit from this one, directly or not.
    pub fn descendants(&self, id: ClassId) -> Vec<ClassId> {
        reachable([id], |id| self.subclasses.get(&id).into_iter().flatten().copied())
            .skip(1)
            .collect()
    }

    /// Each name that an ancestor from outside the test code may have.
    pub fn foreign_ancestors(&self, id: ClassId) -> Vec<&[String]> {
        let supertypes = self.lineage(id).into_iter().flat_map(|id| self.direct_supertypes(id));
        let foreign = supertypes.filter_map(|supertype| match supertype {
            Type::Foreign(names) => Some(names.as_slice()),
            Type::Test(_) => None,
        });
        foreign.collect()
    }

    pub fn inherits(&self, id: ClassId, is_it: impl Fn(&str) -> bool) -> bool {
        self.foreign_ancestors(id).into_iter().flatten().any(|name| is_it(name))
    }

    /// The methods of this name that the class declares or inherits, nearest first.
    pub fn methods(&self, id: ClassId, name: &str) -> Vec<(ClassId, &Method)> {
        let declared = |id: ClassId| self.class(id).methods.iter().map(move |method| (id, method));
        self.lineage(id).into_iter().flat_map(declared).filter(|(_, it)| it.name == name).collect()
    }

    pub fn field(&self, id: ClassId, name: &str) -> Option<(ClassId, &Field)> {
        self.lineage(id).into_iter().find_map(|id| Some((id, self.class(id).fields.get(name)?)))
    }

    /// What a type's name means inside a class, at this offset of its file.
    pub fn resolve(&self, from: ClassId, name: &str, offset: u32) -> Type {
        self.resolve_in(from.file, Some(from.index), name, offset)
    }

    /// The class of this qualified name that is nearest to a file.
    pub fn named(&self, name: &str, from: u32) -> Option<ClassId> {
        let here = self.paths[from as usize].split('/');
        let shared = |id: &&ClassId| {
            let there = self.paths[id.file as usize].split('/');
            here.clone().zip(there).take_while(|(one, other)| one == other).count()
        };
        self.by_name.get(name)?.iter().max_by_key(shared).copied()
    }

    /// Each qualified name that a type's name may have, going by a file's imports.
    pub fn spellings(&self, file: u32, name: &str) -> Vec<String> {
        let Declarations { package, imports, .. } = self.file(file);
        let first = name.split('.').next().unwrap_or(name);
        let rest = &name[first.len()..];
        let single = imports.iter().find(|it| !it.is_wildcard && simple_name(&it.path) == first);
        if let Some(import) = single {
            return vec![format!("{}{rest}", import.path)];
        }
        let wildcards = imports.iter().filter(|it| it.is_wildcard).map(|it| &it.path);
        let packages = [package].into_iter().filter(|it| !it.is_empty()).chain(wildcards);
        packages.map(|package| format!("{package}.{name}")).chain([name.to_owned()]).collect()
    }

    fn resolve_in(&self, file: u32, class: Option<u32>, name: &str, offset: u32) -> Type {
        let mut parts = name.split('.');
        let first = parts.next().unwrap_or(name);
        let scopes = class.into_iter().flat_map(|index| self.enclosing(ClassId { file, index }));
        let nested = scopes.into_iter().find_map(|scope| self.member(scope, first, offset));
        let nested = nested.and_then(|id| parts.try_fold(id, |id, part| self.member(id, part, 0)));
        if let Some(id) = nested {
            return Type::Test(id);
        }
        let names = self.spellings(file, name);
        let found = names.iter().find_map(|name| self.named(name, file));
        found.map_or(Type::Foreign(names), Type::Test)
    }

    /// A member class, or the last local one that is declared before the offset.
    fn member(&self, id: ClassId, name: &str, offset: u32) -> Option<ClassId> {
        self.lineage(id).into_iter().find_map(|owner| {
            let is_member = |id: &ClassId| {
                let class = self.class(*id);
                let is_visible = class.binary_name.is_some() || class.name_span.start <= offset;
                class.outer == Some(owner.index) && class.name == name && is_visible
            };
            self.classes_of(owner.file).filter(is_member).last()
        })
    }

    pub fn direct_supertypes(&self, id: ClassId) -> impl Iterator<Item = &Type> {
        self.supertypes.get(&id).into_iter().flatten()
    }
}
