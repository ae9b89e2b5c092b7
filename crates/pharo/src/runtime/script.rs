//! The script that the image runs: the driver, then a plan that tells it what to install.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use greenrot_core::model::FunctionId;

use crate::ast::quoted;
use crate::ast::tonel::{self, Kind, Method};
use crate::front_end::{Classes, Home, Plan, Source, Suite, Treatment};

const BOOTSTRAP: &str = include_str!("../../probe/bootstrap.st");

/// The driver's classes in load order: each comes after the classes that it refers to.
pub const DRIVER: [&str; 5] = [
    include_str!("../../probe/GreenrotTrace.class.st"),
    include_str!("../../probe/GreenrotRecorder.class.st"),
    include_str!("../../probe/GreenrotResult.class.st"),
    include_str!("../../probe/GreenrotRunner.class.st"),
    include_str!("../../probe/GreenrotInstaller.class.st"),
];

pub struct Request<'a> {
    pub trace: &'a str,
    /// The packages to run, as patterns for Pharo's `test` command. An empty list means all.
    pub patterns: &'a [String],
    /// The ids of tests that need not run.
    pub left_out: &'a BTreeSet<String>,
    /// Older versions of each file, by path. The image may still hold their methods.
    pub older: &'a BTreeMap<String, Vec<String>>,
}

pub fn write(sources: &[Source], classes: &Classes, suite: &Suite, request: &Request) -> String {
    let mut script = Script::default();
    script.chunk(BOOTSTRAP);
    DRIVER.iter().for_each(|class| script.define(class));
    let points: u64 = suite.model.files.iter().map(|file| u64::from(file.points)).sum();
    let (trace, patterns) = (quoted(request.trace), strings(request.patterns));
    script.chunk("Smalltalk globals at: #GreenrotPlan put: GreenrotInstaller new");
    script.tell(format!("traceTo: {trace} points: {points} packagePatterns: {patterns}"));
    for (package, classes) in test_classes(sources) {
        let (names, paths) = (strings(classes.keys()), strings(classes.values()));
        script.tell(format!("package: {} classes: {names} paths: {paths}", quoted(package)));
    }
    let mut base = 0;
    for (position, (source, file)) in (0..).zip(sources.iter().zip(&suite.model.files)) {
        let [path, hash, package] = [&source.path, &source.hash, &source.package].map(quoted);
        let outline = match &source.outline {
            Ok(outline) => outline,
            Err(problem) => {
                let problem = quoted(problem);
                script.tell(format!("file: {path} package: {package} problem: {problem}"));
                continue;
            }
        };
        script.tell(format!("file: {path} hash: {hash} base: {base} package: {package}"));
        let older = request.older.get(&source.path).into_iter().flatten();
        let older: Vec<_> = older.map(|text| bodies_in(text)).collect();
        let plans = &suite.plans[position as usize];
        for (index, (method, plan)) in (0..).zip(outline.methods.iter().zip(plans)) {
            let homes = classes.homes(FunctionId { file: position, index });
            let key = (method.class_side, method.selector.clone());
            let older = older.iter().map(|bodies| bodies.get(&key).copied());
            let name = &file.functions[index as usize].name;
            let entry = Entry { index, name, text: &source.text, method, plan, homes, base };
            script.method(&entry, older);
        }
        base += u64::from(file.points);
    }
    script.tell(format!("runWithout: {}", strings(request.left_out)));
    script.0
}

struct Entry<'a> {
    index: u32,
    name: &'a str,
    text: &'a str,
    method: &'a Method,
    plan: &'a Plan,
    homes: &'a [Home<'a>],
    base: u64,
}

/// A script in Smalltalk's chunk format, where a `!` ends an expression.
#[derive(Default)]
struct Script(String);

impl Script {
    fn chunk(&mut self, code: &str) {
        self.0 += &code.replace('!', "!!");
        self.0 += "!\n";
    }

    fn tell(&mut self, message: String) {
        self.chunk(&format!("GreenrotPlan {message}"));
    }

    fn define(&mut self, text: &str) {
        let class = tonel::parse(text).expect("the driver is Tonel");
        let source =
            |it: &Method| format!("{}{}", &text[it.pattern.range()], &text[it.body.range()]);
        self.chunk(&format!(
            "GreenrotDefine value: #{} value: {} value: {} value: {}",
            class.name,
            class.superclass.unwrap_or_default(),
            strings(class.variables.split_whitespace()),
            strings(class.methods.iter().map(source)),
        ));
    }

    /// `older` yields the method's body in each older version of its file, or `None` if absent.
    fn method<'a>(&mut self, entry: &Entry<'a>, older: impl Iterator<Item = Option<&'a str>>) {
        let Entry { index, name, text, method, plan, homes, base } = *entry;
        let points = format!("#({} {})", plan.points.start, plan.points.end);
        let now = match &plan.treatment {
            _ if homes.is_empty() => return,
            Treatment::Compare => "nil".to_owned(),
            Treatment::Instrument(probes) => code(&probes.apply(text, method.body, base)),
            Treatment::Leave(cause) => {
                let (name, cause) = (quoted(name), quoted(cause));
                self.tell(format!("leave: {name} because: {cause}"));
                "nil".to_owned()
            }
        };
        let bodies: BTreeSet<_> = older.chain([Some(&text[method.body.range()])]).collect();
        let was = array(bodies.into_iter().map(|body| body.map_or("nil".to_owned(), code)));
        let homes = array(homes.iter().map(|Home { side: (class, class_side), selector }| {
            let pattern = code(&pattern(text, method, selector));
            format!("({} {class_side} {} {pattern})", quoted(class), quoted(selector))
        }));
        self.tell(format!("method: {index} points: {points} in: {homes} was: {was} now: {now}"));
    }
}

/// The method's message pattern, renamed to `selector` if that is a trait's alias for it.
fn pattern(text: &str, method: &Method, selector: &str) -> String {
    if selector == method.selector {
        return text[method.pattern.range()].to_owned();
    }
    let mut rest = &text[method.pattern.range()];
    let mut renamed = String::new();
    for (old, new) in method.selector.split_inclusive(':').zip(selector.split_inclusive(':')) {
        let (before, after) = rest.split_once(old).unwrap_or((rest, ""));
        renamed.extend([before, new]);
        rest = after;
    }
    renamed + rest
}

/// The path of each test class, by its package and name.
fn test_classes(sources: &[Source]) -> BTreeMap<&str, BTreeMap<&str, &str>> {
    let mut packages: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for source in sources {
        let name = match &source.outline {
            Ok(outline) => {
                (source.asserts && outline.kind == Kind::Class).then_some(&*outline.name)
            }
            // The tests of a file that does not parse still run, unwatched.
            Err(_) => source.path.rsplit('/').next().and_then(|it| it.strip_suffix(".class.st")),
        };
        if let Some(name) = name {
            packages.entry(source.package.as_str()).or_default().insert(name, &*source.path);
        }
    }
    packages
}

fn bodies_in(text: &str) -> BTreeMap<(bool, String), &str> {
    let methods = tonel::parse(text).into_iter().flat_map(|outline| outline.methods);
    methods.map(|it| ((it.class_side, it.selector), &text[it.body.range()])).collect()
}

/// Quotes code with LF line endings, which the driver converts to the image's.
fn code(text: &str) -> String {
    quoted(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    array(texts.into_iter().map(quoted))
}

fn array(items: impl Iterator<Item = impl Display>) -> String {
    format!("#({})", items.map(|item| item.to_string()).collect::<Vec<_>>().join(" "))
}
