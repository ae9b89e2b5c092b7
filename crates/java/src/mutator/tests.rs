use greenrot_core::model::File;
use greenrot_harness::language::{Mutator, ProductionFile};

use super::list;
use crate::Java;

fn listed(members: &str) -> ProductionFile {
    list(File { text: format!("package a . b; class A {{ {members} }}"), ..File::default() })
}

/// The bodies of the first method, or `None` if it is trivial.
fn bodies(method: &str) -> Option<String> {
    let subject = listed(method).subjects.remove(0);
    (!subject.trivial).then(|| Java.replacements(&subject, &[].into()).join(" "))
}

#[test]
fn replacements_follow_the_return_type() {
    for (head, expected) in [
        ("void f()", "return;"),
        ("boolean f()", "return false; return true;"),
        ("long f()", "return 0; return 1;"),
        ("@Nullable String f()", r#"return ""; return "A";"#),
        ("List<String>[] f()[]", "return new List[0][];"),
        ("<T> T f()", "return null;"),
    ] {
        assert_eq!(bodies(&format!("{head} {{ g(); }}")).as_deref(), Some(expected));
    }
}

#[test]
fn accessors_constants_and_logging_are_trivial() {
    for method in [
        "int f() { return (this.size); }",
        "A f(int size) { this.size = size; return this; }",
        "int f() { return -1; }",
        "void f() { /* nothing */ }",
        "void f() { throw new UnsupportedOperationException(); }",
        "void f() { if (LOG.isDebugEnabled()) { LOG.debug(g()); } }",
        "public int hashCode() { return g(); }",
    ] {
        assert_eq!(bodies(method), None, "{method}");
    }
    for method in [
        "void close() { closed = true; }",
        "void add(int more) { size += more; }",
        "void f() { catalog.error(1); }",
        "String toString(int radix) { return g(); }",
    ] {
        assert!(bodies(method).is_some(), "{method}");
    }
}

#[test]
fn overloads_and_inner_classes_have_names_of_their_own() {
    let listed = listed(
        "A() { g(); } abstract void none(); void f(java.util.List<T> a, int... b) { new B() { void f() {} }; } \
         enum E { X { void f() {} }; void f() {} }",
    );
    let names = listed
        .file
        .functions
        .iter()
        .zip(&listed.subjects)
        .map(|(it, own)| (&*it.name, &*own.owner));
    let expected = [("A.f(List, int[])", "A"), ("A.f()", ""), ("A.E.f()", ""), ("A.E.f()", "E")];
    assert_eq!((names.collect::<Vec<_>>(), &*listed.package), (expected.into(), "a.b"));
}
