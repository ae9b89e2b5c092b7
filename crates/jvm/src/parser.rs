//! Parses Java source, and reads its syntax tree.

use greenrot_core::model::{LineIndex, Span};
use tree_sitter::{Node, Parser, Tree};

/// Parses any text. The tree has error nodes where the text is not valid Java.
pub fn parse_leniently(text: &str) -> Tree {
    let mut parser = Parser::new();
    let java = tree_sitter_java_orchard::LANGUAGE.into();
    parser.set_language(&java).expect("the grammar is built for this tree-sitter");
    // Unlike the grammar, Java ends a comment at a lone CR too, and ignores a trailing Ctrl-Z.
    let mut bytes = text.trim_end_matches('\x1a').as_bytes().to_vec();
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        if bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
    }
    parser.parse(&bytes, None).expect("nothing cancels the parser")
}

/// Parses a file. The error is a clause that says where the first syntax error is.
pub fn parse(text: &str) -> Result<Tree, String> {
    let tree = parse_leniently(text);
    let mut node = tree.root_node();
    if !node.has_error() {
        return Ok(tree);
    }
    while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
        node = inner;
    }
    let line = LineIndex::new(text).line(node.start_byte() as u32);
    Err(format!("it could not be parsed as Java, at line {line}"))
}

/// Finds the comments. Querying the tree only at `//` and `/*` is far faster than walking it.
pub fn comments(tree: &Tree, text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for at in memchr::memchr_iter(b'/', text.as_bytes()) {
        let is_new = spans.last().is_none_or(|last| last.end as usize <= at);
        if is_new && matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*')) {
            let node = tree.root_node().descendant_for_byte_range(at, at + 2);
            spans.extend(node.filter(Node::is_extra).map(NodeExt::span));
        }
    }
    spans
}

/// Shorthands for reading a syntax node.
pub trait NodeExt<'t>: Sized {
    fn field(self, name: &str) -> Option<Node<'t>>;
    /// Its named children, without comments.
    fn parts(self) -> Vec<Node<'t>>;
    fn text(self, source: &str) -> &str;
    fn span(self) -> Span;
    /// The expression inside any parentheses.
    fn bare(self) -> Node<'t>;
    /// Visits this node and its descendants. `visit` returns false to skip a node's children.
    fn descend(self, visit: impl FnMut(Node<'t>) -> bool);

    fn part(self, kind: &str) -> Option<Node<'t>> {
        self.parts().into_iter().find(|part| part.kind() == kind)
    }

    /// The arguments of a call or a `new`.
    fn arguments(self) -> Vec<Node<'t>> {
        self.field("arguments").map(NodeExt::parts).unwrap_or_default()
    }

    /// The text of its `name` field, or "".
    fn name(self, source: &str) -> &str {
        self.field("name").map_or("", |name| name.text(source))
    }
}

impl<'t> NodeExt<'t> for Node<'t> {
    fn field(self, name: &str) -> Option<Node<'t>> {
        self.child_by_field_name(name)
    }

    fn parts(self) -> Vec<Node<'t>> {
        let is_code = |child: &Node| !child.is_extra();
        match self.named_child_count() {
            // For a few children, indexing is cheaper than allocating a cursor.
            count @ ..=3 => {
                (0..count).filter_map(|at| self.named_child(at as _)).filter(is_code).collect()
            }
            _ => self.named_children(&mut self.walk()).filter(is_code).collect(),
        }
    }

    fn text(self, source: &str) -> &str {
        &source[self.byte_range()]
    }

    fn span(self) -> Span {
        Span::new(self.start_byte(), self.end_byte())
    }

    fn bare(mut self) -> Node<'t> {
        while self.kind() == "parenthesized_expression"
            && let Some(inner) = self.parts().pop()
        {
            self = inner;
        }
        self
    }

    fn descend(self, mut visit: impl FnMut(Node<'t>) -> bool) {
        let mut cursor = self.walk();
        loop {
            if visit(cursor.node()) && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }
}

/// A type as written, without its annotations and type arguments: `java.util.List[]`.
pub fn type_name(node: Node, source: &str) -> String {
    let mut name = String::new();
    node.descend(|part| {
        let is_noise = matches!(part.kind(), "type_arguments" | "annotation" | "marker_annotation");
        if is_noise || part.is_extra() {
            return false;
        }
        if part.child_count() == 0 {
            name += part.text(source);
        }
        true
    });
    name
}

/// `List` for `java.util.List`.
pub fn simple_name(name: &str) -> &str {
    name.rsplit(['.', '/', '$']).next().unwrap_or(name)
}

/// The annotations of a declaration.
pub fn annotations(declaration: Node) -> Vec<Node> {
    let mut all = declaration.part("modifiers").map(NodeExt::parts).unwrap_or_default();
    all.retain(|part| matches!(part.kind(), "annotation" | "marker_annotation"));
    all
}

/// Whether a declaration has this keyword, such as `static`.
pub fn has_modifier(declaration: Node, keyword: &str, source: &str) -> bool {
    let modifiers = declaration.part("modifiers").map(NodeExt::parts).unwrap_or_default();
    modifiers.iter().any(|modifier| modifier.text(source) == keyword)
}

/// A call and the calls that it is made on, innermost first: `a()`, `a().b()`, `a().b().c()`.
pub fn chain(call: Node) -> Vec<Node> {
    let receiver = |call: &Node<'_>| call.kind() == "method_invocation";
    let links = std::iter::successors(Some(call), |link| link.field("object").filter(receiver));
    let mut links: Vec<Node> = links.collect();
    links.reverse();
    links
}
