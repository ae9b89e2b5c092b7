//! Reads the literals, types and calls of a Java source.

use greenrot_jvm::parser::{NodeExt, parse_leniently};
use tree_sitter::Node;

use super::mined::{Expression, LONGEST_TEXT, Mined, Script};
use crate::case::Value;
use crate::types::Primitive;

/// Code that is nested more deeply is ignored, so that the stack cannot overflow.
const DEEPEST: usize = 100;

struct Reader<'a> {
    text: &'a str,
    package: &'a str,
    imports: Vec<&'a str>,
    mined: Mined,
    /// The field initialisers and set-up methods, with which each script starts.
    set_up: Script,
}

pub fn mine(text: &str) -> Mined {
    let tree = parse_leniently(text);
    let (imports, mined, set_up) = Default::default();
    let mut reader = Reader { text, package: "", imports, mined, set_up };
    reader.declarations(tree.root_node(), 0);
    reader.mined
}

impl<'a> Reader<'a> {
    fn text_of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.field(name).map_or("", |child| self.text_of(child))
    }

    fn declarations(&mut self, node: Node, depth: usize) {
        for child in node.parts().into_iter().filter(|_| depth < DEEPEST) {
            let last = child.parts().last().map_or("", |it| self.text_of(*it));
            let mut script = Script::new();
            match child.kind() {
                "package_declaration" => self.package = last,
                "import_declaration" => self.imports.push(last),
                "field_declaration" => {
                    self.statements(child, &mut script, depth);
                    self.set_up.extend(script);
                }
                "method_declaration" | "constructor_declaration" => {
                    let Some(body) = child.field("body") else { continue };
                    self.statements(body, &mut script, depth);
                    let head = &self.text[child.start_byte()..body.start_byte()];
                    if head.contains("@Before") || self.field(child, "name") == "setUp" {
                        self.set_up.extend(script);
                    } else {
                        self.mined.scripts.push([self.set_up.clone(), script].concat());
                    }
                }
                _ => self.declarations(child, depth + 1),
            }
        }
    }

    /// Branches, loops and lambdas are read as if each part ran once.
    fn statements(&mut self, node: Node, script: &mut Script, depth: usize) {
        let (name, value) = match node.kind() {
            _ if depth > DEEPEST => return,
            "variable_declarator" | "resource" => ("name", node.field("value")),
            "assignment_expression" => ("left", node.field("right")),
            "method_invocation" | "object_creation_expression" => ("", Some(node)),
            _ => {
                self.note(node);
                return node
                    .parts()
                    .into_iter()
                    .for_each(|it| self.statements(it, script, depth + 1));
            }
        };
        if let Some(value) = value {
            let name = self.field(node, name).rsplit('.').next().filter(|it| !it.is_empty());
            let expression = self.expression(value, script, depth + 1);
            script.push((name.map(str::to_owned), expression));
        }
    }

    /// Records the node if it is a literal or a type name.
    fn note(&mut self, node: Node) -> Option<Value> {
        if node.kind() == "type_identifier" {
            self.mined.type_names.insert(self.text_of(node).to_owned());
        }
        let value = self.literal(node, 0)?;
        if !matches!(&value, Value::Text(text) if text.len() > LONGEST_TEXT) {
            self.mined.literals.push(value.clone());
        }
        Some(value)
    }

    fn expression(&mut self, node: Node, script: &mut Script, depth: usize) -> Expression {
        if let Some(value) = self.note(node) {
            return Expression::Literal(value);
        }
        let mut inner = |reader: &mut Self, node: Node| reader.expression(node, script, depth + 1);
        match (node.kind(), node.parts().last()) {
            _ if depth > DEEPEST => Expression::Unknown,
            ("identifier", _) => Expression::Name(self.text_of(node).to_owned()),
            ("class_literal", Some(ty)) => Expression::Class(self.class(self.text_of(*ty))),
            ("cast_expression" | "parenthesized_expression", Some(last)) => inner(self, *last),
            ("field_access", Some(last)) if self.field(node, "object") == "this" => {
                inner(self, *last)
            }
            ("method_invocation" | "object_creation_expression" | "field_access", _) => {
                let on = node.field("object").map(|it| Box::new(inner(self, it)));
                if let Some(Expression::Name(word)) = on.as_deref() {
                    self.mined.type_names.insert(word.clone());
                }
                let given = node.field("arguments").map(NodeExt::parts).unwrap_or_default();
                let arguments = given.into_iter().map(|it| inner(self, it)).collect();
                let name = match node.kind() {
                    "object_creation_expression" => self.class(self.field(node, "type")),
                    "field_access" => self.field(node, "field").to_owned(),
                    _ => self.field(node, "name").to_owned(),
                };
                Expression::Call { on, name, arguments }
            }
            _ => {
                node.parts().into_iter().for_each(|it| self.statements(it, script, depth + 1));
                Expression::Unknown
            }
        }
    }

    /// Records the full names that a class name could refer to, and returns its simple name.
    fn class(&mut self, written: &str) -> String {
        let written = written.split('<').next().unwrap_or_default().trim();
        let (first, simple) = (written.split('.').next(), written.rsplit('.').next().unwrap_or(""));
        let import = self.imports.iter().find(|it| it.rsplit('.').next() == first);
        let names = match import.and_then(|it| it.rsplit_once('.')) {
            Some((scope, _)) => vec![format!("{scope}.{written}")],
            None if written.starts_with(char::is_lowercase) => vec![written.to_owned()],
            None => [self.package, "java.lang"].map(|scope| format!("{scope}.{written}")).to_vec(),
        };
        self.mined.types.extend(names.iter().map(|name| binary_name(name.trim_start_matches('.'))));
        self.mined.type_names.insert(simple.to_owned());
        simple.to_owned()
    }

    fn literal(&self, node: Node, depth: usize) -> Option<Value> {
        let text = self.text_of(node);
        let part = |name: &str| self.literal(node.field(name)?, depth + 1);
        match node.kind() {
            _ if depth > DEEPEST => None,
            "null_literal" => Some(Value::Null),
            "true" | "false" => Some(Value::Number(Primitive::Boolean, (text == "true").into())),
            "string_literal" => Some(Value::Text(string(text)?)),
            "character_literal" => {
                let unit = unescaped(text.get(1..text.len() - 1)?).encode_utf16().next()?;
                Some(Value::Number(Primitive::Char, unit.into()))
            }
            "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal" => number(text),
            "unary_expression" if text.starts_with('-') => number(text),
            "binary_expression" if self.field(node, "operator") == "+" => {
                match (part("right")?, part("left")?) {
                    (Value::Text(right), Value::Text(left)) => Some(Value::Text(left + &right)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// Turns `a.Outer.Inner` into `a.Outer$Inner`.
fn binary_name(name: &str) -> String {
    let (package, class) = name.split_at(name.find(char::is_uppercase).unwrap_or(name.len()));
    format!("{package}{}", class.replace('.', "$"))
}

fn number(text: &str) -> Option<Value> {
    let text = text.replace(['_', ' '], "").to_lowercase();
    let digits = text.trim_end_matches('l');
    let whole = match digits.split_once("0x") {
        Some((sign, hex)) => i64::from_str_radix(&format!("{sign}{hex}"), 16),
        None => digits.parse(),
    };
    match whole {
        Ok(value) if text.ends_with('l') => Some(Value::long(value)),
        Ok(value) => Some(Value::Number(Primitive::Int, (value as i32).into())),
        Err(_) if !text.contains(|it: char| it.is_ascii_digit()) => None,
        Err(_) => text.trim_end_matches(['d', 'f']).parse().ok().map(Value::double),
    }
}

fn string(literal: &str) -> Option<String> {
    let Some(block) = literal.strip_prefix("\"\"\"").and_then(|it| it.strip_suffix("\"\"\""))
    else {
        return Some(unescaped(literal.strip_prefix('"')?.strip_suffix('"')?));
    };
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let margin = filled.chain(lines.last()).map(indent).min()?;
    let lines: Vec<_> =
        lines.iter().map(|line| line.get(margin..).unwrap_or("").trim_end()).collect();
    Some(unescaped(&lines.join("\n")))
}

fn unescaped(body: &str) -> String {
    let (mut units, mut rest) = (Vec::<u16>::new(), body.chars().peekable());
    while let Some(next) = rest.next() {
        let plain = match if next == '\\' { rest.next() } else { None } {
            Some('u') => {
                let digits: String = rest.by_ref().skip_while(|it| *it == 'u').take(4).collect();
                units.extend(u16::from_str_radix(&digits, 16));
                continue;
            }
            Some(first @ '0'..='7') => {
                let more = std::iter::from_fn(|| rest.next_if(|it| it.is_digit(8))).take(2);
                let digits: String = [first].into_iter().chain(more).collect();
                units.extend(u16::from_str_radix(&digits, 8));
                continue;
            }
            Some('\n') => continue,
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('s') => ' ',
            Some('t') => '\t',
            other => other.unwrap_or(next),
        };
        units.extend(plain.encode_utf16(&mut [0; 2]).iter());
    }
    String::from_utf16_lossy(&units)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::source::text_literal;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_string_that_we_write_is_mined_as_it_was(text in "(?s)(.|[\\\\\"\n\r\tu0]){0,30}") {
            let mined = mine(&format!("class T {{ void t() {{ f({}); }} }}", text_literal(&text)));
            prop_assert_eq!(mined.literals, [Value::Text(text)]);
        }

        #[test]
        fn broken_source_is_read_as_far_as_it_goes(tail in "[a-zé0-9 ()'\"\\\\{};.=+<-]{0,60}") {
            let mined = mine(&format!("class A {{ void t() {{ f(7); }} }} class B {{ void t() {{ {tail}"));
            prop_assert!(mined.literals.contains(&Value::Number(Primitive::Int, 7)));
        }
    }

    #[test]
    fn set_up_comes_before_each_test_and_types_get_their_full_names() {
        let mined = mine(
            "package p; import a.Outer; class T { @BeforeEach void s() { this.x = new Outer.In(-0x10L); }\n\
             @Test void t() { assertThrows(E.class, () -> x.put(\"a\" + \"b\")); } }",
        );
        assert_eq!(mined.types, ["a.Outer$In", "p.E", "java.lang.E"]);
        assert_eq!(mined.literals, [Value::long(-16), Value::Text("ab".to_owned())]);
        let name = |step: &(Option<String>, Expression)| match &step.1 {
            Expression::Call { name, .. } => (step.0.clone(), name.clone()),
            other => panic!("{other:?}"),
        };
        let steps: Vec<_> = mined.scripts[0].iter().map(name).collect();
        assert_eq!(steps[..2], [(Some("x".into()), "In".into()), (None, "put".into())]);
    }

    #[test]
    fn very_deep_source_does_not_exhaust_the_stack() {
        let deep = format!("{}1{}", "f(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(mine(&format!("class T {{ void t() {{ {deep}; }} }}")).scripts.len(), 1);
    }
}
