//! Repairs that make a runner collect a test that it misses.

use greenrot_core::model::Obstacle;
use greenrot_core::model::names::{first_word, is_misspelt_test};
use greenrot_repair::{Edit, Proposal, Repair};
use ruff_python_ast::helpers::any_over_body;
use ruff_python_ast::{Stmt, StmtClassDef, StmtFunctionDef};

use super::idiom::member;
use super::module::{Module, range};
use super::place::{Place, reads};
use super::raising::stores;

const ASYNC_BASE: &str = "IsolatedAsyncioTestCase";
const CLASS_ENDINGS: [&str; 3] = ["TestCase", "Tests", "Test"];
const NUMBERS: std::ops::Range<u32> = 2..20;

/// Renames the shadowed definition, so that the test which has been running keeps its id.
pub fn rename(place: &Place) -> Proposal {
    let module = place.module;
    match place.statement() {
        Stmt::FunctionDef(function) => {
            let name = module
                .new_name(NUMBERS.map(|number| format!("{}_{number}", function.name)), function);
            let edit = Edit::replace(range(&function.name), &name);
            Ok(Repair::new(format!("rename it `{name}`"), [edit]).adding_test(name))
        }
        Stmt::ClassDef(class) => {
            // A runner may select classes by a suffix such as `Test`, so the number goes before it.
            let (stem, ending) = split_ending(&class.name)
                .filter(|_| !class.name.starts_with("Test"))
                .unwrap_or((&class.name, ""));
            let name =
                module.new_name(NUMBERS.map(|number| format!("{stem}{number}{ending}")), class);
            Ok(rename_class(module, class, name))
        }
        _ => Err("it is no definition".into()),
    }
}

pub fn remove_obstacle(place: &Place, obstacle: Obstacle) -> Option<Proposal> {
    let class = match (place.statement(), obstacle) {
        (Stmt::ClassDef(class), _) => class,
        (Stmt::FunctionDef(function), Obstacle::Name) => {
            let name = place.module.new_name([as_a_test(&function.name)], function);
            let edit = Edit::replace(range(&function.name), &name);
            return Some(Ok(Repair::new(format!("rename it `{name}`"), [edit]).adding_test(name)));
        }
        (_, Obstacle::BaseClass) => {
            return Some(Err(
                "unittest runs no plain function; make it a method of a TestCase, or run pytest"
                    .into(),
            ));
        }
        _ => return None,
    };
    let mut methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
    let constructor = methods.clone().find(|it| matches!(it.name.as_str(), "__init__" | "__new__"));
    let repair = match (obstacle, constructor) {
        (Obstacle::BaseClass, None) if class.bases().is_empty() => {
            let base = member(place.module, "unittest", "TestCase");
            let end =
                class.arguments.as_ref().map_or(range(&class.name).end, |it| range(&**it).end);
            let edit = Edit::replace(range(&class.name).end..end, format!("({})", base.code));
            Repair::new("derive it from `TestCase`", [edit]).importing(base.import)
        }
        (Obstacle::Name, _) if !class.name.starts_with("Test") => {
            let stem = split_ending(&class.name).map_or(class.name.as_str(), |(stem, _)| stem);
            let name = place.module.new_name([format!("Test{stem}")], class);
            return Some(Ok(rename_class(place.module, class, name)));
        }
        (Obstacle::Constructor, Some(init)) if &init.name == "__init__" => {
            if init.parameters.len() > 1
                || reads(&init.body, "super")
                || methods.any(|it| &it.name == "setup_method")
            {
                return Some(Err("its `__init__` cannot simply become `setup_method`".into()));
            }
            Repair::new(
                "make its `__init__` a `setup_method`",
                [Edit::replace(range(&init.name), "setup_method")],
            )
        }
        _ => return None,
    };
    Some(Ok(repair.adding_test(class.name.as_str())))
}

