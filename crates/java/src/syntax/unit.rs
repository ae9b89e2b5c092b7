//! A parsed file, and the small edits that all its repairs are made of.

use std::cell::OnceCell;
use std::ops::Range;

use greenrot_core::model::{File, Span, Step};
use greenrot_jvm::parser::{self, NodeExt};
use greenrot_repair::names::Names;
use greenrot_repair::{Edit, FileContext, FileIndex, Overview, Text, refusal};
use rustc_hash::FxHashMap;
use tree_sitter::{Node, Tree};

use super::imports::{self, Import};
use super::tree::Ancestry;

pub struct Unit<'a> {
    pub overview: &'a Overview<'a>,
    pub file: &'a File,
    pub text: Text<'a>,
    pub source: &'a str,
    pub imports: Vec<Import>,
    tree: Tree,
    index: &'a FileIndex<'a>,
    pub names: Names<'a>,
    /// How many parameters each method of a name has.
    methods: OnceCell<FxHashMap<String, Vec<usize>>>,
    breaks_before_else: OnceCell<bool>,
}

impl<'a> Unit<'a> {
    pub fn parse(
        FileContext { overview, file, index, text, .. }: FileContext<'a>,
    ) -> Result<Self, String> {
        let tree = parser::parse(text.0)?;
        let imports = imports::of(&tree, text.0);
        Ok(Self {
            overview,
            file,
            text,
            source: text.0,
            imports,
            tree,
            index,
            names: Names::new(text),
            methods: OnceCell::new(),
            breaks_before_else: OnceCell::new(),
        })
    }

    /// The number of parameters of each method of this name that the file declares.
    pub fn arities(&self, method: &str) -> &[usize] {
        let methods = self.methods.get_or_init(|| {
            let mut methods: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.root().descend(|it| {
                if let ("method_declaration", Some(list)) = (it.kind(), it.field("parameters")) {
                    methods
                        .entry(it.name(self.source).to_owned())
                        .or_default()
                        .push(list.parts().len());
                }
                true
            });
            methods
        });
        methods.get(method).map_or(&[], Vec::as_slice)
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The smallest node that holds a span.
    pub fn at(&self, span: Span) -> Result<Node<'_>, &'static str> {
        let node = self.root().descendant_for_byte_range(span.range().start, span.range().end);
        node.ok_or(refusal::IN_NO_STATEMENT)
    }

    pub fn all_at(&self, spans: &[Span]) -> Vec<Node<'_>> {
        spans.iter().filter_map(|span| self.at(*span).ok()).collect()
    }

