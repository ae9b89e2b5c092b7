use super::{list, replacements};
use crate::front_end::Source;

/// The bodies of the first function, or `None` if it is trivial.
fn bodies(code: &str, returned: &[&str]) -> Option<String> {
    let subject = list(Source::of("a.py", Ok(code.as_bytes()))).subjects.remove(0);
    let returned = returned.iter().map(|it| (*it).to_owned()).collect();
    (!subject.trivial).then(|| replacements::bodies(&subject, &returned).join(" | "))
}

#[test]
fn a_replacement_has_the_declared_type_or_one_that_was_seen() {
    for (code, returned, expected) in [
        ("def f(): g()", &[][..], "pass"),
        ("def f() -> bool: return g()", &[], "return True | return False"),
        ("def f() -> 't.Optional[list[int]]': return g()", &["list"], "return [] | return None"),
        ("def f() -> Alias: return g()", &["int"], "return 0 | return 1"),
        ("def f(): return g()", &["object", "NoneType"], "return None"),
        ("def f(): return g()", &[], "return None"),
        ("def f() -> Iterator[int]: yield g()", &[], "yield from ()"),
        ("async def f(): yield g()", &[], "return; yield"),
        ("@contextlib.contextmanager\ndef f(): yield g()", &[], "yield"),
        ("def f():\n def inner(): yield 1\n return inner()", &["iterator"], "return iter(())"),
    ] {
        assert_eq!(bodies(code, returned).as_deref(), Some(expected), "{code}");
    }
}

#[test]
fn accessors_constants_and_logging_are_trivial() {
    for code in [
        "def f(self): return self._name",
        "def f(self, name): self._name = name; return self",
        "def __init__(self, a): super().__init__(); self.a = a; self.b: list = []",
        "def f(): return -1",
        "def f(): raise NotImplementedError('f')",
        "def f(self):\n if self.loud: self._logger.info(g())",
        "def __repr__(self): return g()",
    ] {
        assert_eq!(bodies(code, &[]), None, "{code}");
    }
    for code in [
        "def close(self): self.closed = True",
        "def link(a, b): a.next = b",
        "def f(): raise ValueError()",
        "def f(self): self.catalog.error(1)",
        "def f(): print(1)",
    ] {
        assert!(bodies(code, &[]).is_some(), "{code}");
    }
}

#[test]
fn functions_are_named_by_where_they_stand() {
    let code = "class A:\n def f(self):\n  def g(): pass\nif x:\n def f(): pass\n";
    let functions = list(Source::of("a.py", Ok(code.as_bytes()))).file.functions;
    let names: Vec<_> = functions.iter().map(|it| (&*it.name, it.parent)).collect();
    assert_eq!(names, [("A.f", None), ("A.f.g", Some(0)), ("f", None)]);
}