/// Switches to an async base class, as a plain `TestCase` never awaits an `async def` test.
pub fn make_async(place: &Place) -> Proposal {
    let module = place.module;
    let class = place.parent().and_then(|parent| parent.statement().as_class_def_stmt());
    let plain = member(module, "unittest", "TestCase").code;
    let base = class.and_then(|it| it.bases().iter().find(|base| module.code(*base) == plain));
    let base = base.ok_or("nothing awaits the test; it needs an async plugin, or an async base")?;
    let (edit, import) = match base.as_attribute_expr() {
        Some(dotted) => (Edit::replace(range(&dotted.attr), ASYNC_BASE), None),
        None => (Edit::replace(range(base), ASYNC_BASE), Some(format!("unittest:{ASYNC_BASE}"))),
    };
    Ok(Repair::new(format!("derive its class from `{ASYNC_BASE}`"), [edit]).importing(import))
}

/// Moves a test that is nested in another test out, to just after it.
pub fn dedent(place: &Place, function: &StmtFunctionDef) -> Proposal {
    let (module, name) = (place.module, function.name.as_str());
    let outer = place.parent().filter(|outer| outer.functions().next().is_none());
    let Some((outer, host)) =
        outer.and_then(|it| Some((it.clone(), it.statement().as_function_def_stmt()?)))
    else {
        return Err("it is nested too deep to tell where it belongs".into());
    };
    let in_class = outer.parent().is_some_and(|it| it.statement().is_class_def_stmt());
    let takes_self = function.parameters.iter().next().is_some_and(|it| it.name() == "self");
    if in_class != takes_self {
        return Err("its parameters do not fit the place that it would move to".into());
    }
    let own = std::slice::from_ref(place.statement());
    let own_names: Vec<_> =
        stores(place, &function.body).into_iter().map(|(name, _)| name).collect();
    let locals = stores(place, &host.body).into_iter().map(|(name, _)| name);
    let mut locals = locals.chain(host.parameters.iter().map(|it| it.name().as_str()));
    if let Some(local) = locals
        .find(|it| !own_names.contains(it) && !function.parameters.includes(it) && reads(own, it))
    {
        return Err(format!("it reads `{local}` of the test around it"));
    } else if stores(place, outer.block()).iter().any(|(taken, _)| *taken == name) {
        return Err(format!("there is a `{name}` already where it would move to"));
    }
    let which = place.index()..place.index() + 1;
    let (cut, lines) = module.cut(place.block(), which, module.indent(host)?)?;
    let first_line =
        lines.find(|c: char| !c.is_whitespace()).and_then(|at| lines[..at].rfind(['\n', '\r']));
    let gap = if in_class { "\n\n" } else { "\n\n\n" };
    let moved = format!("{gap}{}", &lines[first_line.map_or(0, |at| at + 1)..]);
    let edits = [cut, Edit::insert(module.text.line_end(range(host).end), moved)];
    Ok(Repair::new("dedent it, so that it is a test of its own", edits).adding_test(name))
}

/// Renames a class and its references to itself, as in `super(Name, self)`.
fn rename_class(module: &Module, class: &StmtClassDef, name: String) -> Repair {
    let mut edits = vec![Edit::replace(range(&class.name), &name)];
    any_over_body(&class.body, |expr| {
        edits.extend(
            (expr.is_name_expr() && module.code(expr) == class.name.as_str())
                .then(|| Edit::replace(range(expr), &name)),
        );
        false
    });
    Repair::new(format!("rename it `{name}`"), edits).adding_test(name)
}

/// `test_total` for `tets_total`, `total_test` and `total`.
fn as_a_test(name: &str) -> String {
    match is_misspelt_test(name) {
        true => format!("test{}", &name[first_word(name).len()..]),
        false => format!("test_{}", name.trim_end_matches("_test")),
    }
}

fn split_ending(name: &str) -> Option<(&str, &'static str)> {
    CLASS_ENDINGS.iter().find_map(|ending| Some((name.strip_suffix(ending)?, *ending)))
}
