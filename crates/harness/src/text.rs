//! Turns the bytes of a file into text, and edited text back into bytes.

use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::files::read_at_most;

pub const LARGEST_MIB: u64 = 256;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Encoding {
    /// ISO 8859-1 itself. `encoding_rs` follows the web, where that name means Windows-1252.
    Latin1,
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub const UTF_8: Self = Self::Other(UTF_8);

    /// Detects the encoding from the BOM, or else guesses it. UTF-8 is the default, but version 1
    /// of the configuration and baseline formats also allows UTF-16 and Windows-1252 without a BOM.
    pub fn of(bytes: &[u8]) -> Self {
        Self::Other(match (encoding_rs::Encoding::for_bom(bytes), bytes) {
            (Some((declared, _)), _) => declared,
            (_, [1..=0x7f, 0, ..]) => UTF_16LE,
            (_, [0, 1..=0x7f, ..]) => UTF_16BE,
            _ if str::from_utf8(bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        })
    }

    /// The text without its BOM, and whether some of the bytes were malformed.
    pub fn decode(self, bytes: &[u8]) -> (String, bool) {
        let (text, malformed) = match self {
            Self::Latin1 => (encoding_rs::mem::decode_latin1(bytes), false),
            Self::Other(encoding) => encoding.decode_with_bom_removal(bytes),
        };
        (text.into_owned(), malformed)
    }

    /// The bytes of the text, with the BOM of the `original` file if that had one. It is `None` if
    /// the encoding lacks one of the characters.
    pub fn encode(self, text: &str, original: &[u8]) -> Option<Vec<u8>> {
        let bom = encoding_rs::Encoding::for_bom(original).map_or(0, |(_, length)| length);
        let bytes = match self {
            Self::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>()?,
            // `encoding_rs` cannot encode UTF-16.
            Self::Other(it) if it == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::Other(it) if it == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Self::Other(it) => Some(it.encode(text)).filter(|(.., lossy)| !lossy)?.0.into_owned(),
        };
        Some([&original[..bom], &bytes].concat())
    }
}

/// Reads a hand-written file, such as a configuration, and converts its line endings to LF.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, LARGEST_MIB)?;
    let (text, malformed) = Encoding::of(&bytes).decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not text in UTF-8 or UTF-16");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Encoding;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), ..Config::default() })]

        #[test]
        fn every_encoding_gives_the_same_text_and_its_own_bytes_back(text in "#[a-z=é \r\n]{0,20}") {
            let marked = format!("\u{feff}{text}");
            let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let ansi = encoding_rs::WINDOWS_1252.encode(&text).0.into_owned();
            for bytes in [marked.clone().into_bytes(), little(&marked), little(&text), big, ansi] {
                let encoding = Encoding::of(&bytes);
                prop_assert_eq!(encoding.decode(&bytes), (text.clone(), false));
                prop_assert_eq!(encoding.encode(&text, &bytes), Some(bytes));
            }
        }
    }

    #[test]
    fn a_character_that_the_encoding_lacks_is_refused() {
        assert_eq!(Encoding::Latin1.encode("€", b""), None);
        assert_eq!(Encoding::Other(encoding_rs::KOI8_R).encode("é", b""), None);
    }
}
