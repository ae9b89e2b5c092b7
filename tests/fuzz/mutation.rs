//! Damage to bytes, to lines, and to the structure of JSON.

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: [u64; 9] = [0, 1, 2, 255, 256, 1 << 24, (1 << 32) - 1, 1 << 32, u64::MAX];
const STRINGS: [&str; 9] =
    ["", "\0", "\u{1b}[2J\r\n", "é\u{202e}𝕏", "../../x", "]]></script>", "python", "java", "pharo"];

/// A few edits, which put in these `words` or any byte, or copy or drop a stretch.
pub fn of_bytes(random: &mut Rng, sample: &str, words: &[&str]) -> Vec<u8> {
    let mut bytes = sample.as_bytes().to_vec();
    for _ in 0..random.u32(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.choice([0, 0, 1, 2, 8, 80]).unwrap());
        let word = random.choice(words).unwrap().as_bytes();
        let new = match random.u32(..16) {
            0 => vec![random.u8(..)],
            1 => word.repeat(random.usize(..600)),
            2 => {
                bytes.truncate(start);
                continue;
            }
            3..6 => Vec::new(),
            6..9 => bytes.iter().skip(random.usize(..=bytes.len())).take(60).copied().collect(),
            _ => word.to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Drops, repeats and swaps whole lines.
pub fn of_lines(random: &mut Rng, sample: &str) -> String {
    let mut lines: Vec<_> = sample.split_inclusive('\n').collect();
    for _ in 0..random.u32(1..5) {
        let [one, other] = [(); 2].map(|()| random.usize(..lines.len()));
        match random.u32(..3) {
            0 if lines.len() > 1 => _ = lines.remove(one),
            1 => lines.swap(one, other),
            _ => lines.insert(one, lines[other]),
        }
    }
    lines.concat()
}

/// Mostly keeps the shape that a reader expects, and changes what it means.
pub fn of_json(random: &mut Rng, sample: &Value) -> Value {
    let mut document = sample.clone();
    let mut pointers = Vec::new();
    list_pointers(sample, String::new(), &mut pointers);
    for _ in 0..random.choice([1, 1, 2, 3, 6]).unwrap() {
        let pointer = random.choice(&pointers).unwrap();
        let key = pointer.rsplit('/').find(|it| it.parse::<usize>().is_err()).unwrap_or_default();
        let role = |it: &str| it.trim_end_matches(char::is_numeric).len().eq(&it.len());
        let kin = pointers.iter().filter(|other| {
            role(other) == role(pointer)
                && other
                    .trim_end_matches(['/', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
                    .ends_with(key)
        });
        let donor = random.choice(kin.collect::<Vec<_>>()).and_then(|it| sample.pointer(it));
        let Some(value) = document.pointer_mut(pointer) else { continue };
        match donor.filter(|_| random.bool()) {
            Some(donor) => *value = donor.clone(),
            None => change(random, value),
        }
    }
    document
}

/// The same for a file with a value on each line, or else damage to its lines or its bytes.
pub fn of_json_lines(random: &mut Rng, sample: &str) -> Vec<u8> {
    match random.u32(..5) {
        0 => of_bytes(random, sample, &JSON_WORDS),
        1 => of_lines(random, sample).into_bytes(),
        _ => {
            let values = sample.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            let damaged = of_json(random, &values.collect());
            let lines = damaged.as_array().into_iter().flatten();
            lines.flat_map(|value| format!("{value}\n").into_bytes()).collect()
        }
    }
}

pub const JSON_WORDS: [&str; 12] =
    ["[", "]", "{\"a\":", "}", "\"", "\\ud800", ",", "\n", "9", "-", "1e999", "<<<<<<< ours\n"];

fn list_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    let mut descend = |key: &str, inner| {
        let key = key.replace('~', "~0").replace('/', "~1");
        list_pointers(inner, format!("{pointer}/{key}"), pointers);
    };
    match value {
        Value::Array(items) => (0..).zip(items).for_each(|(at, it)| descend(&at.to_string(), it)),
        Value::Object(fields) => fields.iter().for_each(|(key, it)| descend(key, it)),
        _ => {}
    }
    // A source's text is one value among thousands, and more can go wrong with it than with most.
    let weight = value.as_str().map_or(1, |text| 1 + text.len() / 40);
    pointers.extend(std::iter::repeat_n(pointer, weight));
}

fn change(random: &mut Rng, value: &mut Value) {
    match value {
        _ if random.u32(..20) == 0 => {
            *value = random.choice([json!(null), json!(-1), json!([[]]), json!({})]).unwrap();
        }
        Value::Number(number) => {
            let old = number.as_u64().unwrap_or(0);
            let near = old.saturating_add_signed(random.i64(-3..=3));
            let (lower, odd) = (random.u64(..=old), random.choice(NUMBERS).unwrap());
            *value = random.choice([near, near, lower, odd]).into();
        }
        Value::Bool(flag) => *flag = !*flag,
        // Its spans stay in range, and now mean something else.
        Value::String(text) if text.len() > 40 && random.u32(..8) > 0 => {
            let words = ["\n", "\r", " ", "#", "(", "}", "'", "\"", "é", "\t", "greenrot: allow("];
            let (word, at) = (random.choice(words).unwrap(), random.usize(..text.len()));
            if text.get(at..at + word.len()).is_some() {
                text.replace_range(at..at + word.len(), word);
            }
        }
        Value::String(text) => *text = random.choice(STRINGS).unwrap().to_owned(),
        Value::Array(items) if !items.is_empty() => {
            let at = random.usize(..items.len());
            match random.u32(..4) {
                0 => items.clear(),
                1 => _ = items.remove(at),
                2 => items.push(items[at].clone()),
                _ => random.shuffle(items),
            }
        }
        Value::Object(fields) if !fields.is_empty() && random.bool() => {
            let key = random.choice(fields.keys().cloned().collect::<Vec<_>>()).unwrap();
            fields.remove(&key);
        }
        Value::Object(fields) => {
            let (key, new) = random.choice(optional_fields()).unwrap();
            fields.insert(key.to_owned(), new);
        }
        _ => {}
    }
}

/// What samples leave out, as it is the default.
fn optional_fields() -> Vec<(&'static str, Value)> {
    let kinds = [
        json!("fail"),
        json!("skip"),
        json!({"define": 0}),
        json!({"define": 1}),
        json!({"exit": {"break": 255}}),
        json!({"exit": {"continue": 0}}),
        json!({"exit": "return-from-outermost"}),
        json!({"call": {"targets": []}}),
        json!({"call": {"targets": [[0, 0]]}}),
        json!({"choice": {"arms": []}}),
        json!({"loop": {"body": {}}}),
        json!({"try": {"body": {}, "handlers": []}}),
        json!({"assertion": {"flaw": "constant-false"}}),
        json!({"assertion": {"flaw": "always-true", "keyword": true}}),
        json!({"assertion": {"flaw": "unfinished"}}),
    ];
    let flags = ["lazy", "expects_failure", "empty", "partial", "unwatched_child", "other_thread"];
    let others = [
        ("parent", json!(0)),
        ("parent", json!(1)),
        ("fake", json!(0)),
        ("role", json!("shared-fixture")),
        ("problem", json!("")),
        ("asserts_disabled", json!([0])),
        ("unwatched", json!([0, 1, 4_000_000_000_u64])),
        ("outcomes", json!({"passed": 4_294_967_295_u64, "skipped": 4_294_967_295_u64})),
    ];
    let kinds = kinds.map(|kind| ("kind", kind));
    kinds.into_iter().chain(flags.map(|flag| (flag, json!(true)))).chain(others).collect()
}
