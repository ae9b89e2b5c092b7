//! Turns an edited text back into bytes, in whatever way the file's own text was.

use encoding_rs::*;

const BOM: &str = "\u{feff}";

#[rustfmt::skip]
const LEGACY: [&Encoding; 34] = [
    WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255,
    WINDOWS_1256, WINDOWS_1257, WINDOWS_1258, WINDOWS_874, ISO_8859_2, ISO_8859_3, ISO_8859_4,
    ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8, ISO_8859_10, ISO_8859_13, ISO_8859_14,
    ISO_8859_15, ISO_8859_16, KOI8_R, KOI8_U, IBM866, MACINTOSH, X_MAC_CYRILLIC, SHIFT_JIS, EUC_JP,
    ISO_2022_JP, EUC_KR, GBK, GB18030, BIG5,
];

#[derive(Debug, Clone, Copy)]
enum Scheme {
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
    Latin1,
    Legacy(&'static Encoding),
}

/// A way to write text that gives a file's exact bytes from its text. Edits add only ASCII and
/// what they copy from the file, so any such way is as good as the one that the file declares.
#[derive(Debug, Clone, Copy)]
pub struct Coding {
    scheme: Scheme,
    bom: bool,
}

impl Coding {
    pub fn of(text: &str, bytes: &[u8]) -> Option<Self> {
        let unicode =
            [Scheme::Utf8, Scheme::Utf16(u16::to_le_bytes), Scheme::Utf16(u16::to_be_bytes)];
        let unicode = unicode.into_iter().flat_map(|it| [(it, false), (it, true)]);
        let others = [Scheme::Latin1].into_iter().chain(LEGACY.map(Scheme::Legacy));
        let mut codings =
            unicode.chain(others.map(|it| (it, false))).map(|(scheme, bom)| Self { scheme, bom });
        codings.find(|coding| coding.encode(text).is_some_and(|encoded| encoded == bytes))
    }

    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.bom { BOM } else { "" }, text].concat();
        match self.scheme {
            Scheme::Utf8 => Some(text.into_bytes()),
            Scheme::Utf16(bytes_of) => Some(text.encode_utf16().flat_map(bytes_of).collect()),
            Scheme::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect(),
            Scheme::Legacy(encoding) => {
                let (bytes, _, unmappable) = encoding.encode(&text);
                (!unmappable).then(|| bytes.into_owned())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Coding;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn an_edited_text_is_written_in_the_files_own_encoding(
            text in "[a-zЖя€ \n]{0,12}",
            encoding in prop::sample::select(vec![encoding_rs::UTF_8, encoding_rs::WINDOWS_1251, encoding_rs::GB18030]),
        ) {
            let coding = Coding::of(&text, &encoding.encode(&text).0).unwrap();
            let edited = format!("x{text}{text}");
            prop_assert_eq!(coding.encode(&edited).unwrap(), encoding.encode(&edited).0.into_owned());
        }
    }
}
