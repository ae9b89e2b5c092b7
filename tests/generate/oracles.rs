//! What a suite asserts beyond coverage: deeper state, other results, and laws.

use crate::harness::{generate, one_class};

const CODE: &str = r#"
public final class Code {
    private final int value;
    public Code(int value) { this.value = value; }
    public static String encode(long number) { return Long.toString(number, 36) + "!"; }
    public static long decode(String text) { return Long.parseLong(text.replace("!", ""), 36); }
    public static long size(String text) { return text.length(); }
    @Override public boolean equals(Object other) { return other instanceof Code && ((Code) other).value == value; }
    @Override public int hashCode() { return value; }
}
"#;

#[test]
fn equal_objects_and_round_trips_are_checked() {
    let suite = generate(&one_class("Code", CODE), "Code --criteria contract --budget 100evals");
    suite
        .assert_holds("assertEquals(code, code2);")
        .assert_holds("assertEquals(code.hashCode(), code2.hashCode());")
        .assert_holds("void decodeUndoesEncode()")
        .assert_lacks("sizeUndoes");
    assert_eq!(suite.report["tests_with_equal_objects_of_unequal_hash"], serde_json::json!([]));
}

#[test]
fn equal_objects_with_different_hash_codes_are_reported() {
    let project = one_class("Code", &CODE.replace("@Override public int hashCode", "int hash"));
    let suite = generate(&project, "Code --criteria contract --budget 100evals");
    suite
        .assert_holds("// These are equal, but their hash codes are not.")
        .assert_lacks(".hashCode()");
    let named = &suite.report["tests_with_equal_objects_of_unequal_hash"];
    let first = named[0].as_str().unwrap();
    assert!(first.starts_with("newCode"), "{named}");
    suite.assert_holds(&format!("void {first}()"));
}

const SHOP: &str = r#"
public class Shop {
    public static class Address { public int getFloor() { return 3; } }
    public static class Owner { private final Address home = new Address(); public Address getHome() { return home; } }
    private Shop() {}
    public static Object owner() { return new Owner(); }
    public static int sign(int x) { return Integer.signum(x); }
    public static Till till() { return new Till(); }
}
class Till { int ring(int cents) { return 42; } }
"#;

#[test]
fn other_results_are_kept_and_what_a_call_gives_is_looked_into() {
    let project = one_class("Shop", SHOP);
    let plain = generate(&project, "Shop --criteria line --budget 500evals");
    plain
        .assert_holds("assertEquals(3, ((Shop.Owner) result).getHome().getFloor());")
        .assert_lacks("ring(");
    assert_eq!(plain.source.matches("Shop.sign(").count(), 1);

    let varied = generate(&project, "Shop --criteria line,result --budget 500evals");
    varied.assert_holds("assertEquals(42, till.ring(");
    assert_eq!(varied.source.matches("Shop.sign(").count(), 3, "{}", varied.source);
}

#[test]
fn a_getter_that_writes_to_another_object_of_the_test_is_not_asserted() {
    let source = "import java.io.*;\npublic class Log { private final OutputStream out;\n\
        public Log(ByteArrayOutputStream sink) { sink.write(7); out = new DataOutputStream(sink); }\n\
        public int mark() throws IOException { out.write(1); return 5; } }";
    let suite = generate(&one_class("Log", source), "Log --criteria line --budget 500evals");
    suite.assert_none_dropped().assert_holds("new byte[] {7, 1}").assert_lacks("{7, 1, 1");
    assert_eq!(suite.source.matches(".mark()").count(), 1, "{}", suite.source);
}

#[test]
fn looking_at_an_input_does_not_move_the_buffer_behind_it() {
    let source = "import java.nio.CharBuffer;\n\
        public class Scribe { private Scribe() {} public static char[] sign(Pen pen) { pen.out.put('x'); return pen.out.array(); } }\n\
        class Pen { final CharBuffer out = CharBuffer.allocate(3); int mark() { out.put('!'); return 5; } }";
    let suite = generate(&one_class("Scribe", source), "Scribe --criteria line --budget 500evals");
    suite.assert_none_dropped().assert_holds("new char[] {'x', ");
}
