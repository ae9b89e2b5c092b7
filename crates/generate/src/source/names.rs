//! Names for tests and variables.

use std::collections::BTreeMap;

use super::TestMethod;
use crate::api::{Api, Kind, Purpose, Role};
use crate::case::{Input, Operation, Statement, TestCase, Value};
use crate::class_names::simple_name;
use crate::oracle::{CheckedTest, Expected};
use crate::selection::role;
use crate::suite::contracts::{is_about_a_law, undone_call};
use crate::types::{Primitive, STRING, Type};

/// Names that no variable may take: keywords, our lambdas' parameters, and package roots.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package private protected public return short \
    static strictfp super switch synchronized this throw throws transient true try void volatile \
    while arg arg1 arg2 arg3 arg4 com io java javax net org";

const LONGEST_NAME: usize = 20;

/// `BEGIN_ARRAY`, `beginArray` and `begin array` all give `BeginArray`.
pub fn capitalised(text: &str) -> String {
    let is_shouted = !text.contains(|c: char| c.is_ascii_lowercase());
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let word = |word: &str| {
        let rest = if is_shouted { word[1..].to_lowercase() } else { word[1..].to_owned() };
        word[..1].to_uppercase() + &rest
    };
    words.map(word).collect()
}

pub fn uncapitalised(name: &str) -> String {
    let name = capitalised(name);
    let capitals = name.chars().take_while(char::is_ascii_uppercase).count();
    let lowered = if capitals > 1 && capitals < name.len() { capitals - 1 } else { capitals };
    match name[..lowered].to_lowercase() + &name[lowered..] {
        name if name.starts_with(char::is_alphabetic) => name,
        name => format!("value{name}"),
    }
}

pub fn unused(base: &str, taken: &[String]) -> String {
    let is_reserved = RESERVED.split(' ').any(|word| word == base);
    let base = if is_reserved { format!("{base}Value") } else { base.to_owned() };
    let numbered = (2..).map(|number| format!("{base}{number}"));
    [base.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or(base)
}

pub fn type_word(api: &Api, ty: &Type) -> String {
    match ty {
        Type::Primitive(kind) => capitalised(kind.keyword()),
        Type::Array(element) => type_word(api, element) + "Array",
        other => capitalised(simple_name(&api.classes[other.class().unwrap_or_default()].name)),
    }
}

pub fn variable_name(api: &Api, statement: &Statement, taken: &[String]) -> String {
    let ty = statement.result.as_ref();
    let is_bland =
        ty.is_some_and(|ty| matches!(ty, Type::Primitive(_) | Type::Class(..=STRING, _)));
    let method = statement
        .member()
        .map(|id| &api.members[id])
        .filter(|it| is_bland && !it.is_constructor() && it.template.is_none());
    let base = match (method, ty) {
        (Some(method), _) => method
            .name
            .strip_prefix("get")
            .filter(|it| !it.is_empty())
            .unwrap_or("result")
            .to_owned(),
        (None, ty) => ty.map(|ty| type_word(api, ty)).unwrap_or_default(),
    };
    // Shorten a long name to its last words, which say the most.
    let mut words = base.match_indices(|it: char| it.is_ascii_uppercase()).map(|it| &base[it.0..]);
    let short = words.find(|it| it.len() <= LONGEST_NAME).filter(|_| base.len() > LONGEST_NAME);
    unused(&uncapitalised(short.unwrap_or(&base)), taken)
}

/// Names a variable after the parameter or field that it is passed as, or else after its type.
pub fn role_name(api: &Api, checked: &CheckedTest, at: usize, taken: &[String]) -> String {
    let statements = &checked.candidate.test.statements;
    let role_in = |user: &'_ Statement| {
        let input = user.inputs.iter().position(|it| it.value == Value::Variable(at))?;
        match &api.members[user.member()?].purpose {
            Some(Purpose::Injection(name)) if input == 1 => Some(uncapitalised(name)),
            Some(Purpose::Answer(answer))
                if input == 1 && statements[at].operation == Operation::Container =>
            {
                let noun =
                    answer.method.trim_start_matches(char::is_lowercase).split("By").next()?;
                Some(if noun.ends_with('s') { uncapitalised(noun) } else { "found".to_owned() })
            }
            _ => role(api, user, input).filter(|it| it.len() > 3).map(uncapitalised),
        }
    };
    let is_tested = statements[checked.focus].subject(api) == Some(at);
    let plain = variable_name(api, &statements[at], &[]);
    let wishes = [
        statements.iter().find_map(role_in).filter(|_| !is_tested).map(|it| unused(&it, &[])),
        Some(plain.clone()),
        (at == checked.focus).then(|| "result".to_owned()),
        Some(format!("other{}", capitalised(&plain))),
    ];
    let free = wishes.into_iter().flatten().find(|name| !taken.contains(name));
    free.unwrap_or_else(|| unused(&plain, taken))
}

