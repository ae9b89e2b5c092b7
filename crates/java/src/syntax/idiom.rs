//! How a test fails, skips and asserts, in the framework that its file already uses.

use greenrot_jvm::parser::{NodeExt, annotations, simple_name};
use greenrot_repair::Repair;
use tree_sitter::Node;

use super::tree::Ancestry;
use super::unit::{Unit, string};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    JUnit3,
    JUnit4,
    Jupiter,
    TestNg,
}

/// Each framework's package. Jupiter's comes first, because JUnit 4's is a prefix of it.
const PACKAGES: [(Framework, &str); 4] = [
    (Framework::Jupiter, "org.junit.jupiter."),
    (Framework::TestNg, "org.testng."),
    (Framework::JUnit4, "org.junit."),
    (Framework::JUnit3, "junit.framework."),
];

pub const ASSERTJ: &str = "org.assertj.core.api.Assertions";

/// The classes with `fail` and `assertTrue`, each with whether it takes the message first.
const CLASSIC: [(&str, bool); 6] = [
    ("org.junit.jupiter.api.Assertions", false),
    ("org.junit.Assert", true),
    ("org.testng.Assert", false),
    ("org.testng.AssertJUnit", true),
    ("junit.framework.Assert", true),
    ("junit.framework.TestCase", true),
];

/// Writes code for one place, and collects the imports that the code needs.
pub struct Writer<'a> {
    unit: &'a Unit<'a>,
    pub framework: Framework,
    /// Whether the enclosing class inherits `TestCase`'s assertions, which hide imported ones.
    inherits: bool,
    imports: Vec<String>,
}

impl Framework {
    fn of(path: &str) -> Option<Self> {
        PACKAGES.iter().find(|(_, package)| path.starts_with(package)).map(|(it, _)| *it)
    }

    fn assertions(self) -> &'static str {
        match self {
            Self::Jupiter => CLASSIC[0].0,
            Self::JUnit4 => CLASSIC[1].0,
            Self::TestNg => CLASSIC[2].0,
            Self::JUnit3 => CLASSIC[4].0,
        }
    }
}

impl<'a> Writer<'a> {
    pub fn at(unit: &'a Unit<'a>, node: Node) -> Self {
        let source = unit.source;
        let classes = || node.outwards().filter(|it| it.kind() == "class_declaration");
        let bases = || classes().filter_map(|class| class.field("superclass")?.parts().pop());
        let is_test_case = bases().any(|base| simple_name(base.text(source)) == "TestCase");
        let has_own_runner =
            classes().flat_map(annotations).any(|it| it.name(source).ends_with("RunWith"));
        let of_annotation = |it: Node| {
            let name = Some(it.name(source)).filter(|name| name.ends_with("Test"))?;
            Framework::of(name).or_else(|| {
                unit.origins(name, false).find_map(|owner| Framework::of(&format!("{owner}.")))
            })
        };
        let annotated = node.outwards().flat_map(annotations).find_map(of_annotation);
        let is_plain_test = node
            .functions()
            .last()
            .is_some_and(|it| it.name(source).starts_with("test") && annotations(it).is_empty());
        let has_no_other = || {
            !unit.imports.iter().any(|it| it.name() == "Test" && it.owner() != "junit.framework")
        };
        let imported = || unit.imports.iter().find_map(|it| Framework::of(&it.path));
        let elsewhere = || {
            let mut used = PACKAGES.iter().filter(|(_, it)| unit.overview.some_file_holds(it));
            used.next().map(|(framework, _)| *framework)
        };
        let framework = match annotated {
            Some(Framework::JUnit4) | None if is_test_case && !has_own_runner => Framework::JUnit3,
            Some(framework) => framework,
            None if is_plain_test && bases().next().is_some() && has_no_other() => {
                Framework::JUnit3
            }
            None => imported().or_else(elsewhere).unwrap_or(Framework::JUnit4),
        };
        let inherits = is_test_case || (framework == Framework::JUnit3 && bases().next().is_some());
        Self { unit, framework, inherits, imports: Vec::new() }
    }

    pub fn finish(self, repair: Repair) -> Repair {
        repair.importing(self.imports)
    }

