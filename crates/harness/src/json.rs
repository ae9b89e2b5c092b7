//! Reads JSON that is nested deeply, up to a limit.

use serde::de::DeserializeOwned;

/// Deeper than any source nests, and shallow enough for greenrot's stacks.
const DEEPEST_JSON: usize = 10_000;

/// Parses JSON beyond serde_json's depth limit. A model nests five levels for each level of source.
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
