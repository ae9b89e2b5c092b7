//! Draws numbers and strings at random or from pools of constants, and mutates them.

use std::collections::HashSet;

use fastrand::Rng;

use super::patterns::Pattern;
use super::random::{chance, pick};
use super::tokens::{Grammar, numeral};
use crate::api::{Api, Constants};
use crate::case::Value;
use crate::context::Context;
use crate::types::Primitive;

const DYNAMIC_POOL: usize = 50;
const LONGEST_TEXT: usize = 120;
const ODD_CHARACTERS: [char; 11] =
    ['\u{1f600}', '\u{a0}', '\u{ffff}', '\n', '\t', '\r', '\0', ' ', 'é', '\u{2028}', '€'];

#[derive(Default)]
struct Pool {
    numbers: Vec<i64>,
    reals: Vec<f64>,
    texts: Vec<String>,
    /// The numbers that may well be characters, as bytecode does not tell them apart.
    characters: Vec<char>,
}

impl Pool {
    fn of(constants: &Constants) -> Self {
        Self {
            numbers: constants.numbers.clone(),
            reals: constants.real_bits.iter().map(|bits| f64::from_bits(*bits as u64)).collect(),
            texts: constants.texts.clone(),
            characters: constants.numbers.iter().filter_map(|it| character(*it)).collect(),
        }
    }

    fn mined(values: Vec<&Value>) -> Self {
        let (mut pool, mut seen) = (Self::default(), HashSet::new());
        for value in values.into_iter().filter(|value| seen.insert(*value)) {
            match value {
                Value::Number(Primitive::Char, unit) => pool.characters.extend(character(*unit)),
                Value::Number(Primitive::Double, bits) => {
                    pool.reals.push(f64::from_bits(*bits as u64))
                }
                Value::Number(_, number) => pool.numbers.push(*number),
                Value::Text(text) => pool.texts.push(text.clone()),
                _ => {}
            }
        }
        pool
    }
}

fn character(number: i64) -> Option<char> {
    let is_likely = matches!(number, 9 | 10 | 13 | 32..=0xffff);
    char::from_u32(number.try_into().ok()?).filter(|_| is_likely)
}

pub struct Literals {
    /// Constants from the class under test, from related classes, and from run-time comparisons.
    pools: [Pool; 3],
    /// Literals from the existing tests that name the class, and from all existing tests.
    mined: [Pool; 2],
    /// Grammars built from the tokens of the class under test, and of related classes.
    grammars: Vec<Grammar>,
    /// The regular expressions of the class under test, and of related classes.
    patterns: [Vec<Pattern>; 2],
}

/// The value that Java's cast to this type gives.
pub fn integer(kind: Primitive, value: i64) -> Value {
    let value = match kind {
        Primitive::Boolean => value & 1,
        Primitive::Char => (value as u16).into(),
        Primitive::Byte => (value as i8).into(),
        Primitive::Short => (value as i16).into(),
        Primitive::Int => (value as i32).into(),
        Primitive::Long => value,
        Primitive::Float | Primitive::Double => return real(kind, value as f64),
    };
    Value::Number(kind, value)
}

pub fn real(kind: Primitive, value: f64) -> Value {
    let value = if kind == Primitive::Float { (value as f32).into() } else { value };
    Value::Number(kind, if value.is_nan() { f64::NAN } else { value }.to_bits() as i64)
}

impl Literals {
    pub fn new(api: &Api, context: &Context) -> Self {
        let pools = [Pool::of(&api.own_constants), Pool::of(&api.other_constants), Pool::default()];
        let (own, others) = (&api.own_constants, &api.other_constants);
        let related = Grammar::of(&others.tokens, &[]);
        let mixed = related.as_ref().and_then(|it| it.with_words(&own.tokens, &own.texts));
        let grammars = [Grammar::of(&own.tokens, &own.texts), mixed, related];
        let mined = context.literals(api.target_name()).map(Pool::mined);
        let patterns = [own, others]
            .map(|it| it.patterns.iter().filter_map(|source| Pattern::of(source)).collect());
        Self { pools, mined, grammars: grammars.into_iter().flatten().collect(), patterns }
    }

