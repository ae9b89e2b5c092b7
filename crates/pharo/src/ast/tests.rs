use std::path::Path;

use greenrot_core::model::Span;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::parser::parse_body;
use super::scanner::too_deep;
use super::{Body, Expr, ExprKind, Parsed, tonel};

const SAMPLE: &str =
    include_str!("../../../../tests/projects/pharo/src/Shop-Tests/ShopCartTest.class.st");

fn body(text: &str) -> Parsed<Body> {
    parse_body(text, Span::new(0, text.len()))
}

/// The tree, with every message in parentheses.
fn shape(text: &str) -> String {
    fn show(text: &str, expr: &Expr) -> String {
        let children: Vec<_> = expr.children().map(|child| show(text, child)).collect();
        match &expr.kind {
            ExprKind::Send(send) => format!("({} {})", send.selector, children.join(" ")),
            ExprKind::Assignment(name, _) => format!("{name}:={}", children[0]),
            ExprKind::Return(_) => format!("^{}", children[0]),
            ExprKind::Cascade(..) => format!("<{}>", children.join(";")),
            ExprKind::Cascaded => "_".to_owned(),
            ExprKind::Brace(_) => format!("{{{}}}", children.join(".")),
            ExprKind::Block(block) => {
                let (parameters, temporaries) = (&block.parameters, &block.body.temporaries);
                format!(
                    "[{}|{}|{}]",
                    parameters.join(","),
                    temporaries.join(","),
                    children.join(".")
                )
            }
            _ => text[expr.span.range()].to_owned(),
        }
    }
    let statements = body(text).unwrap().statements;
    statements.iter().map(|statement| show(text, statement)).collect::<Vec<_>>().join(". ")
}

#[test]
fn expressions_have_the_shape_that_pharo_gives_them() {
    for (source, expected) in [
        ("a b + c d at: e f put: 1 * 2", "(at:put: (+ (b a) (d c)) (f e) (* 1 2))"),
        ("x:=y := 1", "x:=y:=1"),
        ("a b c: 1; d e; + 2", "<(b a);(c: _ 1);(e (d _));(+ _ 2)>"),
        ("a -1. a - -1. 1@-2", "(- a 1). (- a -1). (@ 1 -2)"),
        (
            "16r1F e. 1e3. 1.5e-3. 1.5s2. 2s. 2sin. 1.foo",
            "(e 16r1F). 1e3. 1.5e-3. 1.5s2. 2s. (sin 2). 1. foo",
        ),
        ("$] , $' , $\" , $ . 'it''s'", "(, (, (, $] $') $\") $ ). 'it''s'"),
        ("#(a: ; ^ := ] (1 $)) 'b)' #[1]) size", "(size #(a: ; ^ := ] (1 $)) 'b)' #[1]))"),
        ("#a:b: , ##c , #'d e' , #+", "(, (, (, #a:b: ##c) #'d e') #+)"),
        ("[:a :b || t | a | b]. [:a]. []. [||]", "[a,b|t|(| a b)]. [a||]. [||]. [||]"),
        ("<a: 1 b: #(>)> | t | <c> .. ^ {t. ^ 2.}.", "^{t.^2}"),
        ("é \"a \"\"comment\"\"\" ± ß_1", "(± é ß_1)"),
    ] {
        assert_eq!(shape(source), expected);
    }
}

#[test]
fn errors_name_their_line_and_cause() {
    for (source, expected) in [
        ("a foo.\nb bar: )", "line 2: expected an expression, found `)`"),
        ("a; b", "line 1: expected a period or a message, found `;`"),
        ("a b;", "line 1: expected a message after `;`, found the end"),
        ("\n\n'abc", "line 3: this string never ends"),
        ("[ a", "line 1: expected `]`, found the end"),
    ] {
        assert_eq!(body(source).unwrap_err().describe(source), expected);
    }
}

#[test]
fn depth_is_an_error_and_no_overflow() {
    for unit in ["(", "[", "{", "#(", "a := ", "a + ", "a "] {
        let error = body(&(unit.repeat(100_000) + "a")).unwrap_err();
        assert_eq!(error.what, too_deep(), "{unit}");
    }
    for unit in ["[", "{ #a : ", "A ["] {
        assert!(tonel::parse(&format!("Class {{ #a : {}", unit.repeat(100_000))).is_err());
    }
}

