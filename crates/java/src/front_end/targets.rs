//! Which functions of the test code a call may reach.

use greenrot_core::model::FunctionId;
use greenrot_jvm::parser::simple_name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::{CONSTRUCTOR, Method};
use super::hierarchy::{ClassId, Hierarchy};
use crate::library;

const NUMBERS: [(&str, &str); 7] = [
    ("byte", "Byte"),
    ("short", "Short"),
    ("char", "Character"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];

/// The names of all methods that may be helpers, and of classes whose constructors may be. Matching
/// by name alone finds too many, but each false match costs only one probe.
pub fn possible_helpers(hierarchy: &Hierarchy, configured: &[String]) -> FxHashSet<String> {
    let mut callers: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for class in hierarchy.classes().map(|id| hierarchy.class(id)) {
        for method in &class.methods {
            let name = if method.name == CONSTRUCTOR { &class.name } else { &method.name };
            for mention in &method.mentions {
                callers.entry(mention).or_default().push(name);
            }
        }
    }
    let checks = |name: &&str| {
        library::may_know(name)
            || library::chains::may_know(name)
            || library::is_failure_type(name)
            || configured.iter().any(|it| library::configured_method(it) == *name)
    };
    let mut pending: Vec<&str> = callers.keys().copied().filter(checks).collect();
    let mut found = FxHashSet::default();
    while let Some(name) = pending.pop() {
        let callers = callers.get(name).into_iter().flatten();
        pending.extend(callers.filter(|caller| found.insert((**caller).to_owned())));
    }
    found
}

/// Keeps the methods that could take arguments of these types. `None` is an unknown type.
pub fn applicable<'a>(
    mut methods: Vec<(ClassId, &'a Method)>,
    arguments: &[Option<String>],
) -> Vec<(ClassId, &'a Method)> {
    methods.retain(|(_, method)| {
        let fixed = method.parameters.len() - usize::from(method.is_variadic);
        let mut pairs = method.parameters[..fixed].iter().zip(arguments);
        (arguments.len() == fixed || (method.is_variadic && arguments.len() > fixed))
            && pairs
                .all(|(wanted, given)| given.as_ref().is_none_or(|given| may_pass(given, wanted)))
    });
    let mut nearest: Vec<(ClassId, &Method)> = Vec::new();
    for (class, method) in methods {
        if !nearest.iter().any(|(other, it)| *other != class && same_parameters(it, method)) {
            nearest.push((class, method));
        }
    }
    nearest
}

/// The function of each method and, for a call on `receiver`, of each override. Empty if the call
/// may also reach a lambda.
pub fn functions(
    hierarchy: &Hierarchy,
    methods: &[(ClassId, &Method)],
    receiver: Option<ClassId>,
) -> Vec<FunctionId> {
    let mut found = Vec::new();
    for &(class, method) in methods {
        if method.function.is_none() && takes_lambdas(hierarchy, class) {
            return Vec::new();
        }
        found.extend(method.function.map(|index| FunctionId { file: class.file, index }));
        let is_virtual = !method.is_static && !method.is_private && method.name != CONSTRUCTOR;
        for subclass in
            receiver.filter(|_| is_virtual).iter().flat_map(|it| hierarchy.descendants(*it))
        {
            let mut own = hierarchy.methods(subclass, &method.name).into_iter();
            let overriding = own.find(|(_, it)| same_parameters(it, method));
            found.extend(overriding.and_then(|(class, it)| {
                Some(FunctionId { file: class.file, index: it.function? })
            }));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Picks the overloads that match an instruction's descriptor.
pub fn with_descriptor<'a>(
    mut methods: Vec<(ClassId, &'a Method)>,
    descriptor: &str,
) -> Vec<(ClassId, &'a Method)> {
    let erased = erased_parameters(descriptor);
    let fits = |method: &Method, same: fn(&str, &str) -> bool| {
        // A constructor takes its outer instance, or its enum constant's name, first.
        let hidden = erased.len().saturating_sub(method.parameters.len());
        (method.name == CONSTRUCTOR || hidden == 0)
            && method.parameters.len() <= erased.len()
            && method.parameters.iter().zip(&erased[hidden..]).all(|(one, other)| same(one, other))
    };
    let exact = methods.iter().position(|(_, it)| fits(it, |a, b| simple_name(a) == b));
    if let Some(at) = exact {
        return vec![methods[at]];
    }
    methods.retain(|(_, it)| fits(it, same_after_erasure));
    methods
}

/// The simple name of each parameter's type in `(I[Ljava/lang/String;)V`.
fn erased_parameters(descriptor: &str) -> Vec<String> {
    let mut rest = descriptor.trim_start_matches('(').split(')').next().unwrap_or_default();
    let mut names = Vec::new();
    while !rest.is_empty() {
        let element = rest.trim_start_matches('[');
        let brackets = "[]".repeat(rest.len() - element.len());
        let (name, after) = match element.strip_prefix('L') {
            Some(class) => class.split_once(';').unwrap_or((class, "")),
            None => element.split_at_checked(1).unwrap_or_default(),
        };
        let primitives = ["boolean", "byte", "char", "double", "float", "int", "long", "short"];
        let primitive = "ZBCDFIJS".find(name).filter(|_| !element.starts_with('L'));
        names.push(primitive.map_or(simple_name(name), |at| primitives[at]).to_owned() + &brackets);
        rest = after;
    }
    names
}

fn takes_lambdas(hierarchy: &Hierarchy, id: ClassId) -> bool {
    let class = hierarchy.class(id);
    class.is_interface && class.methods.iter().filter(|it| it.function.is_none()).count() == 1
}

fn same_parameters(one: &Method, other: &Method) -> bool {
    let mut pairs = one.parameters.iter().zip(&other.parameters);
    one.parameters.len() == other.parameters.len() && pairs.all(|(a, b)| same_after_erasure(a, b))
}

fn same_after_erasure(one: &str, other: &str) -> bool {
    let stands_for = |variable: &str, name: &str| is_type_variable(variable) && !is_primitive(name);
    simple_name(one) == simple_name(other) || stands_for(one, other) || stands_for(other, one)
}

/// Relies on the convention that type variables are written in capitals.
fn is_type_variable(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

fn is_primitive(name: &str) -> bool {
    name == "boolean" || NUMBERS.iter().any(|(primitive, _)| *primitive == name)
}

/// Whether a `given` type may be passed as `wanted`. True unless primitives or strings rule it out.
fn may_pass(given: &str, wanted: &str) -> bool {
    let (given, wanted) = (simple_name(given), simple_name(wanted));
    let rank =
        |name: &str| NUMBERS.iter().position(|(plain, boxed)| [*plain, *boxed].contains(&name));
    let is_boolean = |name: &str| name.eq_ignore_ascii_case("boolean");
    let is_value = |name: &str| name == "String" || is_boolean(name) || rank(name).is_some();
    if given == wanted || is_type_variable(given) || is_type_variable(wanted) {
        return true;
    }
    if given == "null" {
        return !is_primitive(wanted);
    }
    if !is_value(given) {
        return !is_value(wanted);
    }
    match (rank(given), rank(wanted)) {
        (Some(given), Some(to)) => given == to || (given < to && is_primitive(wanted)),
        _ if is_value(wanted) => is_boolean(given) && is_boolean(wanted),
        _ => ["Object", "Number", "CharSequence", "Comparable", "Serializable"].contains(&wanted),
    }
}

#[cfg(test)]
mod tests {
    use super::{erased_parameters, may_pass};

    #[test]
    fn a_descriptor_gives_simple_names() {
        let names = erased_parameters("(IJ[[Ljava/util/Map$Entry;LI;Z)Ljava/lang/String;");
        assert_eq!(names, ["int", "long", "Entry[][]", "I", "boolean"]);
    }

    #[test]
    fn values_pass_only_where_java_lets_them() {
        let passing = [("int", "long"), ("int", "Integer"), ("String", "Object"), ("Cart", "Shop")];
        let refused = [("int", "String"), ("long", "int"), ("int", "Long"), ("null", "int")];
        assert!(passing.iter().all(|(given, wanted)| may_pass(given, wanted)));
        assert!(!refused.iter().any(|(given, wanted)| may_pass(given, wanted)));
    }
}
