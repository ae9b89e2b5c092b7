//! Methods and classes that are written as tests, and that no runner can see.

use greenrot_core::model::names::{is_misspelt_test, is_set_aside};
use greenrot_core::model::{Loss, LostTest, Obstacle};
use greenrot_jvm::parser::simple_name;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::collection::has_annotation;
use super::declarations::{CONSTRUCTOR, Class, Method};
use super::hierarchy::{ClassId, Hierarchy};

/// Annotations that say nothing of how a method is run.
const INERT: [&str; 5] = ["SuppressWarnings", "DisplayName", "Order", "Tag", "Timeout"];

/// What keeps a runner from collecting a test, and an explanation for the user.
type Why = (Obstacle, &'static str);

const NOT_ANNOTATED: Why = (Obstacle::Annotation, "it has no @Test annotation");
const NOT_NESTED: Why = (Obstacle::Annotation, "it is an inner class with no @Nested annotation");
const PRIVATE_CLASS: Why = (Obstacle::Modifier, "it is private, and JUnit runs no private class");
const STATIC_CLASS: Why =
    (Obstacle::Modifier, "it is static, and JUnit runs no static class as @Nested");
const PRIVATE_METHOD: Why = (Obstacle::Modifier, "it is private, and JUnit runs no private method");
const STATIC_METHOD: Why = (Obstacle::Modifier, "it is static, and JUnit runs no static method");
const TESTNG_VALUE: Why =
    (Obstacle::Other, "it returns a value, and TestNG leaves out such a method");
const RETURNS_A_VALUE: Why =
    (Obstacle::Other, "it returns a value, and JUnit runs only void @Test methods");
const NOT_NAMED_TEST: Why = (
    Obstacle::Name,
    "its class extends TestCase, so JUnit goes by its name, which does not start with `test`",
);

fn not_collected((obstacle, why): Why) -> Loss {
    Loss::NotCollected { why: why.to_owned(), obstacle }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    JUnit4,
    Jupiter,
    TestNg,
}

pub struct LostTests<'a> {
    hierarchy: &'a Hierarchy,
    /// Every method name that the test code calls or refers to.
    mentioned: FxHashSet<&'a str>,
}

impl<'a> LostTests<'a> {
    pub fn new(hierarchy: &'a Hierarchy) -> Self {
        let methods = hierarchy.classes().flat_map(|id| &hierarchy.class(id).methods);
        Self {
            hierarchy,
            mentioned: methods.flat_map(|it| &it.mentions).map(String::as_str).collect(),
        }
    }

    /// The file's lost tests. A test that is only suspected comes with the framework that it needs.
    pub fn lost_tests(&self, file: u32) -> Vec<(LostTest, Option<Framework>)> {
        let mut found = Vec::new();
        for id in self.hierarchy.classes_of(file) {
            let class = self.hierarchy.class(id);
            if class.binary_name.is_none() || class.annotations.iter().any(|it| switches_off(it)) {
                continue;
            }
            if let Some(why) = self.why_class_is_lost(id) {
                found.push((self.class_of_tests(id, Framework::Jupiter, not_collected(why)), None));
                continue;
            }
            for method in &class.methods {
                if let Some((function, why)) =
                    method.function.zip(self.why_method_is_lost(id, method))
                {
                    let (name, name_span) =
                        (format!("{}.{}", class.name, method.name), method.name_span);
                    let (functions, loss) = (vec![function], not_collected(why));
                    let doubtful = why == NOT_ANNOTATED
                        && !is_named_like_a_test(method)
                        && !self.overrides_a_test(id, method);
                    found.push((LostTest { name, name_span, functions, loss, doubtful }, None));
                }
            }
            for framework in [Framework::JUnit4, Framework::Jupiter, Framework::TestNg] {
                let suspect = self.class_of_tests(id, framework, Loss::Suspected);
                if !suspect.functions.is_empty()
                    && class.outer.is_none()
                    && !class.is_abstract
                    && !class.is_interface
                {
                    found.push((suspect, Some(framework)));
                }
            }
        }
        found
    }