#[test]
fn every_version_of_tonel_gives_the_same_outline() {
    let methods = "\n{ #category : #'a, b' }\nA class >> at: i put: v [ ^ #(]) , $] , ']' \"]\" ]\n\
                   A classSide >> + x [ [ ] ]\r\n{ #category : 'c' }\nA >> go[]";
    for header in [
        "\"A \"\"comment\"\"\"\nClass { #name : #A, #superclass : #'B', #traits : 'T - {#\\'x\\'}' }",
        "Class { #name : 'A', #superclass : 'B', #traits : 'T - {#\\'x\\'}', #instVars : ['#x => WeakSlot'] }",
        "Class{#name:'A',#superclass:'B',#traits:'T - {#\\'x\\'}',#package:'P',#tag:'Q',}",
    ] {
        let text = format!("{header}{methods}");
        let outline = tonel::parse(&text).unwrap();
        assert_eq!((&*outline.name, outline.superclass.as_deref()), ("A", Some("B")));
        assert_eq!(outline.traits.as_deref(), Some("T - {#'x'}"));
        let found =
            outline.methods.iter().map(|it| (it.class_side, &*it.selector, &text[it.body.range()]));
        let expected = [
            (true, "at:put:", " ^ #(]) , $] , ']' \"]\" "),
            (true, "+", " [ ] "),
            (false, "go", ""),
        ];
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}

/// Parses a Tonel file with all its method bodies, and returns the number of methods.
fn parse_all(text: &str) -> Parsed<usize> {
    let methods = tonel::parse(text)?.methods;
    for method in &methods {
        parse_body(text, method.body)?.visit(&mut |expr| {
            assert!(method.body.contains(expr.span) && text.get(expr.span.range()).is_some());
            assert!(expr.children().all(|child| expr.span.contains(child.span)));
        });
    }
    Ok(methods.len())
}

fn fragment() -> impl Strategy<Value = String> {
    "[\\[\\](){}'\"$#|:;.^<>=\\\\ \n_é±-]|:=|#\\(|[0-9]{1,2}[res.]?|self|at:|>>|\\PC"
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_soup_of_tokens_panics(fragments in prop::collection::vec(fragment(), 0..30)) {
        let soup = fragments.concat();
        for text in [format!("Class {{ #name : #A }} A >> b [ {soup} ]"), format!("Class {{ {soup}")] {
            if let Err(error) = parse_all(&text) {
                prop_assert!(text.is_char_boundary(error.at));
            }
        }
    }

    #[test]
    fn no_damage_to_a_file_panics(edits in prop::collection::vec((0..SAMPLE.len(), 0..4_usize, fragment()), 1..4)) {
        let mut text = SAMPLE.to_owned();
        for (at, length, fragment) in edits {
            let range = text.floor_char_boundary(at)..text.floor_char_boundary(at + length);
            text.replace_range(range, &fragment);
        }
        if let Err(error) = parse_all(&text) {
            prop_assert!(text.is_char_boundary(error.at));
        }
    }
}

#[test]
#[ignore = "needs a folder of Pharo code in GREENROT_PHARO_CORPUS"]
fn every_file_of_a_corpus_parses() {
    let root = std::env::var_os("GREENROT_PHARO_CORPUS").expect("GREENROT_PHARO_CORPUS is not set");
    let (mut files, mut methods, mut scripts, mut errors) = (0, 0, 0, Vec::new());
    for entry in ignore::WalkBuilder::new(root).standard_filters(false).build() {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|ending| ending != "st") || !path.is_file() {
            continue;
        }
        let text =
            std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let text = text.trim_start_matches('\u{feff}');
        let outcome = if is_tonel(&path) {
            files += 1;
            parse_all(text).map(|count| methods += count)
        } else {
            scripts += 1;
            // A script is plain statements, or chunks of them that end in `!`.
            body(text).map(drop).or_else(|_| text.split('!').try_for_each(|it| body(it).map(drop)))
        };
        errors.extend(outcome.err().map(|error| format!("{path:?}: {}", error.describe(text))));
    }
    println!("{files} Tonel files with {methods} methods, and {scripts} scripts");
    assert!(files > 0 && errors.is_empty(), "{}", errors.join("\n"));
}

fn is_tonel(path: &Path) -> bool {
    let endings = ["/package.st", ".class.st", ".trait.st", ".extension.st"];
    endings.iter().any(|ending| path.to_string_lossy().ends_with(ending))
}
