//! Parses with oxc, and keeps the nodes that matter.

use greenrot_core::model::{LineIndex, Span};
use greenrot_harness::language::Depth;
use oxc_allocator::Allocator;
use oxc_ast::{AstKind, ast};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use rustc_hash::FxHashMap;

use super::{Entry, Kind, Tree};

/// Strings may hold brackets too, so the count before parsing only catches what is far too deep.
const BRACKETS_PER_LEVEL: u32 = 10;

impl Tree {
    /// The extension decides the dialect. The error is a clause that says what is wrong, and where.
    pub fn parse(text: String, extension: &str) -> Result<Self, String> {
        check_brackets(&text)?;
        let is_typed = extension.contains("ts");
        // In a `.ts` file, `<T>value` is a cast and not an element.
        let dialect = SourceType::unambiguous()
            .with_typescript(is_typed)
            .with_jsx(!is_typed || extension == "tsx");
        let options = ParseOptions {
            allow_return_outside_function: true,
            preserve_parens: false,
            ..ParseOptions::default()
        };
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, &text, dialect).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            let offset = error.labels.iter().next().map_or(0, |it| it.offset());
            let line = LineIndex::new(&text).line(offset);
            return Err(format!("greenrot cannot parse line {line}: {}", error.message));
        }
        let mut builder = Builder::default();
        builder.visit_program(&parsed.program);
        builder.problem.map_or(Ok(()), Err)?;
        let comments = parsed.program.comments.iter().map(|it| span(it.span)).collect();
        let (mut entries, bindings, uses) =
            (builder.entries, FxHashMap::default(), FxHashMap::default());
        entries[0].span = Span::new(0, text.len());
        let mut tree = Self {
            text,
            comments,
            is_typed,
            entries,
            bindings,
            uses,
            assigned: rustc_hash::FxHashSet::default(),
        };
        tree.resolve_names();
        Ok(tree)
    }
}

/// The parser recurses into every bracket.
fn check_brackets(text: &str) -> Result<Depth, String> {
    let (mut open, mut deepest) = (0_u32, 0);
    for byte in text.bytes() {
        open = if b"([{".contains(&byte) {
            open + 1
        } else {
            open.saturating_sub(b")]}".contains(&byte).into())
        };
        deepest = deepest.max(open);
    }
    Depth { levels: deepest / BRACKETS_PER_LEVEL, links: 0 }.checked()
}

fn span(span: oxc_span::Span) -> Span {
    Span { start: span.start, end: span.end }
}

#[derive(Default)]
struct Builder {
    entries: Vec<Entry>,
    /// For each node that is being visited, whether it was kept.
    kept: Vec<bool>,
    innermost: Option<u32>,
    depth: Depth,
    problem: Option<String>,
}

impl Builder {
    fn deeper(&mut self, (levels, links): (u32, u32), visit: impl FnOnce(&mut Self)) {
        let outer = self.depth;
        self.depth = Depth { levels: outer.levels + levels, links: outer.links + links };
        match self.depth.checked() {
            Ok(_) => visit(self),
            Err(problem) => self.problem = Some(problem),
        }
        self.depth = outer;
    }
}

impl<'a> Visit<'a> for Builder {
    fn enter_node(&mut self, node: AstKind<'a>) {
        let kind = kind_of(node);
        self.kept.push(kind.is_some());
        let (Some(kind), id) = (kind, self.entries.len() as u32) else { return };
        let parent = self.innermost.replace(id);
        parent.into_iter().for_each(|parent| self.entries[parent as usize].children.push(id));
        self.entries.push(Entry {
            kind,
            span: span(node.span()),
            parent,
            children: Vec::new(),
            end: id,
        });
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        if let (Some(true), Some(id)) = (self.kept.pop(), self.innermost) {
            self.entries[id as usize].end = self.entries.len() as u32;
            self.innermost = self.entries[id as usize].parent;
        }
    }

    fn visit_statement(&mut self, it: &ast::Statement<'a>) {
        // A block counts with its statement, and `else if` is a chain.
        let is_a_link = matches!(it, ast::Statement::IfStatement(_));
        self.deeper((u32::from(!is_a_link), u32::from(is_a_link)), |own| {
            walk::walk_statement(own, it)
        });
    }

    fn visit_expression(&mut self, it: &ast::Expression<'a>) {
        self.deeper((0, 1), |own| walk::walk_expression(own, it));
    }

