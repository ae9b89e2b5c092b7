//! Repairs that make a test fail unless its loop runs.

use greenrot_jvm::parser::{NodeExt, chain, simple_name};
use greenrot_repair::names::{capitalized, noun, plural, result_of};
use greenrot_repair::{Edit, Flag, Proposal, Repair, is_one_of, messages, one_line};
use tree_sitter::Node;

use super::idiom::{Shape, Writer};
use super::tree::{Ancestry, callback_at, is_loop, taker_of};
use super::unit::Unit;
use crate::front_end::{declarators, declared_type, is_field, parameters};

/// Methods that return a view of their receiver, which has items whenever the receiver has.
const VIEWS: [&str; 6] = ["entrySet", "keySet", "values", "stream", "iterator", "toCharArray"];
const ADVANCES: [&str; 3] = ["hasNext", "hasMoreElements", "hasMoreTokens"];
const BOXES: [(&str, &str); 2] = [("int", "Integer"), ("char", "Character")];

/// The node is a loop, or a callback that a collection runs for each of its items.
pub fn assert_has_items(unit: &Unit, node: Node) -> Option<Repair> {
    if is_loop(node) { in_turn(above(unit, node)) } else { of_callback(unit, callback_at(node)?) }
}

/// Makes each form the fallback of the one before it.
fn in_turn(forms: Vec<Repair>) -> Option<Repair> {
    forms.into_iter().reduce(|first, next| first.or_else(Some(next)))
}

/// Whether the statement before or after the loop asserts that the loop's collection is empty.
pub fn is_asserted_empty(unit: &Unit, node: Node) -> bool {
    let Some(value) = node.field("value") else { return false };
    let forms = [
        "assertTrue(X.isEmpty());",
        "assertThat(X).isEmpty();",
        "assertEquals(0, X.size());",
        "assertEquals(X.size(), 0);",
        "assertEquals(0, X.length);",
    ];
    let items = unit.code(without_views(unit, value));
    let mut neighbours =
        [node.prev_named_sibling(), node.next_named_sibling()].into_iter().flatten();
    neighbours.any(|it| {
        let code = unit.code(it);
        let call = ["Assertions.", "Assert."].iter().find_map(|class| code.strip_prefix(class));
        is_one_of(call.unwrap_or(code), &forms, items)
    })
}

/// Guards a call like `lines.forEach(line -> ...)`, whose callback never ran for lack of items.
fn of_callback(unit: &Unit, callback: Node) -> Option<Repair> {
    let call = taker_of(callback)?;
    let (links, source) = (chain(call), unit.source);
    let statement = call.statement()?;
    let variable = callback.field("parameters").and_then(|it| parameters(it, source).pop());
    let variable = variable.map(|(name, _)| name);
    match call.name(source) {
        "allMatch"
            if !links[0].name(source).starts_with("assert") && links[0].name(source) != "then" =>
        {
            let items = without_views(unit, call.field("object")?);
            in_turn(is_repeatable(unit, items).then(|| on_items(unit, statement, items, variable))?)
        }
        "allSatisfy" | "allMatch" if links.iter().all(|link| link.name(source) != "isNotEmpty") => {
            let (receiver, name) = (call.field("object")?, call.field("name")?);
            let gap = &source[receiver.end_byte()..name.start_byte()];
            let edit = Edit::insert(name.start_byte(), format!("isNotEmpty(){gap}"));
            Some(Repair::guard("require it to have items, with `isNotEmpty`", [edit]))
        }
        "forEach" | "forEachOrdered" => {
            let items = without_views(unit, call.field("object")?);
            in_turn(is_repeatable(unit, items).then(|| on_items(unit, statement, items, variable))?)
        }
        "ifPresent" => {
            let optional = call.field("object").filter(|it| is_repeatable(unit, *it))?;
            let code = unit.code(optional);
            on_condition(
                unit,
                statement,
                &format!("{code}.isPresent()"),
                &format!("{code} is empty"),
            )
        }
        _ => None,
    }
}

