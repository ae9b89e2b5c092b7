//! What one file declares: its imports, classes, fields and methods.

use greenrot_core::model::Span;
use greenrot_harness::language::Depth;
use greenrot_jvm::parser::{NodeExt, annotations, has_modifier, type_name};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Tree};

pub const CONSTRUCTOR: &str = "<init>";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Declarations {
    pub package: String,
    pub imports: Vec<Import>,
    /// Outer before inner, the anonymous ones too.
    pub classes: Vec<Class>,
    /// How many methods have a body. They are the first functions of the file's model.
    pub bodies: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// The imported name, without a trailing `.*`.
    pub path: String,
    pub is_static: bool,
    pub is_wildcard: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Class {
    /// Empty for an anonymous class.
    pub name: String,
    pub name_span: Span,
    /// What lies between its braces.
    pub body: Span,
    /// Such as `shop/CartTest$Empty`. `None` for a local or anonymous class, which javac numbers.
    pub binary_name: Option<String>,
    pub outer: Option<u32>,
    /// The names of the supertypes, as written in the source.
    pub supertypes: Vec<String>,
    pub annotations: Vec<String>,
    pub is_interface: bool,
    pub is_abstract: bool,
    pub is_static: bool,
    pub is_private: bool,
    pub fields: FxHashMap<String, Field>,
    pub methods: Vec<Method>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Field {
    pub type_name: String,
    pub is_static: bool,
    pub is_final: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Method {
    pub name: String,
    pub name_span: Span,
    /// The parameters' types as written, except that `T...` becomes `T[]`.
    pub parameters: Vec<String>,
    pub is_variadic: bool,
    pub returns: String,
    pub annotations: Vec<String>,
    pub is_static: bool,
    pub is_private: bool,
    pub is_public: bool,
    /// Whether its `@Test` is commented out, which means that it was disabled on purpose.
    pub is_commented_out: bool,
    /// The method's index in the file's model, or `None` if it has no body.
    pub function: Option<u32>,
    /// The names that the method calls or refers to, plus `assert` and `throw` if it uses them.
    pub mentions: Vec<String>,
}

impl Method {
    pub fn is_annotated_test(&self) -> bool {
        self.annotations.iter().any(|name| {
            name.ends_with("Test") && !name.contains("Before") && !name.contains("After")
        })
    }
}

impl Declarations {
    /// `stem` is the file's name without `.java`. It names the implicit class of a compact file.
    pub fn of(tree: &Tree, source: &str, stem: &str) -> Result<Self, String> {
        let mut reader = Reader {
            source,
            found: Self::default(),
            mentions: Vec::new(),
            depth: Depth::default(),
        };
        let root = tree.root_node();
        let parts = root.parts();
        for part in &parts {
            reader.header(*part);
        }
        if is_compact(root) {
            let class = Class { name: stem.to_owned(), ..Class::default() };
            reader.class(class, root, None, false)?;
        } else {
            parts.into_iter().try_for_each(|part| reader.visit(part, None, false))?;
        }
        Ok(reader.found)
    }

    /// The class that has this node for its body.
    pub fn class_with_body(&self, body: Node) -> Option<u32> {
        self.classes.iter().position(|class| class.body == body.span()).map(|at| at as u32)
    }
}

/// Whether the file has methods outside any class, as Java 25 allows.
pub fn is_compact(root: Node) -> bool {
    root.part("method_declaration").is_some()
}

pub fn is_class(node: Node) -> bool {
    matches!(
        node.kind(),
        "class_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration"
            | "annotation_type_declaration"
    )
}

pub fn is_method(node: Node) -> bool {
    matches!(
        node.kind(),
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration"
    )
}

pub fn is_field(node: Node) -> bool {
    matches!(
        node.kind(),
        "field_declaration" | "constant_declaration" | "local_variable_declaration"
    )
}

/// The members of a class's body, an enum's constants among them.
pub fn members(body: Node) -> Vec<Node> {
    let mut members = body.parts();
    if let Some(rest) = members.pop_if(|last| last.kind() == "enum_body_declarations") {
        members.extend(rest.parts());
    }
    members
}

/// The name and type of each parameter of a method, record or lambda; a type may be "".
pub fn parameters<'s>(list: Node, source: &'s str) -> Vec<(&'s str, String)> {
    if list.kind() == "identifier" {
        return vec![(list.text(source), String::new())];
    }
    let parameter = |node: Node| match node.kind() {
        "identifier" => Some((node.text(source), String::new())),
        "formal_parameter" => Some((node.name(source), declared_type(node, node, source))),
        "spread_parameter" => {
            let name = node.part("variable_declarator")?.name(source);
            Some((name, declared_type(node, node, source) + "[]"))
        }
        _ => None,
    };
    list.parts().into_iter().filter_map(parameter).collect()
}

/// The type of a variable, whose brackets may follow its name.
pub fn declared_type(declaration: Node, declarator: Node, source: &str) -> String {
    let parts = [declaration.field("type"), declarator.field("dimensions")];
    parts.into_iter().flatten().map(|part| type_name(part, source)).collect()
}

pub fn declarators(declaration: Node) -> Vec<Node> {
    declaration.children_by_field_name("declarator", &mut declaration.walk()).collect()
}

struct Reader<'s> {
    source: &'s str,
    found: Declarations,
    mentions: Vec<&'s str>,
    depth: Depth,
}

impl<'s> Reader<'s> {
    fn header(&mut self, node: Node) {
        let path = || {
            let name = node.part("scoped_identifier").or(node.part("identifier"));
            name.map(|name| type_name(name, self.source)).unwrap_or_default()
        };
        if node.kind() == "package_declaration" {
            self.found.package = path();
        } else if node.kind() == "import_declaration" {
            let is_static = node.children(&mut node.walk()).any(|word| word.kind() == "static");
            let is_module = node.children(&mut node.walk()).any(|word| word.kind() == "module");
            // Treat `import module a.b` as `import a.b.*`: most modules are named for a package.
            let is_wildcard = is_module || node.part("asterisk").is_some();
            self.found.imports.push(Import { path: path(), is_static, is_wildcard });
        }
    }

    fn visit(&mut self, node: Node, outer: Option<u32>, is_local: bool) -> Result<(), String> {
        if is_class(node) {
            return self.named_class(node, outer, is_local);
        }
        let depth = self.depth;
        let source = self.source;
        let created = || node.field("type").map(|created| type_name(created, source));
        match node.kind() {
            "method_invocation" => self.mentions.push(node.name(source)),
            "method_reference" => {
                self.mentions.extend(node.parts().pop().map(|it| it.text(source)))
            }
            "object_creation_expression" => self.mentions.extend(created_class(node, source)),
            "assert_statement" => self.mentions.push("assert"),
            "throw_statement" => self.mentions.push("throw"),
            _ => {}
        }
        for part in node.parts() {
            if part.kind() == "class_body" {
                let of_enum = || Some(self.found.classes[outer? as usize].name.clone());
                let supertypes = created().or_else(of_enum).into_iter().collect();
                self.class(Class { supertypes, ..Class::default() }, part, outer, true)?;
            } else if part.child_count() > 0 {
                // Neither a statement's own braces nor a link in `a.b().c()` adds a level.
                let is_link = part.start_byte() == node.start_byte()
                    || (part.kind() == "block" && node.kind() != "block");
                let (links, levels) = (u32::from(is_link), u32::from(!is_link));
                self.depth = Depth { links: depth.links + links, levels: depth.levels + levels }
                    .checked()?;
                self.visit(part, outer, true)?;
                self.depth = depth;
            }
        }
        Ok(())
    }

    fn named_class(&mut self, node: Node, outer: Option<u32>, local: bool) -> Result<(), String> {
        let source = self.source;
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else {
            return Ok(());
        };
        let lists = [node.field("interfaces"), node.part("extends_interfaces")];
        let lists = lists.into_iter().flatten().flat_map(NodeExt::parts);
        let supertypes = node.field("superclass").into_iter().chain(lists).flat_map(NodeExt::parts);
        let in_interface = outer.is_some_and(|it| self.found.classes[it as usize].is_interface);
        let components = node.field("parameters").map(|list| parameters(list, source));
        let component = |(name, type_name): (&str, String)| {
            (name.to_owned(), Field { type_name, is_static: false, is_final: false })
        };
        let class = Class {
            name: name.text(source).to_owned(),
            name_span: name.span(),
            supertypes: supertypes.map(|supertype| type_name(supertype, source)).collect(),
            annotations: self.annotation_names(node),
            is_interface: matches!(body.kind(), "interface_body" | "annotation_type_body"),
            is_abstract: has_modifier(node, "abstract", source),
            is_static: in_interface
                || node.kind() != "class_declaration"
                || has_modifier(node, "static", source),
            is_private: has_modifier(node, "private", source),
            fields: components.into_iter().flatten().map(component).collect(),
            ..Class::default()
        };
        self.class(class, body, outer, local)
    }

    fn class(
        &mut self,
        class: Class,
        body: Node,
        outer: Option<u32>,
        is_local: bool,
    ) -> Result<(), String> {
        let prefix = match outer {
            Some(outer) => {
                self.found.classes[outer as usize].binary_name.clone().map(|it| it + "$")
            }
            None if self.found.package.is_empty() => Some(String::new()),
            None => Some(self.found.package.replace('.', "/") + "/"),
        };
        let binary_name = prefix.filter(|_| !is_local).map(|prefix| prefix + &class.name);
        let index = self.found.classes.len();
        self.found.classes.push(Class { binary_name, outer, body: body.span(), ..class });
        self.depth.levels += 1;
        self.depth.checked()?;
        for member in members(body) {
            let first_mention = self.mentions.len();
            self.visit(member, Some(index as u32), !is_class(member))?;
            if is_method(member) {
                let method = self.method(member, first_mention);
                self.found.classes[index].methods.push(method);
            } else if is_field(member) {
                self.fields(member, index);
            }
        }
        self.depth.levels -= 1;
        Ok(())
    }

    fn fields(&mut self, node: Node, class: usize) {
        let (source, class) = (self.source, &mut self.found.classes[class]);
        let has = |keyword| class.is_interface || has_modifier(node, keyword, source);
        let (is_static, is_final) = (has("static"), has("final"));
        for declarator in declarators(node) {
            let type_name = declared_type(node, declarator, source);
            let field = Field { type_name, is_static, is_final };
            class.fields.insert(declarator.name(source).to_owned(), field);
        }
    }

    fn method(&mut self, node: Node, first_mention: usize) -> Method {
        let source = self.source;
        let mut mentions = self.mentions[first_mention..].to_vec();
        mentions.sort_unstable();
        mentions.dedup();
        let list = node.field("parameters");
        let declared = list.map(|list| parameters(list, source)).unwrap_or_default();
        let function = node.field("body").map(|_| self.found.bodies);
        self.found.bodies += u32::from(function.is_some());
        let annotations = self.annotation_names(node);
        let is_constructor = node.kind() != "method_declaration";
        Method {
            name: if is_constructor { CONSTRUCTOR } else { node.name(source) }.to_owned(),
            name_span: node.field("name").unwrap_or(node).span(),
            parameters: declared.into_iter().map(|(_, type_name)| type_name).collect(),
            is_variadic: list.is_some_and(|list| list.part("spread_parameter").is_some()),
            returns: declared_type(node, node, source),
            is_static: has_modifier(node, "static", source),
            is_private: has_modifier(node, "private", source),
            is_public: has_modifier(node, "public", source),
            is_commented_out: annotations.iter().all(|it| it == "Override")
                && list.is_some_and(|it| it.parts().is_empty())
                && has_commented_out_test(node, source),
            annotations,
            function,
            mentions: mentions.into_iter().map(str::to_owned).collect(),
        }
    }

    fn annotation_names(&self, declaration: Node) -> Vec<String> {
        annotations(declaration).iter().map(|it| it.name(self.source).to_owned()).collect()
    }
}

/// The simple name of the class in a `new`.
pub fn created_class<'s>(creation: Node, source: &'s str) -> Option<&'s str> {
    let mut name = creation.field("type")?;
    while name.kind() != "type_identifier" {
        let mut parts = name.parts().into_iter();
        name = if name.kind() == "generic_type" { parts.next()? } else { parts.last()? };
    }
    Some(name.text(source))
}

fn has_commented_out_test(method: Node, source: &str) -> bool {
    let head = &source[method.start_byte()..method.field("name").unwrap_or(method).start_byte()];
    let before = std::iter::successors(method.prev_sibling(), Node::prev_sibling);
    let comments = before.take_while(Node::is_extra).map(|comment| comment.text(source));
    // A comment with a `}` is a whole commented-out test, whose `@Test` is not this method's.
    let own = comments.take_while(|comment| !comment.contains('}')).chain([head]);
    own.into_iter().any(|text| text.contains("@Test"))
}
