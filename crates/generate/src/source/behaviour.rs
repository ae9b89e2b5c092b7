//! Names a test after the behaviour that it shows: the call, what comes of it, and when.

use itertools::Itertools;

use super::TestMethod;
use super::names::{action, capitalised, expected_word, input_word, told_apart, uncapitalised};
use crate::api::{Api, Kind};
use crate::case::{Input, Statement, Value};
use crate::class_names::simple_name;
use crate::oracle::{CheckedTest, Expected, Note};
use crate::selection::role;
use crate::types::{Primitive, Type};

const MOST_WORDS: usize = 7;
const DANGLING: [&str; 12] =
    ["A", "An", "The", "To", "Of", "For", "With", "In", "At", "Is", "Be", "Than"];
const MOST_CLAUSES: usize = 5;
const LONGEST_WITH_CLAUSE: usize = 70;
/// The words for values that are worth a mention even if no other test has the same name.
const SPECIAL: [&str; 6] = ["Null", "Empty", "Negative", "Zero", "NaN", "Infinity"];

struct Behaviour {
    action: String,
    outcome: String,
    /// What is notable about the arguments, without a preposition.
    argument: Option<String>,
    /// The most telling first, each with a flag that says whether it belongs in the name anyway.
    clauses: Vec<(bool, String)>,
}

pub fn test_names(api: &Api, tests: &[TestMethod]) -> Vec<String> {
    let parts = |test: &TestMethod| {
        let mut cases: Vec<_> = test.cases.iter().map(|case| behaviour(api, case)).collect();
        let mut name = if cases.len() == 1 {
            cases[0].action.clone() + &cases[0].outcome
        } else {
            joint_name(&cases)
        };
        let is_single = cases.len() == 1;
        let mut clauses = cases.remove(0).clauses;
        clauses.retain(|it| !name.contains(it.1.trim_start_matches("For")));
        if is_single
            && clauses
                .first()
                .is_some_and(|it| it.0 && name.len() + it.1.len() <= LONGEST_WITH_CLAUSE)
        {
            name += &clauses.remove(0).1;
        }
        let rest = clauses.into_iter().map(|it| it.1).chain(std::iter::repeat(String::new()));
        [uncapitalised(&name)].into_iter().chain(rest.take(MOST_CLAUSES)).collect()
    };
    told_apart(&tests.iter().map(parts).collect::<Vec<_>>())
}

fn joint_name(cases: &[Behaviour]) -> String {
    let actions: Vec<_> = cases.iter().map(|it| it.action.as_str()).unique().collect();
    let action = match actions[..] {
        [first, _, _, ..] => {
            let end = first
                .char_indices()
                .skip(1)
                .find(|it| it.1.is_uppercase())
                .map_or(first.len(), |it| it.0);
            format!("Each{}Method", &first[..end])
        }
        _ => actions.join("And"),
    };
    let arguments = cases.iter().filter_map(|it| it.argument.as_deref()).unique();
    let arguments: Vec<_> = arguments.sorted_by_key(|it| !is_special(it)).take(2).collect();
    let is_notable = arguments.first().is_some_and(|it| is_special(it)) || arguments.len() > 1;
    let arguments = match arguments[..] {
        [special, plain] if let Some(word) = special.strip_suffix(plain) => {
            format!("{word}AndOther{plain}")
        }
        _ => arguments.join("And"),
    };
    let all_throw = cases
        .iter()
        .all(|it| ["Throws", "Reports"].iter().any(|verb| it.outcome.starts_with(verb)));
    match cases.iter().map(|it| &it.outcome).all_equal_value() {
        Ok(outcome) if !is_notable || actions.len() > 1 => action + outcome,
        Ok(outcome) => format!("{action}{outcome}For{arguments}"),
        Err(_) if all_throw && arguments.is_empty() => action + "RejectsInvalidState",
        Err(_) if all_throw => format!("{action}Rejects{arguments}"),
        Err(_) if arguments.is_empty() => action + "DependsOnState",
        Err(_) if is_notable => format!("{action}Handles{arguments}"),
        Err(_) if arguments == "Positive" => action + "DependsOnTheNumber",
        Err(_) => format!("{action}DependsOn{arguments}"),
    }
}

fn is_special(word: &str) -> bool {
    SPECIAL.iter().any(|it| word.starts_with(it))
}