    pub fn code(&self, node: Node) -> &'a str {
        node.text(self.source)
    }

    /// Whether the run showed this feature, such as "lambdas". See `Facts::note_features`.
    pub fn has(&self, feature: &str) -> bool {
        self.file.features.iter().any(|it| it == feature)
    }

    /// A name for a new variable of the method around this node. One node gets the same name each
    /// time, so that all the findings there get one repair.
    pub fn new_name(&self, wishes: &[&str], node: Node) -> String {
        self.names.pick_for_scope(wishes, self.scope(node), node.start_byte())
    }

    /// Like `new_name`, but for a parameter that is visible only inside this node.
    pub fn new_parameter(&self, wishes: &[&str], node: Node) -> String {
        self.names.pick(wishes, self.scope(node), node.byte_range())
    }

    fn scope(&self, node: Node) -> Range<usize> {
        node.functions().last().unwrap_or(self.root()).byte_range()
    }

    pub fn indent(&self, node: Node) -> &'a str {
        self.text.indent(node.start_byte())
    }

    pub fn step(&self, node: Node) -> &'a str {
        self.text.indent_unit(node.start_byte())
    }

    /// Indents lines of code to continue from the node's line. Each tab in them is one level.
    pub fn laid_out(&self, node: Node, lines: &str) -> String {
        lines.replace('\t', self.step(node)).replace('\n', &format!("\n{}", self.indent(node)))
    }

    /// Inserts lines before a statement of a block, and before the comments that lead up to it.
    pub fn before(&self, statement: Node, lines: &str) -> Result<Edit, &'static str> {
        ensure_in_block(statement)?;
        let start = statement.start_byte();
        Ok(if self.text.starts_line(start) {
            let top = self.text.top_of_comments(start, &self.file.comments);
            self.text.insert_above(
                top,
                self.indent(statement),
                &lines.replace('\t', self.step(statement)),
            )
        } else {
            Edit::insert(start, format!("{} ", inline(lines)))
        })
    }

    pub fn after(&self, statement: Node, lines: &str) -> Result<Edit, &'static str> {
        ensure_in_block(statement)?;
        let end = statement.end_byte();
        Ok(if self.ends_line(end) && self.text.starts_line(statement.start_byte()) {
            self.text.insert_below(
                end,
                self.indent(statement),
                &lines.replace('\t', self.step(statement)),
            )
        } else {
            Edit::insert(end, format!(" {}", inline(lines)))
        })
    }

    /// Whether nothing but a comment follows on the line.
    pub fn ends_line(&self, at: usize) -> bool {
        let rest = self.source[at..self.text.line_end(at)].trim();
        rest.is_empty() || rest.starts_with("//")
    }

    /// Inserts a first statement into the body of `owner`, adding braces if it has none.
    pub fn prepend(&self, owner: Node, line: &str) -> Result<Vec<Edit>, &'static str> {
        let body = owner.field("body").ok_or("it has no body")?;
        if body.kind() != "block" {
            return Ok(self.in_braces(body, &format!("{line}\n"), ""));
        }
        Ok(vec![match body.parts().first() {
            Some(first) => self.before(*first, line)?,
            None if self.ends_line(body.start_byte() + 1) => {
                let indent = format!("{}{}", self.indent(body), self.step(owner));
                self.text.insert_below(body.start_byte(), &indent, line)
            }
            None => Edit::insert(body.start_byte() + 1, format!(" {line} ")),
        }])
    }

    /// Makes a block of a loop's lone statement, or a lambda's expression, with code around it.
    pub fn in_braces(&self, body: Node, opening: &str, closing: &str) -> Vec<Edit> {
        let head = body.parent().unwrap_or(body);
        let head_end = body.prev_sibling().map_or(body.start_byte(), |it| it.end_byte());
        let semicolon =
            if self.code(body).ends_with([';', '}']) && head.kind() != "lambda_expression" {
                ""
            } else {
                ";"
            };
        let deeper = |lines: &str| self.laid_out(head, &lines.replace('\n', "\n\t"));
        let end = if semicolon.is_empty() && self.ends_line(body.end_byte()) {
            self.text.line_end(body.end_byte())
        } else {
            body.end_byte()
        };
        let open = format!("{{{}", deeper(&format!("\n{opening}")));
        let close = format!("{semicolon}{}{}", deeper(closing), self.laid_out(head, "\n}"));
        // After a line comment, a brace needs a line of its own.
        let gap = if body.prev_sibling().is_some_and(|it| it.kind() == "line_comment") {
            self.laid_out(head, "\n")
        } else {
            " ".into()
        };
        vec![Edit::replace(head_end..body.start_byte(), gap + &open), Edit::insert(end, close)]
    }

    /// Cuts adjacent statements out, with the comments and blank lines before them. Returns the
    /// deletion and the cut text, which is reindented and starts with a line break.
    pub fn cut(&self, statements: &[Node], indent: &str) -> Result<(Edit, String), &'static str> {
        let (Some(first), Some(last)) = (statements.first(), statements.last()) else {
            return Err("there is nothing to move");
        };
        let previous = std::iter::successors(first.prev_sibling(), Node::prev_sibling)
            .find(|it| !it.is_extra());
        let previous = previous.map_or(first.start_byte(), |it| it.end_byte());
        if self.ends_line(previous) && self.ends_line(last.end_byte()) {
            let lines = self.text.line_end(previous)..self.text.line_end(last.end_byte());
            // A text block's value does not change when all its lines move alike.
            Ok((
                Edit::delete(lines.clone()),
                self.text.reindented(lines, (self.indent(*first), indent), &[]),
            ))
        } else {
            let code = self.text.reindented(
                first.start_byte()..last.end_byte(),
                (self.indent(*first), indent),
                &[],
            );
            let start = if self.source[previous..first.start_byte()].trim().is_empty() {
                previous
            } else {
                first.start_byte()
            };
            Ok((Edit::delete(start..last.end_byte()), format!("\n{indent}{code}")))
        }
    }

    /// Puts a statement in a `try`. `closing` starts with the line of the `try`'s closing brace.
    pub fn in_a_try(&self, statement: Node, closing: &str) -> Vec<Edit> {
        let (start, end) = (statement.start_byte(), statement.end_byte());
        let indent = self.indent(statement);
        let deeper = format!("{indent}{}", self.step(statement));
        let mut edits = vec![Edit::insert(start, self.laid_out(statement, "try {\n\t"))];
        edits.extend(self.text.reindent(start + 1..end, (indent, &deeper), &[]));
        let end = if self.ends_line(end) { self.text.line_end(end) } else { end };
        edits.push(Edit::insert(end, self.laid_out(statement, closing)));
        edits
    }

    /// The whitespace that this file puts between a closing brace and a `catch` or an `else`.
    pub fn brace_gap(&self, node: Node) -> String {
        let lines = || self.source.split(['\n', '\r']).map(str::trim_start);
        let count = |starts: [&str; 2]| {
            lines().filter(|it| starts.iter().any(|start| it.starts_with(start))).count()
        };
        let breaks = || count(["catch", "else"]) > count(["} catch", "} else"]);
        if *self.breaks_before_else.get_or_init(breaks) {
            self.laid_out(node, "\n")
        } else {
            " ".into()
        }
    }

    /// Whether the model has such a step in this node.
    pub fn has_step(&self, node: Node, test: impl Fn(&Step) -> bool) -> bool {
        self.index.has_step(node.span(), test)
    }

    /// Whether the statement is a `fail`, or stands in for one.
    pub fn always_fails(&self, statement: Node) -> bool {
        matches!(statement.kind(), "expression_statement" | "assert_statement" | "throw_statement")
            && self.has_step(statement, Step::always_fails)
    }
}

pub fn ensure_in_block(statement: Node) -> Result<(), &'static str> {
    let kind = statement.parent().map(|parent| parent.kind());
    matches!(kind, Some("block" | "constructor_body" | "switch_block_statement_group"))
        .then_some(())
        .ok_or("it is the lone statement of a branch or a loop; put braces around it")
}

fn inline(lines: &str) -> String {
    lines.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// Makes a Java string literal. Doubling the backslashes also prevents Unicode escapes.
pub fn string(words: &str) -> String {
    format!("\"{}\"", words.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', " "))
}
