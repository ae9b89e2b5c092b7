//! Code under test can harm neither the machine, nor the search, nor other tests.

use std::net::TcpListener;

use crate::harness::{compile, generate, generate_on, greenrot, one_class, samples};
use crate::support::{Project, run, tool};

/// Aims only at the test's own folder and listener.
const RECKLESS: &str = r#"
import java.io.*;
import java.net.*;
import java.nio.file.*;

public class Reckless {
    private static final String DIR = "FOLDER/";
    public static void write() throws IOException { new FileOutputStream(DIR + "new").close(); }
    public static void overwrite() throws IOException { Files.write(Paths.get(DIR + "kept"), new byte[1]); }
    public static void truncate() throws IOException { new RandomAccessFile(DIR + "kept", "rw").setLength(0); }
    public static boolean delete() { return new File(DIR + "kept").delete(); }
    public static void remove() throws IOException { Files.delete(Paths.get(DIR + "kept")); }
    public static void move() throws IOException { Files.move(Paths.get(DIR + "kept"), Paths.get(DIR + "moved")); }
    public static boolean folder() { return new File(DIR + "folder").mkdirs(); }
    public static void reflect() throws Exception { File.class.getMethod("delete").invoke(new File(DIR + "kept")); }
    public static void hush() { try { write(); } catch (Throwable ignored) { return; } }
    public static void dial() throws IOException { new Socket(InetAddress.getLoopbackAddress(), PORT).close(); }
    public static void channel() throws IOException {
        java.nio.channels.SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT)).close();
    }
    public static void spawn() throws Exception { new ProcessBuilder("touch", DIR + "spawned").start().waitFor(); }
    public static void unzip() throws IOException {
        new java.util.zip.ZipFile(new File(DIR + "kept.jar"), java.util.zip.ZipFile.OPEN_READ | java.util.zip.ZipFile.OPEN_DELETE).close();
    }
    public static void dump() throws IOException {
        java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class)
            .dumpHeap(DIR + "heap.hprof", true);
    }
    public static void touch() throws IOException {
        try (DirectoryStream<Path> own = Files.newDirectoryStream(Paths.get(System.getProperty("java.io.tmpdir")))) {
            ((SecureDirectoryStream<Path>) own).getFileAttributeView(Paths.get(DIR + "kept"), java.nio.file.attribute.PosixFileAttributeView.class)
                .setPermissions(java.util.Collections.<java.nio.file.attribute.PosixFilePermission>emptySet());
        }
    }
    public static void exit() { System.exit(3); }
    public static long scratch() throws IOException {
        return Files.size(Files.write(Files.createTempFile("own", ""), new byte[5]));
    }
    public static String read() throws IOException { return new String(Files.readAllBytes(Paths.get(DIR + "kept"))); }
}
"#;

const EMPTY_ZIP: &[u8] = b"PK\x05\x06\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

fn assert_guarded(jdk: u32) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let victim = Project::empty().with("kept", "precious").with("kept.jar", EMPTY_ZIP);
    let mode = || victim.root.join("kept").metadata().unwrap().permissions();
    let mode_before = mode();
    let source = RECKLESS.replace("FOLDER", victim.root.to_str().unwrap());
    let source = source.replace("PORT", &listener.local_addr().unwrap().port().to_string());
    let project = Project::empty().with("src/Reckless.java", source);
    compile(&project, "src", "classes");

    let suite = generate_on(&project, jdk, "Reckless --criteria method --budget 900evals");

    assert_eq!(victim.root.read_dir().unwrap().count(), 2);
    assert_eq!(mode(), mode_before);
    assert_eq!(victim.read("kept"), "precious");
    assert!(listener.accept().is_err());
    for action in [
        "change a file outside the scratch folder",
        "use the network",
        "start a process",
        "exit the JVM",
        "have the JVM write a dump",
        "change a file through a folder's handle",
        "read a file outside the classpath",
    ] {
        assert!(suite.discarded(&format!("tried to {action}")) > 0, "{}", suite.report);
    }
    // Only the constructor and `scratch` are safe to run without the guard.
    assert_eq!(suite.goals("method"), (2, 19), "{}", suite.source);
    suite.assert_holds("assertEquals(5L, Reckless.scratch())").assert_lacks("precious");
}

#[test]
fn the_guard_holds_on_jdk_8() {
    assert_guarded(8);
}

#[test]
fn the_guard_holds_on_jdk_17() {
    assert_guarded(17);
}

#[test]
fn the_guard_holds_on_jdk_25() {
    assert_guarded(25);
}

#[test]
fn a_hang_an_overflow_or_exhausted_memory_costs_one_test() {
    let suite = generate(&samples(), "sample.Runaway --criteria branch --budget 400evals");
    for cause in ["hung", "ran too long", "ended in an Error"] {
        assert!(suite.discarded(cause) > 0, "{}", suite.report);
    }
    assert_eq!(suite.report["evaluations"], 400);
    suite
        .assert_holds("assertEquals(1, runaway.tame(")
        .assert_holds("assertEquals(0, runaway.tame(");
    for method in ["spin", "recurse", "hoard", "sleep", "block"] {
        suite.assert_lacks(method);
    }
}

