//! Inputs that come from the project: its tests, its resources, and the tokens in its code.

use crate::harness::{generate, greenrot, one_class};
use crate::support::run;

/// Hashes hide the values from every distance and every pool.
const VAULT: &str = r#"
public class Vault {
    private int state;
    public void turn(int by) { state = state * 31 + Integer.toString(by).hashCode(); }
    public String open(java.io.BufferedReader key) throws java.io.IOException {
        return ("" + state + key.readLine()).hashCode() == HASH ? "open" : "shut";
    }
    public static int word(String text) { return text.hashCode() == WORD ? 1 : 0; }
    public static int kind(Object value) { return value.getClass().getName().hashCode() == KIND ? 1 : 0; }
}
"#;

const EXISTING: &str = r#"
import java.util.BitSet;

class VaultTest {
    private Vault vault;
    @BeforeEach void setUp() { vault = new Vault(); }
    @Test void opens() throws Exception {
        vault.turn(3);
        vault.turn(-8);
        vault.turn(5);
        assertEquals("open", vault.open(reader("sesame" + "!")));
    }
    @Test void other() { Object bits = new BitSet(); }
}
"#;

fn java_hash(text: &str) -> i32 {
    text.bytes().fold(0, |hash: i32, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

#[test]
fn seed_from_brings_calls_literals_and_types_that_the_search_cannot_find() {
    let state = ["3", "-8", "5"].into_iter().fold(0, |state, by| state * 31 + java_hash(by));
    let source = VAULT
        .replace("HASH", &java_hash(&format!("{state}sesame!")).to_string())
        .replace("WORD", &java_hash("from a resource").to_string())
        .replace("KIND", &java_hash("java.util.BitSet").to_string());
    let project = one_class("Vault", &source)
        .with("tests/VaultTest.java", EXISTING)
        .with("tests/data/words.txt", "\u{feff}first\r\nfrom a resource\r\n")
        .with("tests/data/image.bin", b"\0\xff\0");
    let words = "Vault --criteria branch --budget 3000evals";
    let (plain, seeded) =
        (generate(&project, words), generate(&project, &format!("{words} --seed-from tests")));
    for proof in [
        r#"assertEquals("open", "#,
        r#"Vault.word("from a resource")"#,
        "assertEquals(1, Vault.kind(",
    ] {
        plain.assert_lacks(proof);
        seeded.assert_holds(proof);
    }

    std::fs::create_dir(project.root.join("empty")).unwrap();
    for (path, message) in [
        ("test", "there is no `test` to seed from"),
        ("empty", "`empty` holds no Java source and no text"),
        // Our own suites would only hand a search its last results.
        ("generated-tests", "holds no Java source and no text"),
    ] {
        run(&mut greenrot(&project, 17, &format!("generate Vault --seed-from {path}")))
            .assert_code(2)
            .assert_says(message);
    }
}

/// It wants balanced brackets, three deep, around two pairs; and a random search has no distance to follow.
const NESTED: &str = r#"
import java.io.*;

public class Nested {
    public static int depth(InputStream in) throws IOException {
        int depth = 0, deepest = 0, pairs = 0, last = 0;
        for (int c; (c = in.read()) >= 0; last = c) {
            if (c == '(') deepest = Math.max(deepest, ++depth);
            else if (c == ')') depth--;
            else if (c == '=' && Character.isLetterOrDigit(last) && depth > 0) pairs++;
            if (depth < 0) return 0;
        }
        return depth == 0 && last == ')' && deepest > 2 && pairs > 1 ? 1 : 0;
    }
}
"#;

#[test]
fn a_stream_is_fed_strings_built_from_the_codes_own_tokens() {
    let words = "Nested --criteria branch --algorithm random --budget 3000evals";
    generate(&one_class("Nested", NESTED), words)
        .assert_holds("assertEquals(1, Nested.depth(")
        .assert_holds(r#")".getBytes(StandardCharsets.UTF_8)"#);
}
