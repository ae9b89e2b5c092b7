//! Values as Java literals, in ASCII, so that no source encoding can change them.

use crate::class_names::simple_name;
use crate::oracle::Expected;
use crate::types::Primitive;

fn escaped(unit: u16, quote: char) -> String {
    match char::from_u32(unit.into()) {
        Some('\n') => "\\n".to_owned(),
        Some('\r') => "\\r".to_owned(),
        Some('\t') => "\\t".to_owned(),
        Some(plain) if plain == quote || plain == '\\' => format!("\\{plain}"),
        Some(plain @ ' '..='~') => plain.to_string(),
        _ => format!("\\u{unit:04x}"),
    }
}

pub fn text_literal(text: &str) -> String {
    format!("\"{}\"", text.encode_utf16().map(|unit| escaped(unit, '"')).collect::<String>())
}

/// Describes a value for a message. The result is not always valid Java.
pub fn shown(expected: &Expected) -> String {
    match expected {
        Expected::Null => "null".to_owned(),
        Expected::Some => "an object".to_owned(),
        Expected::Same(_) => "an object that the test has already".to_owned(),
        Expected::Number(kind, bits) => number(*kind, *bits),
        Expected::Text(value) => text_literal(value),
        Expected::Constant(class, name) => format!("{}.{name}", simple_name(class)),
        Expected::Called(called) => format!("{} calls of {}()", called.times, called.method),
        Expected::Array(_, elements) | Expected::Items(elements) => {
            format!("{{{}}}", elements.iter().map(shown).collect::<Vec<_>>().join(", "))
        }
        Expected::Sign(sign) => {
            format!("a {} number", if *sign < 0 { "negative" } else { "positive" })
        }
        Expected::Length(length) => format!("an array of {length}"),
        Expected::Equal(_, true) => "equal to another object".to_owned(),
        Expected::Equal(_, false) => "equal to another object, with another hash code".to_owned(),
        Expected::Unequal(_) => "unequal to another object".to_owned(),
    }
}

pub fn number(kind: Primitive, bits: i64) -> String {
    match (kind, bits) {
        (Primitive::Boolean, _) => (bits != 0).to_string(),
        (Primitive::Char, _) => format!("'{}'", escaped(bits as u16, '\'')),
        (Primitive::Byte | Primitive::Short, _) => format!("({}) {bits}", kind.keyword()),
        (Primitive::Int, 0x7fff_ffff) => "Integer.MAX_VALUE".to_owned(),
        (Primitive::Int, -0x8000_0000) => "Integer.MIN_VALUE".to_owned(),
        (Primitive::Int, _) => bits.to_string(),
        (Primitive::Long, i64::MAX) => "Long.MAX_VALUE".to_owned(),
        (Primitive::Long, i64::MIN) => "Long.MIN_VALUE".to_owned(),
        (Primitive::Long, _) => format!("{bits}L"),
        (Primitive::Float | Primitive::Double, _) => real(kind, f64::from_bits(bits as u64)),
    }
}

fn real(kind: Primitive, value: f64) -> String {
    let is_float = kind == Primitive::Float;
    let (class, most) = if is_float { ("Float", f32::MAX.into()) } else { ("Double", f64::MAX) };
    match value {
        _ if value.is_nan() => format!("{class}.NaN"),
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ if value == most => format!("{class}.MAX_VALUE"),
        _ if is_float => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Decodes a string literal's body as javac does.
    fn read(body: &str) -> Vec<u16> {
        let (mut units, mut rest) = (Vec::new(), body.chars());
        while let Some(next) = rest.next() {
            assert!((' '..='~').contains(&next) && next != '"');
            units.push(match if next == '\\' { rest.next() } else { None } {
                Some('u') => {
                    let digits: String = rest.by_ref().take(4).collect();
                    let unit = u16::from_str_radix(&digits, 16).unwrap();
                    // javac expands these before it reads tokens, so they would end the literal.
                    assert!(![0x0a, 0x0d, 0x22, 0x5c].contains(&unit));
                    unit
                }
                Some('n') => 0x0a,
                Some('r') => 0x0d,
                Some('t') => 0x09,
                other => other.unwrap_or(next) as u16,
            });
        }
        units
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_string_reads_back(original in "(?s)(.|[\\\\\"\n\r\tu0])*") {
            let literal = text_literal(&original);
            prop_assert_eq!(read(&literal[1..literal.len() - 1]), original.encode_utf16().collect::<Vec<_>>());
        }
    }

    #[test]
    fn numbers_keep_their_type_and_sign() {
        let bits = |value: f64| value.to_bits() as i64;
        assert_eq!(number(Primitive::Double, bits(-0.0)), "-0.0");
        assert_eq!(number(Primitive::Float, bits(0.1f32.into())), "0.1f");
        assert_eq!(number(Primitive::Byte, -3), "(byte) -3");
        assert_eq!(number(Primitive::Char, 0x27), r"'\''");
    }
}