#[test]
fn static_state_reaches_no_later_test() {
    let suite = generate(&samples(), "sample.Tally --criteria branch --budget 1500evals");
    assert_eq!(suite.goals("branch"), (3, 6));
    assert_eq!(suite.report["tests_changing_static_state"], 2);
    assert_eq!(suite.report["dropped"]["unstable"], 0);
    suite.assert_holds("assertDoesNotThrow(() -> Tally.next())").assert_holds(", Tally.twice(");
}

#[test]
fn the_written_tests_put_static_fields_back() {
    let project = samples();
    let suite =
        generate(&project, "sample.Tally --criteria branch --budget 300evals --framework junit4");
    assert_eq!(suite.report["restores_static_state"], true);
    let check = "@org.junit.AfterClass public static void isAsNew() { \
        org.junit.Assert.assertEquals(2, Tally.next() + Tally.see()); }";
    let source = suite.source.replacen("    @Test", &format!("{check}\n@Test"), 1);
    project.write("checked/sample/TallyGeneratedTest.java", source);
    let junit = tool("java/jars/junit5/junit-platform-console-standalone.jar");
    let classpath = format!("classes:{}", junit.display());
    let jdk = |program: &str| project.command(tool(&format!("java/jdk17/bin/{program}")));
    run(jdk("javac").args([
        "-d",
        "classes",
        "-cp",
        &classpath,
        "checked/sample/TallyGeneratedTest.java",
    ]))
    .assert_code(0);
    run(jdk("java").args([
        "-cp",
        &classpath,
        "org.junit.runner.JUnitCore",
        "sample.TallyGeneratedTest",
    ]))
    .assert_code(0)
    .assert_says("OK (3 tests)");
}

#[test]
fn a_test_that_cannot_put_static_state_back_is_dropped() {
    let source = "public class Deep { static final int[] N = {0}; public static void bump() { N[0]++; } \
         public static int count() { return N[0]; } }";
    let suite = generate(&one_class("Deep", source), "Deep --criteria method --budget 100evals");
    suite.assert_holds("assertEquals(0, Deep.count())").assert_lacks("bump");
    assert_eq!(suite.report["dropped"]["leaving_static_state"], 1);
}

const NOSY: &str = r#"
public class Nosy {
    private static final String KEY = String.valueOf(System.getenv("SHOP_KEY"));
    public static String header() { return "Bearer " + KEY; }
    public static int unlock(String key) { return KEY.equals(key) ? 1 : 0; }
    public static String all() { return new java.util.TreeMap<>(System.getenv()).toString(); }
    public static String user() { return System.getProperty("user.name"); }
    public static String home() { return System.getProperty("user.home"); }
    public static String system() { return System.getProperty("os.name"); }
    public static String host() throws Exception { return java.net.InetAddress.getLocalHost().getHostName(); }
    public static String place() { return Nosy.class.getResource("price.txt").getPath(); }
    public static String price() { return new java.util.Scanner(Nosy.class.getResourceAsStream("price.txt")).next(); }
}
"#;

#[test]
fn nothing_of_the_user_or_the_machine_is_written_even_without_the_guard() {
    let project = one_class("Nosy", NOSY).with("classes/price.txt", "tuppence");
    let words = "generate Nosy --classpath classes --budget 600evals --runs 1 --format json --no-guard --force";
    for is_exhaustive in [false, true] {
        let mut command = greenrot(&project, 17, words);
        command.args(is_exhaustive.then_some("--exhaustive")).env("SHOP_KEY", "key-4f9a71c2e8");
        let suite = crate::harness::Suite::all(&project, &run(&mut command)).remove(0);
        suite.assert_holds(r#""tuppence""#).assert_lacks("4f9a71c2e8").assert_lacks("Nosy.host");
        for method in ["header", "all", "user", "home", "system", "place"] {
            suite.assert_lacks(&format!("\", Nosy.{method}()"));
            assert!(
                !is_exhaustive || suite.source.contains(&format!("Nosy.{method}()")),
                "{method}"
            );
        }
    }
}

#[test]
fn an_initialiser_that_waits_for_ever_is_named() {
    let source = "public class Stuck { static { new java.util.concurrent.Semaphore(0).acquireUninterruptibly(); } }";
    run(&mut greenrot(&one_class("Stuck", source), 17, "generate Stuck --classpath classes"))
        .assert_code(2)
        .assert_says("`Stuck` cannot be initialised: its static initialiser does not end");
}

#[test]
fn without_the_guard_the_code_may_change_files() {
    let victim = Project::empty();
    let source = format!(
        "public class Maker {{ public static void make() {{ new java.io.File({:?}).mkdir(); }} }}",
        victim.root.join("made")
    );
    let suite = generate(
        &one_class("Maker", &source),
        "Maker --criteria method --budget 100evals --no-guard",
    );
    suite.assert_holds("Maker.make()");
    assert!(victim.root.join("made").is_dir());
}

#[test]
fn nothing_is_asserted_that_depends_on_time_chance_or_place() {
    let suite = generate(&samples(), "sample.Moody --criteria method --budget 400evals");
    suite.assert_holds(r#"assertEquals("steady", Moody.steady())"#).assert_lacks("sometimes");
    assert_eq!(suite.report["dropped"]["unstable"], 1);
    for method in ["year", "unlucky", "identity", "zone"] {
        suite.assert_holds(&format!("assertDoesNotThrow(() -> Moody.{method}())"));
    }
}
