//! Reading what people write by hand: any editor's encoding, and any slip of the finger.

use std::path::Path;

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::de::DeserializeOwned;

const LARGEST_MIB: u64 = 256;
/// Deeper than any source nests, and shallow enough for greenrot's stacks.
const DEEPEST_JSON: usize = 10_000;

/// A file's text with LF line ends, from UTF-8, UTF-16 or Windows' "ANSI".
pub fn read(path: &Path) -> Result<String> {
    decode(&crate::files::read_at_most(path, LARGEST_MIB)?)
}

fn decode(bytes: &[u8]) -> Result<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=0x7f, 0, ..] => (UTF_16LE, 0),
        [0, 1..=0x7f, ..] => (UTF_16BE, 0),
        _ if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) if !text.contains('\0') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => bail!("it is not text in UTF-8 or UTF-16"),
    }
}

/// A name as greenrot spells its own: `fully-rotten` for `Fully_Rotten`.
pub fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// "did you mean `x`?", or else a list of what there is.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: &[S]) -> String {
    let wrong = canonical(wrong);
    let names = || known.iter().map(AsRef::as_ref);
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, name);
    let nearest = names().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let containing = || names().find(|name| wrong.len() > 3 && name.contains(&wrong));
    match nearest.filter(|name| likeness(name) > 0.8).or_else(containing) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", names().collect::<Vec<_>>().join(", ")),
    }
}

/// A model nests five levels of JSON for each level of source, more than the parser takes unasked.
pub fn parse_deep_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let mut parser = serde_json::Deserializer::from_slice(bytes);
    if depth(bytes) > DEEPEST_JSON {
        let refusal = format!("its JSON is nested more than {DEEPEST_JSON} deep, greenrot's limit");
        return Err(serde::de::Error::custom(refusal));
    }
    parser.disable_recursion_limit();
    let value = T::deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

fn depth(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::{decode, suggest};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() })]

        #[test]
        fn every_encoding_gives_the_same_text(lines in prop::collection::vec("[a-z=é€ ]{0,8}", 1..5)) {
            let (text, saved) = (format!("#{}", lines.join("\n")), format!("#{}", lines.join("\r\n")));
            let marked = format!("\u{feff}{saved}");
            let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let ansi = encoding_rs::WINDOWS_1252.encode(&saved).0.into_owned();
            for bytes in [marked.clone().into_bytes(), little(&marked), little(&saved), big, ansi] {
                // A few runs of Windows-1252 are also valid UTF-8, and those are read as UTF-8.
                prop_assume!(!saved.contains("é€€"));
                prop_assert_eq!(&decode(&bytes).unwrap(), &text);
            }
        }
    }

    #[test]
    fn a_suggestion_is_made_only_for_a_near_name() {
        let known = ["command", "test-roots"];
        assert_eq!(suggest("comand", &known), "did you mean `command`?");
        assert_eq!(suggest("roots", &known), "did you mean `test-roots`?");
        assert_eq!(suggest("jobs", &known), "use one of command, test-roots");
    }
}