    /// Spells a class by its simple name, importing it, or in full if that name is taken.
    pub fn class(&mut self, path: &str) -> String {
        let (package, name) = path.rsplit_once('.').unwrap_or(("", path));
        let imports = &self.unit.imports;
        if imports.iter().any(|it| it.name() == name && it.path != path) {
            return path.to_owned();
        }
        if !self.unit.origins(name, false).any(|owner| owner == package) {
            self.imports.push(path.to_owned());
        }
        name.to_owned()
    }

    /// Spells a static method in the file's style: statically imported, or qualified by its class.
    pub fn member(&mut self, class: &str, name: &str) -> String {
        let unit = self.unit;
        let is_classic = CLASSIC.iter().any(|(it, _)| *it == class);
        if self.inherits && is_classic && matches!(name, "fail" | "assertTrue" | "assertFalse") {
            return name.to_owned();
        }
        let is_hidden = !unit.arities(name).is_empty();
        if !is_hidden && unit.origins(name, true).any(|owner| owner == class) {
            return name.to_owned();
        }
        let statics = || unit.imports.iter().filter(|it| it.is_static);
        let is_taken = is_hidden || statics().any(|it| it.name() == name);
        let qualifies = |class: &str| unit.imports.iter().any(|it| it.path == class);
        let is_the_habit = (qualifies(class) || qualifies(self.framework.assertions()))
            && !statics().any(|it| it.owner() == class);
        if is_taken || is_the_habit {
            return format!("{}.{name}", self.class(class));
        }
        self.imports.push(format!("static {class}.{name}"));
        name.to_owned()
    }