    /// Adds an operand of a run-time comparison to the dynamic pool.
    pub fn learn(&mut self, rng: &mut Rng, seen: Value) {
        fn keep<T: PartialEq>(rng: &mut Rng, pool: &mut Vec<T>, value: T) {
            if pool.contains(&value) {
                return;
            } else if pool.len() == DYNAMIC_POOL {
                pool.swap_remove(rng.usize(..DYNAMIC_POOL));
            }
            pool.push(value);
        }
        let pool = &mut self.pools[2];
        match seen {
            Value::Number(Primitive::Double, bits) => {
                keep(rng, &mut pool.reals, f64::from_bits(bits as u64));
            }
            Value::Number(_, number) => {
                keep(rng, &mut pool.numbers, number);
                character(number).into_iter().for_each(|it| keep(rng, &mut pool.characters, it));
            }
            Value::Text(text) => keep(rng, &mut pool.texts, text),
            _ => {}
        }
    }

    fn pooled<T: Clone>(&self, rng: &mut Rng, part: impl Fn(&Pool) -> &Vec<T>) -> Option<T> {
        let mined =
            part(&self.mined[usize::from(part(&self.mined[0]).is_empty() || chance(rng, 0.3))]);
        if !mined.is_empty() && chance(rng, 0.4) {
            return pick(rng, mined).cloned();
        }
        let first = &self.pools[[0, 0, 1, 2, 2][rng.usize(..5)]];
        pick(rng, part(first)).or_else(|| pick(rng, part(&self.pools[0]))).cloned()
    }

    pub fn number(&self, rng: &mut Rng, kind: Primitive) -> Value {
        match kind {
            Primitive::Boolean => integer(kind, rng.i64(0..2)),
            Primitive::Char => integer(kind, self.character(rng) as i64),
            Primitive::Float | Primitive::Double => real(kind, self.fraction(rng, kind)),
            _ => integer(kind, self.whole(rng, kind)),
        }
    }

    fn whole(&self, rng: &mut Rng, kind: Primitive) -> i64 {
        let most = match kind {
            Primitive::Byte => i8::MAX.into(),
            Primitive::Short => i16::MAX.into(),
            Primitive::Int => i32::MAX.into(),
            _ => i64::MAX,
        };
        match rng.u8(..20) {
            0..8 => self.pooled(rng, |pool| &pool.numbers).unwrap_or(0),
            8..15 => rng.i64(-1..6),
            15 => [most, -most - 1][rng.usize(..2)],
            _ => rng.i64(-2048..=2048),
        }
    }

    fn fraction(&self, rng: &mut Rng, kind: Primitive) -> f64 {
        let most = if kind == Primitive::Float { f32::MAX.into() } else { f64::MAX };
        match rng.u8(..10) {
            0..3 => self.pooled(rng, |pool| &pool.reals).unwrap_or(0.5),
            3..6 => self.whole(rng, Primitive::Int) as f64,
            6..8 => [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, most][rng.usize(..5)],
            _ => rng.i32(-204_800..=204_800) as f64 / 100.0,
        }
    }

    fn character(&self, rng: &mut Rng) -> char {
        match rng.u8(..20) {
            0..10 => self.pooled(rng, |pool| &pool.characters).unwrap_or_else(|| rng.lowercase()),
            10..14 => rng.alphanumeric(),
            14 | 15 => ODD_CHARACTERS[rng.usize(..ODD_CHARACTERS.len())],
            _ => rng.char(' '..='~'),
        }
    }

    fn grammar(&self, rng: &mut Rng) -> Option<&Grammar> {
        if chance(rng, 0.4) { self.grammars.first() } else { pick(rng, &self.grammars) }
    }

    fn structured(&self, rng: &mut Rng) -> Option<String> {
        Some(self.grammar(rng)?.text(rng))
    }

    /// Words, or one piece repeated, to about the length of a constant such as a line's width.
    fn long_text(&self, rng: &mut Rng) -> String {
        let limit = self.pooled(rng, |pool| &pool.numbers).filter(|it| (8..200).contains(it));
        let length = limit.unwrap_or(40) as usize + rng.usize(..3) - 1;
        let piece = if rng.bool() { "abc de ".to_owned() } else { self.piece(rng) };
        piece.chars().cycle().take(length).collect()
    }

    /// Occasionally returns a string that matches one of the code's regular expressions.
    fn matching(&self, rng: &mut Rng) -> Option<String> {
        let mut shares = self.patterns.iter().zip([0.15, 0.03]);
        let (patterns, _) = shares.find(|(all, share)| !all.is_empty() && chance(rng, *share))?;
        Some(pick(rng, patterns)?.sample(rng))
    }

