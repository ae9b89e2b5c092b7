//! One suite in two languages. Its tests run in this order:
//!
//! - `a` has a missed fail, which `fix` edits, and takes a helper through an empty loop;
//! - `b`, if the file `hold` exists, starts a process, writes its own process id to `started`,
//!   and waits until `hold` is gone;
//! - the `c`s make the trace longer than a page of the disk;
//! - `d` runs the helper's loop, so a run that has lost `d` could accuse the helper.

use crate::support::Project;
use crate::support::jdk::{JUNIT4, Jdk, QUICK_START};
use crate::support::python::pytest;

const FILLERS: usize = 60;

const PYTHON: &str = "\
import os, subprocess, time
def check_each(items):
    for item in items:
        assert item
def test_a():
    check_each([])
    assert os
    for item in []:
        assert False, 'an item'
def test_b():
    if os.path.exists('hold'):
        child = subprocess.Popen(['sh', 'child.sh'], stdout=-3, stderr=-3)
        with open('started', 'w') as started:
            print(os.getpid(), file=started)
        while os.path.exists('hold'):
            time.sleep(0.02)
        child.wait()
    assert os
FILLERS
def test_d():
    check_each([1])
";

const JAVA: &str = r#"import static org.junit.Assert.*;
import java.nio.file.*;
import org.junit.*;

@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class ItTest {
  static void checkEach(int... items) {
    for (int item : items) assertEquals(1, item);
  }
  @Test public void a() {
    checkEach();
    assertNotNull(this);
    for (int item : new int[0]) {
      assertTrue("an item", false);
    }
  }
  @Test public void b() throws Exception {
    if (Files.exists(Path.of("hold"))) {
      Process child = new ProcessBuilder("sh", "child.sh").start();
      Files.writeString(Path.of("started"), ProcessHandle.current().pid() + "\n");
      while (Files.exists(Path.of("hold"))) Thread.sleep(20);
      child.waitFor();
    }
    assertNotNull(this);
  }
FILLERS
  @Test public void d() { checkEach(1); }
}
"#;

/// It has a child of its own. Both ignore Ctrl-C, and end with the hold.
pub const CHILD: &str = "trap '' INT; (while [ -e hold ]; do sleep 0.1; done) & wait";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Suite {
    Pytest,
    Xdist,
    /// `javac`, then JUnit's own runner, from a script.
    Junit,
    /// Maven, with a Surefire fork.
    Surefire,
}

impl Suite {
    pub fn is_java(self) -> bool {
        matches!(self, Self::Junit | Self::Surefire)
    }

    /// The path and the text of its one test file.
    pub fn source(self) -> (&'static str, String) {
        let (path, text, filler) = if self.is_java() {
            let filler = "  @Test public void cNUMBER() { assertNotNull(this); }\n";
            ("src/test/java/ItTest.java", JAVA, filler)
        } else {
            ("test_it.py", PYTHON, "def test_cNUMBER():\n    assert os\n")
        };
        let fillers = (0..FILLERS).map(|number| filler.replace("NUMBER", &number.to_string()));
        (path, text.replace("FILLERS\n", &fillers.collect::<String>()))
    }

    /// Writes the suite, and gives its command.
    pub fn install(self, project: &Project) -> Vec<String> {
        let (path, text) = self.source();
        project.write(path, text);
        project.write("child.sh", CHILD);
        let words = |line: &str| line.split(' ').map(String::from).collect();
        match self {
            Self::Pytest => pytest("-q -p no:cacheprovider -p no:xdist"),
            Self::Xdist => pytest("-q -p no:cacheprovider -n1 --max-worker-restart=0"),
            Self::Junit => {
                let jdk = Jdk::new(17, &["junit4"]);
                let java = jdk.command(&[JUNIT4, "ItTest"]);
                let script = format!(
                    "set -e\n[ target/ItTest.class -nt {path} ] ||\n\
                     '{}' -J{QUICK_START} -proc:none -d target -cp '{}' {path}\nexec {}\n",
                    jdk.program("javac"),
                    jdk.class_path,
                    shlex::try_join(java.iter().map(String::as_str)).unwrap()
                );
                project.write("test.sh", script);
                words("sh test.sh")
            }
            Self::Surefire => {
                let pom = Project::sample("java").read("pom.xml");
                let is_needed = |it: &&str| !it.contains("<dependency>") || it.contains(">junit<");
                let pom = pom.lines().filter(is_needed).collect::<Vec<_>>().join("\n");
                project.write("pom.xml", pom.replace("-Xmx256m", QUICK_START));
                words("mvn -B -q test")
            }
        }
    }
}