    /// The tests of one framework in a class, as one loss.
    fn class_of_tests(&self, id: ClassId, framework: Framework, loss: Loss) -> LostTest {
        let class = self.hierarchy.class(id);
        let is_its = |it: &&Method| self.framework_of(id, &it.annotations) == Some(framework);
        let tests: Vec<&Method> = class
            .methods
            .iter()
            .filter(is_its)
            .filter(|it| !it.annotations.iter().any(|it| switches_off(it)))
            .collect();
        // In a class that mixes frameworks only some tests are lost, so name the first of those.
        let first =
            tests.first().filter(|_| self.frameworks(id).iter().any(|other| *other != framework));
        let (name, name_span) = match first {
            Some(method) => (format!("{}.{}", class.name, method.name), method.name_span),
            None => (class.name.clone(), class.name_span),
        };
        LostTest {
            name,
            name_span,
            functions: tests.iter().filter_map(|it| it.function).collect(),
            loss,
            doubtful: false,
        }
    }

    fn why_class_is_lost(&self, id: ClassId) -> Option<Why> {
        let class = self.hierarchy.class(id);
        let is_inner = class.outer.is_some() && !class.is_static && !class.is_abstract;
        let has_tests = class
            .methods
            .iter()
            .any(|it| self.framework_of(id, &it.annotations) == Some(Framework::Jupiter));
        let is_base = !self.hierarchy.descendants(id).is_empty();
        let is_nested = has_annotation(self.hierarchy, id, "Nested");
        if !has_tests || is_base || self.mentioned.contains(class.name.as_str()) {
            return None;
        } else if !is_inner {
            let is_static = class.outer.is_some() && is_nested && !class.is_abstract;
            return is_static.then_some(STATIC_CLASS);
        }
        // Any other annotation may be one that is itself annotated `@Nested`.
        if self
            .hierarchy
            .lineage(id)
            .iter()
            .all(|id| are_inert(&self.hierarchy.class(*id).annotations))
        {
            return Some(NOT_NESTED);
        }
        class.is_private.then_some(PRIVATE_CLASS)
    }

    fn why_method_is_lost(&self, id: ClassId, method: &Method) -> Option<Why> {
        let class = self.hierarchy.class(id);
        if method.is_commented_out || method.annotations.iter().any(|it| switches_off(it)) {
            return None;
        }
        let is_plain_test = method.annotations.iter().any(|it| simple_name(it) == "Test");
        match self.framework_of(id, &method.annotations) {
            Some(Framework::Jupiter) if method.is_private => Some(PRIVATE_METHOD),
            Some(Framework::Jupiter) if method.is_static => Some(STATIC_METHOD),
            Some(Framework::Jupiter) if is_plain_test && method.returns != "void" => {
                Some(RETURNS_A_VALUE)
            }
            Some(Framework::TestNg) if method.returns != "void" && is_only_a_test(method) => {
                Some(TESTNG_VALUE)
            }
            Some(Framework::JUnit4)
                if !method.name.starts_with("test")
                    && self.is_test_case(id)
                    && !self.has_own_runner(id) =>
            {
                Some(NOT_NAMED_TEST)
            }
            Some(_) => None,
            None if self.overrides_a_test(id, method) => Some(NOT_ANNOTATED),
            None if self.is_misspelt(id, method) => Some(NOT_NAMED_TEST),
            None => self.lacks_annotation(id, class, method).then_some(NOT_ANNOTATED),
        }
    }

    /// Jupiter, unlike JUnit 4, does not hand `@Test` down. An empty override switches a test off.
    fn overrides_a_test(&self, id: ClassId, method: &Method) -> bool {
        let is_a_test = |(class, it): &(ClassId, &Method)| {
            *class != id
                && it.parameters == method.parameters
                && self.framework_of(*class, &it.annotations) == Some(Framework::Jupiter)
        };
        method.annotations.iter().all(|it| it == "Override")
            && asserts(method)
            && self.hierarchy.descendants(id).is_empty()
            && self.hierarchy.methods(id, &method.name).iter().any(is_a_test)
    }

    /// JUnit 3 goes by the name alone.
    fn is_misspelt(&self, id: ClassId, method: &Method) -> bool {
        let has_the_shape =
            method.is_public && method.parameters.is_empty() && method.annotations.is_empty();
        has_the_shape
            && !method.name.starts_with("test")
            && is_misspelt_test(&method.name)
            && asserts(method)
            && !self.is_called(id, method)
            && self.is_test_case(id)
    }