    /// A fragment of a string: a regex match, a constant, a number or one character.
    fn piece(&self, rng: &mut Rng) -> String {
        if let Some(text) = self.matching(rng) {
            return text;
        }
        match rng.u8(..10) {
            0..2 => self.pooled(rng, |pool| &pool.texts).unwrap_or_default(),
            2 if rng.bool() => numeral(rng).to_owned(),
            2 => self.whole(rng, Primitive::Long).to_string(),
            3 if chance(rng, 0.3) => self.structured(rng).unwrap_or_default(),
            4 | 5 if let Some(tag) = self.grammar(rng).and_then(|it| it.tag(rng)) => tag,
            _ => self.character(rng).to_string(),
        }
    }

    pub fn text(&self, rng: &mut Rng) -> String {
        let text = self.matching(rng).unwrap_or_else(|| self.free_text(rng));
        text.chars().take(2 * LONGEST_TEXT).collect()
    }

    fn free_text(&self, rng: &mut Rng) -> String {
        match rng.u8(..if self.grammars.is_empty() { 21 } else { 31 }) {
            0 => String::new(),
            19 if rng.bool() => self.long_text(rng),
            20 => numeral(rng).to_owned(),
            21.. => self.structured(rng).unwrap_or_default(),
            1..9 => self.pooled(rng, |pool| &pool.texts).unwrap_or_else(|| self.piece(rng)),
            9..11 => self.whole(rng, Primitive::Long).to_string(),
            11..13 => (0..rng.usize(1..8)).map(|_| rng.lowercase()).collect(),
            _ => (0..rng.usize(1..8)).map(|_| self.piece(rng)).collect(),
        }
    }

    /// Mutates a number. Step sizes vary widely, so that both far and near goals are within reach.
    pub fn nudged_number(&self, rng: &mut Rng, kind: Primitive, bits: i64) -> Value {
        if kind == Primitive::Boolean {
            return integer(kind, !bits);
        } else if chance(rng, 0.2) {
            return self.number(rng, kind);
        }
        let sign = if rng.bool() { 1 } else { -1 };
        if kind.is_real() {
            let old = f64::from_bits(bits as u64);
            let scale = 10f64.powi(rng.i32(-6..7));
            let step = f64::from(sign * rng.i32(1..10)) * scale;
            let rounded = (old / scale).round() * scale;
            return real(kind, if chance(rng, 0.2) { rounded } else { old + step });
        }
        let widest = if kind == Primitive::Long { 48 } else { 28 };
        let width = if rng.bool() { rng.u32(0..4) } else { rng.u32(0..widest) };
        integer(kind, bits.wrapping_add(i64::from(sign) * rng.i64(1..=1 << width)))
    }

    pub fn nudged_text(&self, rng: &mut Rng, text: &str) -> String {
        if chance(rng, 0.08) {
            return self.text(rng);
        }
        let mut characters: Vec<char> = text.chars().collect();
        loop {
            self.edit(rng, &mut characters);
            if chance(rng, 0.7) {
                characters.truncate(LONGEST_TEXT.max(text.len()).min(2 * LONGEST_TEXT));
                return characters.into_iter().collect();
            }
        }
    }

    fn edit(&self, rng: &mut Rng, text: &mut Vec<char>) {
        let length = text.len();
        let at = rng.usize(..length.max(1));
        match if length == 0 { 0 } else { rng.u8(..12) } {
            0..2 => text.extend(self.piece(rng).chars()),
            2..5 => _ = text.splice(at..at, self.piece(rng).chars()),
            5..7 => text[at] = self.character(rng),
            7..9 => {
                let step = rng.i32(1..=1 << rng.clone().u8(0..5)) * if rng.bool() { 1 } else { -1 };
                let near = (text[at] as u32).checked_add_signed(step).and_then(char::from_u32);
                text[at] = near.unwrap_or(text[at]);
            }
            9 => _ = text.remove(at),
            10 => _ = text.drain(at..rng.usize(at + 1..=length)),
            _ => {
                let copy = text[at..rng.usize(at + 1..=length)].to_vec();
                let to = rng.usize(..=length);
                text.splice(to..to, copy);
            }
        }
    }
}