fn behaviour(api: &Api, case: &CheckedTest) -> Behaviour {
    let statements = &case.candidate.test.statements;
    let (focus, earlier) = (&statements[case.focus], &statements[..case.focus]);
    let described = |statement: &Statement| -> Vec<(bool, String)> {
        let inputs = (0..statement.inputs.len()).filter(|it| !statement.is_receiver(api, *it));
        let words = inputs.map(|it| argument(api, case, statement, it));
        words.sorted_by_key(|it| !it.0).collect()
    };
    let arguments = described(focus);
    let mut clauses: Vec<_> =
        arguments.iter().take(2).map(|(is, word)| (*is, format!("For{word}"))).collect();
    for (at, statement) in earlier.iter().enumerate().rev() {
        let is_used = case.candidate.test.is_used(at);
        let Some(member) = statement.member().map(|id| &api.members[id]) else { continue };
        if let Some(answer) = member.answer() {
            let (method, given) = (capitalised(&answer.method), &statement.inputs[1]);
            clauses.push((
                true,
                match given.value {
                    _ if answer.fails => format!("When{method}Throws"),
                    Value::Number(Primitive::Boolean, 1) => format!("When{method}"),
                    Value::Number(Primitive::Int | Primitive::Long, number @ 2..1000) => {
                        format!("When{method}Returns{number}")
                    }
                    _ => format!("When{method}Returns{}", value_word(api, case, given)),
                },
            ));
        } else if member.kind == Kind::Instance && member.leads_in() && !is_used {
            clauses.push((true, format!("After{}", action(api, statement))));
        } else if member.purpose.is_none() {
            let first = described(statement).into_iter().next();
            clauses.extend(first.map(|it| (false, format!("Given{}", it.1))));
        }
    }
    clauses.sort_by_key(|it| !it.0);
    clauses.truncate(MOST_CLAUSES - 1);
    let mut inputs = statements[..=case.focus].iter().rev().flat_map(|it| &it.inputs);
    clauses.extend(inputs.find_map(|it| match it.value {
        Value::Number(Primitive::Int | Primitive::Long, 1000..) => {
            Some((false, "ForLargeNumber".to_owned()))
        }
        Value::Number(Primitive::Int | Primitive::Long, number @ 0..) => {
            Some((false, format!("For{number}")))
        }
        _ => None,
    }));
    Behaviour {
        action: action(api, focus),
        outcome: outcome(api, case),
        argument: arguments.into_iter().next().map(|it| it.1),
        clauses: clauses.into_iter().unique().collect(),
    }
}

fn value_word(api: &Api, case: &CheckedTest, input: &Input) -> String {
    let source = input.value.variable().map(|it| &case.candidate.test.statements[it]);
    match source {
        Some(it) if it.calls(api, |it| it.name == "empty") => "Empty".to_owned(),
        Some(it) if it.calls(api, |it| api.classes[it.owner].name == "java.util.Optional") => {
            it.inputs.first().map(|it| value_word(api, case, it)).unwrap_or_default()
        }
        _ => input_word(api, &case.candidate.test, input),
    }
}

/// Describes an argument, as in `NegativeAmount`, and says whether it is notable.
fn argument(api: &Api, case: &CheckedTest, statement: &Statement, index: usize) -> (bool, String) {
    let input = &statement.inputs[index];
    let word = value_word(api, case, input);
    let source = input.value.variable().map(|it| &case.candidate.test.statements[it]);
    let is_constant = source.is_some_and(|it| it.calls(api, |it| it.kind == Kind::Constant));
    let name = role(api, statement, index).filter(|it| it.len() > 3).map(capitalised);
    let text = match (&input.value, name) {
        (_, None) | (Value::Class(_), _) => word.clone(),
        _ if is_constant => word.clone(),
        (Value::Number(Primitive::Boolean, _), Some(name)) => name + &word,
        (_, Some(name)) if word.starts_with("Empty") => format!("Empty{name}"),
        (Value::Variable(_), Some(name)) => name,
        (Value::Text(_), Some(name)) if ["Text", "Abc", &name].contains(&word.as_str()) => name,
        (Value::Text(_), Some(name)) => {
            format!("{name}With{}", word.replace("NumericString", "Digits"))
        }
        (_, Some(name)) => word.clone() + &name,
    };
    (is_constant || is_special(&word), text)
}

/// The leading words of a text, if it reads like a phrase.
fn phrase(text: &str) -> Option<String> {
    let words = text.split([' ', '/', ':', '_', '-']).filter(|it| !it.is_empty());
    let is_word =
        |it: &&str| it.trim_end_matches(['.', ',', '!']).chars().all(|it| it.is_ascii_alphabetic());
    let mut words: Vec<_> = words.take_while(is_word).map(capitalised).collect();
    while words.last().is_some_and(|it| DANGLING.contains(&it.as_str())) {
        words.pop();
    }
    // Half a sentence misleads, and an unpronounceable word is more likely to be data.
    let is_data = |it: &String| {
        let has_vowel = it.to_lowercase().contains(['a', 'e', 'i', 'o', 'u', 'y']);
        !has_vowel || 3 * it.matches(char::is_uppercase).count() > it.len() + 2
    };
    let is_whole = words.len() <= MOST_WORDS && !words.iter().any(is_data);
    Some(words.concat()).filter(|it| is_whole && (2..=45).contains(&it.len()))
}