    fn visit_ts_type(&mut self, _: &ast::TSType<'a>) {}

    fn visit_ts_type_annotation(&mut self, _: &ast::TSTypeAnnotation<'a>) {}

    fn visit_ts_type_parameter_instantiation(&mut self, _: &ast::TSTypeParameterInstantiation<'a>) {
    }

    fn visit_ts_type_parameter_declaration(&mut self, _: &ast::TSTypeParameterDeclaration<'a>) {}
}

/// `None` for a node that only wraps others.
fn kind_of(node: AstKind) -> Option<Kind> {
    use AstKind as Ast;
    Some(match node {
        Ast::ChainExpression(_)
        | Ast::TSAsExpression(_)
        | Ast::TSSatisfiesExpression(_)
        | Ast::TSNonNullExpression(_)
        | Ast::TSTypeAssertion(_)
        | Ast::TSInstantiationExpression(_)
        | Ast::TSThisParameter(_)
        | Ast::TemplateElement(_)
        | Ast::CatchParameter(_)
        | Ast::Hashbang(_) => return None,
        Ast::Program(_) => Kind::Program,
        Ast::BlockStatement(_) | Ast::FunctionBody(_) => Kind::Block,
        Ast::Function(it) if it.body.is_none() => Kind::OtherStatement,
        Ast::Function(it) => Kind::Function {
            is_async: it.r#async,
            is_generator: it.generator,
            is_arrow: false,
            is_declaration: it.is_declaration(),
        },
        Ast::ArrowFunctionExpression(it) => Kind::Function {
            is_async: it.r#async,
            is_generator: false,
            is_arrow: true,
            is_declaration: false,
        },
        Ast::FormalParameters(_) => Kind::Parameters,
        Ast::Class(it) if it.is_declaration() => Kind::OtherStatement,
        Ast::ClassBody(_) => Kind::Class,
        Ast::ObjectProperty(_)
        | Ast::MethodDefinition(_)
        | Ast::PropertyDefinition(_)
        | Ast::BindingProperty(_) => Kind::Property,
        Ast::CallExpression(_) | Ast::TaggedTemplateExpression(_) => Kind::Call,
        Ast::NewExpression(_) => Kind::New,
        Ast::StaticMemberExpression(_) | Ast::PrivateFieldExpression(_) => Kind::Member,
        Ast::ComputedMemberExpression(_) => Kind::Index,
        Ast::IdentifierReference(_) => Kind::Name,
        Ast::BindingIdentifier(_) => Kind::Binding,
        Ast::IdentifierName(_) | Ast::LabelIdentifier(_) | Ast::PrivateIdentifier(_) => Kind::Word,
        Ast::ThisExpression(_) => Kind::This,
        Ast::AwaitExpression(_) => Kind::Await,
        Ast::YieldExpression(_) => Kind::Yield,
        Ast::UnaryExpression(it) => Kind::Unary(it.operator.as_str()),
        Ast::BinaryExpression(it) => Kind::Binary(it.operator.as_str()),
        Ast::LogicalExpression(it) => Kind::Logical(it.operator.as_str()),
        Ast::ConditionalExpression(_) => Kind::Conditional,
        Ast::AssignmentExpression(_) | Ast::UpdateExpression(_) => Kind::Assignment,
        Ast::StringLiteral(_) => Kind::Text,
        Ast::TemplateLiteral(_) => Kind::Template,
        Ast::BooleanLiteral(_)
        | Ast::NullLiteral(_)
        | Ast::NumericLiteral(_)
        | Ast::BigIntLiteral(_)
        | Ast::RegExpLiteral(_) => Kind::Literal,
        Ast::ArrayExpression(_) => Kind::Array,
        Ast::ObjectExpression(_) => Kind::Object,
        Ast::ExpressionStatement(_) => Kind::ExpressionStatement,
        Ast::VariableDeclaration(it) => Kind::Declaration { is_constant: it.kind.is_const() },
        Ast::VariableDeclarator(_) => Kind::Declarator,
        Ast::IfStatement(_) => Kind::If,
        Ast::ForOfStatement(_) | Ast::ForInStatement(_) => Kind::ForEach,
        Ast::ForStatement(_) | Ast::WhileStatement(_) => Kind::Loop { body_is_first: false },
        Ast::DoWhileStatement(_) => Kind::Loop { body_is_first: true },
        Ast::SwitchStatement(_) => Kind::Switch,
        Ast::SwitchCase(_) => Kind::Case,
        Ast::TryStatement(_) => Kind::Try,
        Ast::CatchClause(_) => Kind::Catch,
        Ast::ReturnStatement(_) => Kind::Return,
        Ast::ThrowStatement(_) => Kind::Throw,
        Ast::BreakStatement(_) => Kind::Break,
        Ast::ContinueStatement(_) => Kind::Continue,
        Ast::LabeledStatement(_) => Kind::Labeled,
        Ast::ImportDeclaration(_) => Kind::Import,
        Ast::ImportSpecifier(_)
        | Ast::ImportDefaultSpecifier(_)
        | Ast::ImportNamespaceSpecifier(_) => Kind::Specifier,
        Ast::ExportDeclaration(_)
        | Ast::ExportNamedDeclaration(_)
        | Ast::ExportDefaultDeclaration(_) => Kind::Export,
        Ast::EmptyStatement(_)
        | Ast::WithStatement(_)
        | Ast::DebuggerStatement(_)
        | Ast::TSEnumDeclaration(_) => Kind::OtherStatement,
        _ => Kind::Other,
    })
}