/// The forms of a check above the loop, the likeliest to compile first.
fn above(unit: &Unit, node: Node) -> Vec<Repair> {
    if let Some(value) = node.field("value") {
        let (items, variable) = (without_views(unit, value), Some(node.name(unit.source)));
        return match is_repeatable(unit, items) {
            true => on_items(unit, node, items, variable),
            false => with_a_variable(unit, node, value),
        };
    }
    let Some(condition) = node.field("condition").map(NodeExt::bare) else { return Vec::new() };
    if node.kind() == "while_statement" && ADVANCES.contains(&condition.name(unit.source)) {
        let asked = condition.field("object").filter(|it| is_repeatable(unit, *it));
        let message = |it: Node| messages::no_items(None, unit.code(it));
        let repair =
            asked.and_then(|it| on_condition(unit, node, unit.code(condition), &message(it)));
        return repair.into_iter().collect();
    }
    let Some(limit) = upper_limit(unit, node, condition) else { return Vec::new() };
    let is_size = ["size", "length"].contains(&limit.name(unit.source))
        || limit.field("field").is_some_and(|it| unit.code(it) == "length");
    match limit.field("object").filter(|it| is_size && is_repeatable(unit, *it)) {
        Some(items) if limit.name(unit.source) == "size" => on_items(unit, node, items, None),
        counted if counted.is_some() || is_repeatable(unit, limit) => {
            let message = messages::no_items(None, unit.code(counted.unwrap_or(limit)));
            let message = if counted.is_some() { &message } else { messages::NEVER_LOOPED };
            let condition = format!("{} > 0", unit.code(limit));
            on_condition(unit, node, &condition, message).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// `n` of `for (int i = 0; i < n; ...)`.
fn upper_limit<'t>(unit: &Unit, node: Node<'t>, condition: Node<'t>) -> Option<Node<'t>> {
    let [counter] = declarators(node.field("init")?)[..] else { return None };
    let counts_up = unit.code(counter.field("value")?) == "0"
        && condition.field("operator")?.kind() == "<"
        && unit.code(condition.field("left")?) == counter.name(unit.source);
    condition.field("right").filter(|_| counts_up)
}

fn on_condition(unit: &Unit, statement: Node, condition: &str, message: &str) -> Option<Repair> {
    let mut writer = Writer::at(unit, statement);
    let edit = unit.before(statement, &writer.check(condition, message)).ok()?;
    Some(writer.finish(Repair::guard(messages::GUARD_LOOP, [edit])))
}

/// The ways to check that `items` is not empty. If its type is unknown, each is tried in turn.
fn on_items(unit: &Unit, statement: Node, items: Node, variable: Option<&str>) -> Vec<Repair> {
    let code = one_line(unit.code(items));
    let shapes: &[Shape] = match declared_type_of(unit, items).as_deref().map(simple_name) {
        Some(name) if name.ends_with("[]") => &[Shape::Array],
        Some("Iterable") => &[Shape::Iterable],
        Some(name) if name.ends_with("Stream") => &[],
        Some(_) => &[Shape::Collection, Shape::Iterable],
        None => &[Shape::Collection, Shape::Array, Shape::Iterable],
    };
    let form = |shape: &Shape| {
        let mut writer = Writer::at(unit, statement);
        let check = writer.check_has_items(&code, *shape, &messages::no_items(variable, &code));
        let edit = unit.before(statement, &check).ok()?;
        Some(writer.finish(Repair::guard(messages::GUARD_LOOP, [edit])))
    };
    let mut forms: Vec<_> = shapes.iter().filter_map(form).collect();
    forms.dedup();
    forms
}

/// Stores the loop's collection in a variable first, as evaluating it twice may not be safe.
fn with_a_variable(unit: &Unit, node: Node, value: Node) -> Vec<Repair> {
    let (variable, code) = (node.name(unit.source), unit.code(value));
    let item = node.field("type").map_or("var", |it| unit.code(it));
    if !unit.text.on_one_line(value.byte_range()) {
        return Vec::new();
    }
    let wishes =
        [noun(variable).map(plural).unwrap_or_default(), result_of(value.name(unit.source))];
    let name = unit.new_name(&[&wishes[0], &wishes[1], "items", "elements", "results"], node);
    let is_primitive = item.starts_with(char::is_lowercase) && item != "var";
    let boxed = BOXES.iter().find(|(plain, _)| *plain == item).map(|(_, it)| (*it).to_owned());
    let boxed = boxed.unwrap_or_else(|| capitalized(item));
    let mut types = [
        (Some("java.util.List"), Shape::Collection),
        (Some("java.util.Collection"), Shape::Collection),
        (None, Shape::Array),
    ];
    types.rotate_right(usize::from(is_primitive));
    let form = |(class, shape): (Option<&str>, Shape)| {
        let mut writer = Writer::at(unit, node);
        let declared = match class {
            _ if item == "var" => item.to_owned(),
            Some(class) => format!("{}<{boxed}>", writer.class(class)),
            None => format!("{item}[]"),
        };
        let check = writer.check_has_items(&name, shape, &messages::no_items(Some(variable), code));
        let lines = unit.before(node, &format!("{declared} {name} = {code};\n{check}")).ok()?;
        let edits = [lines, Edit::replace(value.byte_range(), &name)];
        Some(writer.finish(Repair::guard(messages::GUARD_LOOP, edits)))
    };
    let mut forms: Vec<_> = types.into_iter().filter_map(form).collect();
    forms.dedup();
    forms
}

fn without_views<'t>(unit: &Unit, mut value: Node<'t>) -> Node<'t> {
    while value.kind() == "method_invocation"
        && VIEWS.contains(&value.name(unit.source))
        && value.arguments().is_empty()
        // `Colour.values()` is a static call, not a view.
        && let Some(receiver) = value.field("object").filter(|it| !is_a_class(unit, *it))
    {
        value = receiver;
    }
    value
}

fn is_a_class(unit: &Unit, node: Node) -> bool {
    let name = simple_name(unit.code(node));
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// Whether the expression is safe to evaluate twice: a variable, a field or a getter.
fn is_repeatable(unit: &Unit, node: Node) -> bool {
    let on_repeatable = || node.field("object").is_none_or(|it| is_repeatable(unit, it));
    match node.kind() {
        "identifier" | "this" => true,
        "field_access" => on_repeatable(),
        "method_invocation" => {
            let rest = node.name(unit.source).strip_prefix("get");
            rest.is_some_and(|it| it.starts_with(char::is_uppercase) && !it.starts_with("And"))
                && node.arguments().is_empty()
                && on_repeatable()
        }
        _ => false,
    }
}

/// The declared type of the nearest local variable or parameter of this name.
fn declared_type_of(unit: &Unit, variable: Node) -> Option<String> {
    let (name, source) = (unit.code(variable), unit.source);
    let in_block = |scope: Node| {
        scope.parts().into_iter().filter(|it| is_field(*it)).find_map(|declaration| {
            let own = declarators(declaration).into_iter().find(|it| it.name(source) == name)?;
            Some(declared_type(declaration, own, source))
        })
    };
    let found = variable.outwards().find_map(|scope| match scope.field("parameters") {
        Some(list) => parameters(list, source).into_iter().find(|it| it.0 == name).map(|it| it.1),
        None => Some(scope).filter(|it| it.kind() == "block").and_then(in_block),
    });
    found.filter(|it| !it.is_empty() && it != "var")
}

pub fn flag(unit: &Unit, node: Node, flag: &Flag) -> Proposal {
    let (mut writer, whole) = (Writer::at(unit, node), unit.at(flag.clear_before)?);
    let own = noun(node.name(unit.source)).map(|it| format!("saw{}", capitalized(it)));
    let name = unit.new_name(&[&own.unwrap_or_default(), "loopRan", "otherLoopRan"], node);
    let mut edits = vec![unit.before(whole, &format!("boolean {name} = false;"))?];
    edits.extend(unit.prepend(node, &format!("{name} = true;"))?);
    edits.push(unit.after(whole, &writer.check(&name, flag.message))?);
    Ok(writer.finish(Repair::guard(flag.summary, edits)))
}
