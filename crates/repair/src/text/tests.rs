use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Text;
use crate::apply::apply;
use crate::edit::Edit;

const TEXT: &str = "([a-cé ]{0,6}(\n|\r\n|\r)){0,6}[a-c ]{0,3}";

#[test]
fn overlapping_edits_are_refused() {
    assert!(apply("abc", &[Edit::delete(0..2), Edit::insert(1, "x")]).is_none());
    assert_eq!(
        apply("abc", &[Edit::delete(0..2), Edit::insert(0, "x"), Edit::insert(2, "y")]).unwrap().0,
        "xyc"
    );
}

#[test]
fn of_two_new_lines_below_one_the_deeper_comes_first() {
    let text = Text("a\r\n");
    let below = |lines| text.insert_below(0, "", lines);
    let edits = [below("\nouter"), below("else:").into_clause(), below("  inner")];
    assert_eq!(apply(text.0, &edits).unwrap().0, "a\r\n  inner\r\nelse:\r\n\r\nouter\r\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn indenting_and_dedenting_gives_the_text_back(text in TEXT) {
        let deeper = Text(&text).reindented(0..text.len(), ("", "\t"), &[]);
        prop_assert_eq!(Text(&deeper).reindented(0..deeper.len(), ("\t", ""), &[]), text);
    }

    #[test]
    fn the_lines_of_a_literal_never_move(text in TEXT) {
        let text = format!("'{text}'");
        let whole = 0..text.len();
        let deeper = Text(&text).reindented(whole.clone(), ("", "\t"), std::slice::from_ref(&whole));
        prop_assert_eq!(deeper, format!("\t{text}"));
    }
}