/// Names each test after its call and outcome, as in `addReturnsTrue`, adding detail on a clash.
pub fn test_names(api: &Api, tests: &[TestMethod]) -> Vec<String> {
    told_apart(&tests.iter().map(|test| name_parts(api, &test.cases[0])).collect::<Vec<_>>())
}

/// Starts each name with its first part, and adds the further parts in which namesakes differ.
pub fn told_apart(parts: &[Vec<String>]) -> Vec<String> {
    let mut names: Vec<String> = parts.iter().map(|parts| parts[0].clone()).collect();
    for level in 1..parts.first().map_or(0, Vec::len) {
        let clauses: Vec<&String> = parts.iter().map(|parts| &parts[level]).collect();
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        names
            .iter()
            .zip(0..)
            .for_each(|(name, index)| groups.entry(name.clone()).or_default().push(index));
        for group in groups.values() {
            if group.iter().any(|index| clauses[*index] != clauses[group[0]]) {
                group.iter().for_each(|index| names[*index] += clauses[*index]);
            }
        }
    }
    let mut taken = Vec::new();
    for name in names {
        taken.push(unused(&name, &taken));
    }
    taken
}

fn name_parts(api: &Api, checked: &CheckedTest) -> Vec<String> {
    let test = &checked.candidate.test;
    let (last, earlier) = test.statements.split_last().expect("a kept test has a statement");
    let own = checked.result_note(earlier.len());
    let outcome = match (checked.candidate.outcome.thrown(), own) {
        (Some(thrown), _) => format!("Throws{}", capitalised(simple_name(&thrown.class))),
        _ if let Some(call) = undone_call(checked) => {
            format!("Undoes{}", action(api, &earlier[call]))
        }
        _ if is_about_a_law(checked) => "GivesEqualObjects".to_owned(),
        (None, Some(note)) => format!("Returns{}", expected_word(api, last, &note.expected)),
        (None, None) => "Succeeds".to_owned(),
    };
    let skipped = usize::from(last.is_receiver(api, 0));
    let arguments = last.inputs[skipped..].iter().take(2).map(|input| input_word(api, test, input));
    let is_step =
        |it: &&Statement| it.member().is_some_and(|id| api.members[id].kind == Kind::Instance);
    let steps: Vec<_> = earlier.iter().filter(is_step).map(|it| action(api, it)).collect();
    let mut given = earlier.iter().flat_map(|statement| &statement.inputs);
    let given =
        given.find(|input| input.value.variable().is_none()).map(|it| input_word(api, test, it));
    let clause =
        |word: &str, rest: String| if rest.is_empty() { rest } else { format!("{word}{rest}") };
    vec![
        uncapitalised(&action(api, last)) + &outcome,
        clause("For", arguments.collect::<Vec<_>>().join("And")),
        clause("After", steps.last().cloned().unwrap_or_default()),
        clause("Given", given.unwrap_or_default()),
    ]
}

