//! Which methods and classes a runner would collect, as far as the source shows.

use greenrot_core::model::Class;
use greenrot_jvm::parser::simple_name;

use super::declarations::{CONSTRUCTOR, Method};
use super::hierarchy::{ClassId, Hierarchy, Type};

/// Whether the method is written as a test, for its own class or for one that inherits it.
pub fn is_test(hierarchy: &Hierarchy, class: ClassId, method: &Method) -> bool {
    let is_marked = |name: &String| {
        ["TestFactory", "TestTemplate", "Theory", "Property", "Example"]
            .contains(&simple_name(name))
    };
    let is_plain = method.is_public
        && !method.is_static
        && method.name != CONSTRUCTOR
        && method.returns == "void"
        && method.annotations.iter().all(|it| it == "Override");
    // TestNG's `@Test` on a class makes a test of each public method.
    let is_by_class = || has_annotation(hierarchy, class, "Test");
    let is_by_name = || {
        method.name.starts_with("test")
            && method.parameters.is_empty()
            && hierarchy.inherits(class, |base| base.ends_with("TestCase"))
    };
    method.is_annotated_test()
        || method.annotations.iter().any(is_marked)
        || (is_plain && (is_by_name() || is_by_class()))
}

/// Whether a runner would run the tests that the class holds or inherits.
pub fn runs_tests(hierarchy: &Hierarchy, id: ClassId) -> bool {
    let class = hierarchy.class(id);
    let has_tests = |id: &ClassId| {
        hierarchy.class(*id).methods.iter().any(|method| is_test(hierarchy, *id, method))
    };
    let is_in_sight = class.outer.is_none_or(|index| {
        let is_enclosed = has_annotation(hierarchy, ClassId { index, ..id }, "RunWith");
        has_annotation(hierarchy, id, "Nested") || (class.is_static && is_enclosed)
    });
    !class.is_abstract
        && !class.is_interface
        && is_in_sight
        && hierarchy.lineage(id).iter().any(has_tests)
}

/// Whether the method may be skipped, may skip its test, or is expected to throw. `code` is all of it.
pub fn may_skip(method: &Method, code: &str) -> bool {
    let skips = |name: &String| name.starts_with("assum") || name == "abort";
    let throws =
        ["SkipException", "AssumptionViolated", "TestAborted", ".expect(", ".expectMessage("];
    let head = code.split_once(&format!("{}(", method.name)).map_or("", |(head, _)| head);
    method.annotations.iter().any(|it| is_a_condition(it))
        || method.mentions.iter().any(skips)
        || ["enabled", "expected"].iter().any(|it| head.contains(it))
        || throws.iter().any(|it| code.contains(it))
}

/// `@Disabled`, `@EnabledOnOs`, `@Ignore` and the like.
fn is_a_condition(annotation: &str) -> bool {
    ["Disabled", "Enabled", "Ignore"].iter().any(|it| simple_name(annotation).starts_with(it))
}

pub fn has_annotation(hierarchy: &Hierarchy, class: ClassId, name: &str) -> bool {
    hierarchy.class(class).annotations.iter().any(|it| simple_name(it) == name)
}

/// The named classes of a file, as the model has them.
pub fn classes(hierarchy: &Hierarchy, file: u32) -> Vec<Class> {
    let base = |supertype: &Type| match supertype {
        Type::Test(id) => hierarchy.unique_name(*id),
        Type::Foreign(names) => names.last().cloned(),
    };
    let describe = |id: ClassId| {
        let bases = hierarchy.direct_supertypes(id).filter_map(base).collect();
        let may_skip = hierarchy.class(id).annotations.iter().any(|it| is_a_condition(it));
        let (name, span) = (hierarchy.unique_name(id)?, hierarchy.class(id).body);
        Some(Class { name, span, bases, runs_tests: runs_tests(hierarchy, id), may_skip })
    };
    hierarchy.classes_of(file).filter_map(describe).collect()
}

/// Whether Surefire's default patterns match a class of this name.
pub fn fits_surefire(class: &str) -> bool {
    class.starts_with("Test") || ["Test", "Tests", "TestCase"].iter().any(|it| class.ends_with(it))
}

pub fn fits_failsafe(class: &str) -> bool {
    class.starts_with("IT") || ["IT", "ITCase"].iter().any(|it| class.ends_with(it))
}