    /// The class of plain assertions that the file uses, or else that of its framework.
    pub fn assertions(&self) -> &'static str {
        let is_imported = |class: &&str| {
            self.unit
                .imports
                .iter()
                .any(|it| it.path == *class || (it.is_static && it.owner() == *class))
        };
        let own = Some(self.framework.assertions()).filter(|it| is_imported(it) || self.inherits);
        let mut classic = CLASSIC.iter().map(|(class, _)| *class).chain([ASSERTJ]);
        own.or_else(|| classic.find(is_imported)).unwrap_or(self.framework.assertions())
    }

    /// The class whose `fail` the file already imports, or else `self.assertions()`.
    pub fn fail_class(&self) -> &'static str {
        let known = || CLASSIC.iter().map(|(class, _)| *class).chain([ASSERTJ]);
        let imported =
            self.unit.origins("fail", true).find_map(|owner| known().find(|it| *it == owner));
        imported.filter(|_| !self.inherits).unwrap_or_else(|| self.assertions())
    }

    /// A statement that fails with these words.
    pub fn fail(&mut self, words: &str) -> String {
        format!("{}({});", self.member(self.fail_class(), "fail"), string(words))
    }

    /// An assertion, without its semicolon. `message` is code.
    pub fn assert_true(&mut self, condition: &str, message: Option<&str>) -> String {
        self.assert_with("assertTrue", condition, message)
    }

    /// The class from which the file already imports this method, or else `self.assertions()`.
    fn class_with(&self, method: &str) -> &'static str {
        let mut owners = self.unit.origins(method, true);
        let imported = owners.find_map(|owner| CLASSIC.iter().find(|(it, _)| *it == owner));
        imported.filter(|_| !self.inherits).map_or_else(|| self.assertions(), |(class, _)| *class)
    }

    /// A statement that fails with these words unless there are items.
    pub fn check_has_items(&mut self, items: &str, shape: Shape, words: &str) -> String {
        let likes_assertj = self.unit.origins("assertThat", true).any(|owner| owner == ASSERTJ);
        if likes_assertj || self.assertions() == ASSERTJ {
            return format!("{}({items}).isNotEmpty();", self.member(ASSERTJ, "assertThat"));
        }
        let (method, condition) = match shape {
            Shape::Collection => ("assertFalse", format!("{items}.isEmpty()")),
            Shape::Array => ("assertTrue", format!("{items}.length > 0")),
            Shape::Iterable => ("assertTrue", format!("{items}.iterator().hasNext()")),
        };
        self.assert_with(method, &condition, Some(&string(words))) + ";"
    }

    fn assert_with(&mut self, method: &str, condition: &str, message: Option<&str>) -> String {
        let class = self.class_with(method);
        if class == ASSERTJ {
            let description = message.map(|it| format!(".as({it})")).unwrap_or_default();
            return format!(
                "{}({condition}){description}.isTrue()",
                self.member(class, "assertThat")
            );
        }
        let arguments = match message {
            Some(message) if self.inherits || takes_message_first(class) => {
                format!("{message}, {condition}")
            }
            Some(message) => format!("{condition}, {message}"),
            None => condition.to_owned(),
        };
        format!("{}({arguments})", self.member(class, method))
    }

    /// A statement that fails with these words unless the condition holds.
    pub fn check(&mut self, condition: &str, words: &str) -> String {
        self.assert_true(condition, Some(&string(words))) + ";"
    }

    /// The type that a failed assertion throws. In JUnit 3.8 that is not an `AssertionError`.
    pub fn failure_type(&mut self, site: Node) -> String {
        let is_junit_3 = self.framework == Framework::JUnit3 && !self.unit.has("junit-4");
        if is_junit_3 && !matches!(site.kind(), "assert_statement" | "throw_statement") {
            self.class("junit.framework.AssertionFailedError")
        } else {
            "AssertionError".to_owned()
        }
    }

    /// The class that a call's method belongs to, where the imports show it.
    pub fn class_of(&self, call: Node) -> Option<String> {
        let (unit, name) = (self.unit, call.name(self.unit.source));
        match call.field("object").map(|object| unit.code(object)) {
            Some(class) if class.contains('.') => Some(class.to_owned()),
            Some(class) => {
                unit.origins(class, false).next().map(|package| format!("{package}.{class}"))
            }
            None if self.inherits && name != "assertThat" => {
                Some(Framework::JUnit3.assertions().to_owned())
            }
            None => {
                let has_it = |owner: &&str| {
                    is_classic(owner) || (name == "assertThat" && owner.contains("Assert"))
                };
                unit.origins(name, true).find(has_it).map(String::from)
            }
        }
    }

    /// Whether a call of a plain assertion has its message, if any, as its first argument.
    pub fn has_message_first(&self, call: Node) -> bool {
        match self.class_of(call) {
            Some(class) if is_classic(&class) => takes_message_first(&class),
            _ => {
                call.name(self.unit.source) == "assertThat"
                    || matches!(self.framework, Framework::JUnit3 | Framework::JUnit4)
            }
        }
    }
}

impl Unit<'_> {
    /// The packages or classes that may provide a name: its own import's, or else each wildcard's.
    fn origins(&self, name: &str, is_static: bool) -> impl Iterator<Item = &str> {
        let own = self.imports.iter().filter(move |it| it.is_static == is_static);
        let wanted = if own.clone().any(|it| it.name() == name) { name } else { "*" }.to_owned();
        own.filter(move |it| it.name() == wanted).map(|it| it.owner())
    }
}

pub fn is_classic(class: &str) -> bool {
    CLASSIC.iter().any(|(it, _)| *it == class)
}

fn takes_message_first(class: &str) -> bool {
    CLASSIC.contains(&(class, true))
}

/// Code for an expression as a string, wrapped in `String.valueOf` unless it already is one.
pub fn as_text(unit: &Unit, expr: Node) -> String {
    let mut operands = std::iter::successors(Some(expr.bare()), |it| {
        it.field("left").filter(|_| it.field("operator").is_some_and(|it| it.kind() == "+"))
    });
    let is_text = |it: Node| {
        it.kind() == "string_literal"
            || ["toString", "getMessage", "format"].contains(&it.name(unit.source))
    };
    if operands.any(|it| is_text(it) || it.field("right").is_some_and(is_text)) {
        unit.code(expr).to_owned()
    } else {
        format!("String.valueOf({})", unit.code(expr))
    }
}

/// The kind of a container, which decides how to test whether it has items.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Collection,
    Array,
    /// Only its iterator can tell.
    Iterable,
}