pub fn action(api: &Api, statement: &Statement) -> String {
    match statement.member().map(|id| &api.members[id]) {
        Some(member) if !member.is_constructor() && member.template.is_none() => {
            capitalised(&member.name)
        }
        _ => format!(
            "New{}",
            statement.result.as_ref().map(|ty| type_word(api, ty)).unwrap_or_default()
        ),
    }
}

pub fn expected_word(api: &Api, statement: &Statement, expected: &Expected) -> String {
    match expected {
        Expected::Null => "Null".to_owned(),
        Expected::Same(variable)
            if statement.variables().next() == Some(*variable) && statement.is_receiver(api, 0) =>
        {
            "Itself".to_owned()
        }
        Expected::Number(kind, bits) => number_word(*kind, *bits),
        Expected::Text(text) => text_word(text),
        Expected::Constant(_, name) => capitalised(name),
        Expected::Sign(sign) => if *sign < 0 { "Negative" } else { "Positive" }.to_owned(),
        Expected::Array(_, elements) if elements.is_empty() => "EmptyArray".to_owned(),
        _ => statement.result.as_ref().map(|ty| type_word(api, ty)).unwrap_or_default(),
    }
}

pub fn input_word(api: &Api, test: &TestCase, input: &Input) -> String {
    match &input.value {
        Value::Null => "Null".to_owned(),
        Value::Number(kind, bits) => number_word(*kind, *bits),
        Value::Text(text) => text_word(text),
        Value::Class(class) => type_word(api, &Type::plain(*class)) + "Class",
        Value::Variable(index) => {
            let source = &test.statements[*index];
            let ty = source.result.as_ref().map(|ty| type_word(api, ty)).unwrap_or_default();
            match source.member().map(|id| &api.members[id]) {
                Some(member) if member.kind == Kind::Constant => capitalised(&member.name),
                Some(member) if member.role != Role::Maker => ty,
                _ if source.element_width().is_some() && source.inputs.is_empty() => {
                    format!("Empty{ty}")
                }
                _ => ty,
            }
        }
    }
}

fn number_word(kind: Primitive, bits: i64) -> String {
    let value = if kind.is_real() { f64::from_bits(bits as u64) } else { bits as f64 };
    let word = match kind {
        Primitive::Boolean => ["False", "True"][usize::from(bits != 0)],
        Primitive::Char => character_word(char::from_u32(bits as u32).unwrap_or_default()),
        _ if value.is_nan() => "NaN",
        _ if value.is_infinite() => "Infinity",
        _ if value == 0.0 => "Zero",
        _ if value == 1.0 => "One",
        _ if value < 0.0 => "Negative",
        _ => "Positive",
    };
    word.to_owned()
}

fn text_word(text: &str) -> String {
    if text.is_empty() {
        "EmptyString".to_owned()
    } else if text.parse::<f64>().is_ok_and(f64::is_finite) {
        "NumericString".to_owned()
    } else if (2..=12).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphabetic()) {
        capitalised(text)
    } else {
        // A string's punctuation is usually what sets it apart.
        let mut words: Vec<_> =
            text.chars().filter(|c| !c.is_alphanumeric()).map(character_word).collect();
        words.dedup();
        words.truncate(3);
        if words.is_empty() { "Text".to_owned() } else { words.concat() }
    }
}

fn character_word(character: char) -> &'static str {
    match character {
        '0'..='9' => "Digit",
        '(' | ')' => "Paren",
        '[' | ']' => "Bracket",
        '{' | '}' => "Brace",
        '<' | '>' => "Angle",
        '"' => "Quote",
        '\'' => "Apostrophe",
        '/' => "Slash",
        '\\' => "Backslash",
        ',' => "Comma",
        '.' => "Dot",
        ':' => "Colon",
        ';' => "Semicolon",
        '-' => "Minus",
        '+' => "Plus",
        '*' => "Star",
        '=' => "Equals",
        '#' => "Hash",
        '\n' | '\r' => "Newline",
        ' ' | '\t' => "Space",
        _ if character.is_alphabetic() => "Letter",
        _ if character.is_control() => "Control",
        _ => "Symbol",
    }
}