fn outcome(api: &Api, case: &CheckedTest) -> String {
    let statements = &case.candidate.test.statements;
    let focus = &statements[case.focus];
    // What the test passed in says nothing about the behaviour.
    let before_input = |text: &str| {
        let inputs = statements.iter().flat_map(|it| &it.inputs);
        let found = inputs.filter_map(|it| match &it.value {
            Value::Text(given) if !given.is_empty() => text.find(given),
            _ => None,
        });
        text[..found.min().unwrap_or(text.len())].to_owned()
    };
    if let Some(thrown) = case.candidate.outcome.thrown() {
        let start =
            case.message.as_ref().and_then(|it| phrase(it.split([':', ',', '.', ';']).next()?));
        return match start.filter(|it| it.matches(char::is_uppercase).count() > 1) {
            Some(words) => format!("Reports{words}"),
            None => format!("Throws{}", capitalised(simple_name(&thrown.class))),
        };
    }
    let on = |variable: Option<usize>| {
        case.notes
            .iter()
            .find(|it| it.at_end && Some(it.variable) == variable && it.called().is_none())
    };
    let calls = || case.notes.iter().filter_map(Note::called);
    let is_new = focus.calls(api, |it| it.is_constructor());
    match (case.result_note(case.focus).map(|it| &it.expected), on(Some(case.focus))) {
        _ if focus.calls(api, |it| it.kind == Kind::Constant) => "HasItsValues".to_owned(),
        _ if let Some(called) = calls().find(|it| it.times > 0) => {
            format!("Calls{}", capitalised(&called.method))
        }
        (Some(Expected::Text(text)), _) if !text.is_empty() => {
            let words = phrase(&before_input(text));
            format!("Returns{}", words.as_deref().unwrap_or("Text"))
        }
        (Some(Expected::Number(kind, bits)), _)
            if !kind.is_real() && *kind != Primitive::Char && (2..1000).contains(bits) =>
        {
            format!("Returns{bits}")
        }
        (Some(expected), None) => format!("Returns{}", expected_word(api, focus, expected)),
        (_, Some(note)) if is_new => effect("Sets", note),
        (_, Some(note)) => {
            let is_plain = focus.result.as_ref().is_some_and(|it| matches!(it, Type::Array(_)));
            let ty = expected_word(api, focus, &Expected::Some);
            match is_plain || note.path.is_empty() || note.path == ".toString()" {
                true => format!("Returns{ty}"),
                false => format!("Returns{ty}With{}", property(note).concat()),
            }
        }
        _ if let Some(note) = focus.variables().find_map(|it| on(Some(it))) => {
            effect("Changes", note)
        }
        _ if let Some(called) = calls().next() => {
            format!("DoesNotCall{}", capitalised(&called.method))
        }
        _ if let Some(note) =
            case.notes.iter().find(|it| !it.at_end && it.variable > case.focus) =>
        {
            format!("Affects{}", action(api, &statements[note.variable]))
        }
        _ => "Succeeds".to_owned(),
    }
}

fn effect(verb: &str, note: &Note) -> String {
    match property(note) {
        [name, value] if value.is_empty() => format!("{verb}{name}"),
        [name, value] => format!("Leaves{name}{value}"),
    }
}

/// What a note is about and, if a word says it, its value: `Name` and `Null` for `getName()`.
fn property(note: &Note) -> [String; 2] {
    let getter = note.path.split('.').find(|it| !it.is_empty()).unwrap_or("content");
    let getter = getter.split('(').next().unwrap_or(getter);
    let name = match getter {
        "toString" => "Text".to_owned(),
        _ => capitalised(getter.strip_prefix("get").filter(|it| !it.is_empty()).unwrap_or(getter)),
    };
    let value = match &note.expected {
        _ if note.path.matches('.').count() > 1 => String::new(),
        Expected::Null => "Null".to_owned(),
        Expected::Number(Primitive::Boolean, bits) => {
            ["False", "True"][usize::from(*bits != 0)].to_owned()
        }
        Expected::Number(Primitive::Int | Primitive::Long, 0) => "Zero".to_owned(),
        Expected::Constant(_, constant) if constant != "class" => capitalised(constant),
        _ => String::new(),
    };
    [name, value]
}