    fn lacks_annotation(&self, id: ClassId, class: &Class, method: &Method) -> bool {
        let is_named_so =
            is_named_like_a_test(method) || (asserts(method) && !is_set_aside(&method.name));
        let has_the_shape = method.name != CONSTRUCTOR
            && method.returns == "void"
            && method.parameters.is_empty()
            && !method.is_static
            && !method.is_private;
        if !is_named_so
            || !has_the_shape
            || !are_inert(&method.annotations)
            || self.is_called(id, method)
        {
            return false;
        }
        let hierarchy = self.hierarchy;
        let frameworks = self.frameworks(id);
        let family = || hierarchy.lineage(id).into_iter().chain(hierarchy.descendants(id));
        let declares_it = |other: ClassId| {
            other != id && hierarchy.class(other).methods.iter().any(|it| it.name == method.name)
        };
        !frameworks.is_empty()
            && !class.is_interface
            && (method.is_public || frameworks.contains(&Framework::Jupiter))
            // A base class from a jar, a runner or TestNG's @Test on a class may collect by name.
            && hierarchy.foreign_ancestors(id).is_empty()
            && !family().any(|it| declares_it(it) || self.framework_of(it, &hierarchy.class(it).annotations).is_some())
    }

    /// The frameworks of the tests that the class declares or inherits.
    fn frameworks(&self, id: ClassId) -> Vec<Framework> {
        let of_class = |id: ClassId| {
            let methods = self.hierarchy.class(id).methods.iter();
            methods.filter_map(move |method| self.framework_of(id, &method.annotations))
        };
        let mut found: Vec<Framework> =
            self.hierarchy.lineage(id).into_iter().flat_map(of_class).collect();
        found.dedup();
        found
    }

    fn framework_of(&self, id: ClassId, annotations: &[String]) -> Option<Framework> {
        let of_tests =
            annotations.iter().filter(|it| it.ends_with("Test") || it.ends_with("TestFactory"));
        let mut names = of_tests.flat_map(|name| self.hierarchy.spellings(id.file, name));
        names.find_map(|name| match name.as_str() {
            "org.junit.Test" => Some(Framework::JUnit4),
            "org.testng.annotations.Test" => Some(Framework::TestNg),
            "org.junit.jupiter.api.Test"
            | "org.junit.jupiter.api.RepeatedTest"
            | "org.junit.jupiter.api.TestFactory"
            | "org.junit.jupiter.params.ParameterizedTest" => Some(Framework::Jupiter),
            _ => None,
        })
    }

    /// Only the class's own file and family can call the method, unless other code makes an instance.
    fn is_called(&self, id: ClassId, method: &Method) -> bool {
        let hierarchy = self.hierarchy;
        let mut family = hierarchy.lineage(id).into_iter().chain(hierarchy.descendants(id));
        let calls_it = |class: ClassId| {
            hierarchy.class(class).methods.iter().any(|it| it.mentions.contains(&method.name))
        };
        let may_call = |class: ClassId| {
            self.mentioned.contains(&*hierarchy.class(class).name)
                || hierarchy.classes_of(class.file).any(calls_it)
        };
        self.mentioned.contains(&*method.name) && family.any(may_call)
    }

    fn is_test_case(&self, id: ClassId) -> bool {
        self.hierarchy.inherits(id, |name| name == "junit.framework.TestCase")
    }

    fn has_own_runner(&self, id: ClassId) -> bool {
        let family = self.hierarchy.lineage(id).into_iter().chain(self.hierarchy.descendants(id));
        family.map(|id| self.hierarchy.class(id)).any(|class| {
            class.annotations.iter().any(|it| simple_name(it) == "RunWith")
                || class.methods.iter().any(|it| it.name == "suite")
        })
    }
}

/// A factory or a data provider is meant to return something.
fn is_only_a_test(method: &Method) -> bool {
    !method.annotations.iter().any(|it| ["Factory", "DataProvider"].contains(&simple_name(it)))
}

fn is_named_like_a_test(method: &Method) -> bool {
    method.name.strip_prefix("test").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn asserts(method: &Method) -> bool {
    method.mentions.iter().any(|it| it.starts_with("assert") || it == "verify")
}

fn are_inert(annotations: &[String]) -> bool {
    annotations.iter().all(|name| INERT.contains(&simple_name(name)))
}

fn switches_off(annotation: &str) -> bool {
    ["Disabled", "Ignore"].contains(&simple_name(annotation))
}
