//! Finds, adds and removes a file's imports.

use std::ops::Range;

use greenrot_core::model::Span;
use greenrot_jvm::parser::{NodeExt, parse, simple_name};
use greenrot_repair::{Edit, Outline, Text};
use tree_sitter::Tree;

pub struct Import {
    /// The imported name, including any trailing `.*`.
    pub path: String,
    pub is_static: bool,
    range: Range<usize>,
}

impl Import {
    /// The class or package that the name is imported from.
    pub fn owner(&self) -> &str {
        self.path.rsplit_once('.').map_or("", |(owner, _)| owner)
    }

    pub fn name(&self) -> &str {
        simple_name(&self.path)
    }
}

pub fn of(tree: &Tree, source: &str) -> Vec<Import> {
    let declarations =
        tree.root_node().parts().into_iter().filter(|it| it.kind() == "import_declaration");
    declarations
        .map(|declaration| {
            let parts: Vec<_> = declaration.parts().iter().map(|part| part.text(source)).collect();
            Import {
                path: parts.join(".").split_whitespace().collect(),
                is_static: declaration
                    .children(&mut declaration.walk())
                    .any(|it| it.kind() == "static"),
                range: declaration.byte_range(),
            }
        })
        .collect()
}

/// Adds an import, given as `a.B` or `static a.B.c`, in sorted order among similar imports.
pub fn add(source: &str, import: &str) -> Option<Edit> {
    let (tree, text) = (parse(source).ok()?, Text(source));
    let (is_static, path) =
        import.strip_prefix("static ").map_or((false, import), |path| (true, path));
    let all = of(&tree, source);
    let kin: Vec<_> = all.iter().filter(|it| it.is_static == is_static).collect();
    if kin.iter().any(|it| it.path == path) {
        return None;
    }
    let line = format!("import {import};");
    let shared =
        |it: &&&Import| it.path.split('.').zip(path.split('.')).take_while(|(a, b)| a == b).count();
    let closest = kin.iter().map(|it| shared(&it)).max().unwrap_or_default();
    let family: Vec<_> = kin.iter().filter(|it| shared(it) == closest).collect();
    let below = |end: usize, gap: &str| match source[end..text.line_end(end)].trim() {
        rest if rest.is_empty() || rest.starts_with("//") => {
            text.insert_below(end, "", &format!("{gap}{line}"))
        }
        _ => Edit::insert(end, format!(" {line}")),
    };
    let above = |start: usize, gap: &str| Edit::insert(start, format!("{line}\n{gap}"));
    let package = tree.root_node().part("package_declaration");
    Some(match (family.iter().rfind(|it| *it.path < *path), family.first(), &all[..]) {
        (Some(previous), ..) => below(previous.range.end, ""),
        (None, Some(next), _) => above(next.range.start, ""),
        (None, None, [first, ..]) if is_static => above(first.range.start, "\n"),
        (None, None, [.., last]) => below(last.range.end, "\n"),
        (None, None, []) => package.map_or_else(|| above(0, "\n"), |it| below(it.end_byte(), "\n")),
    })
}

pub fn outline(source: &str) -> Result<Outline, String> {
    let (tree, text) = (parse(source)?, Text(source));
    let mut outline = Outline::default();
    tree.root_node().descend(|node| {
        let code = node.text(source);
        match node.kind() {
            "identifier" | "type_identifier" => _ = outline.used.insert(code.to_owned()),
            "block_comment" if code.contains('@') => {
                let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
                outline.used.extend(words.map(String::from));
            }
            _ => {}
        }
        node.kind() != "import_declaration"
    });
    for import in of(&tree, source) {
        let is_alone = text.line(import.range.start).trim() == &source[import.range.clone()];
        let removal =
            if is_alone { text.lines_to_drop(import.range.clone()) } else { import.range.clone() };
        outline.imports.push((import.name().to_owned(), Span::new(removal.start, removal.end)));
    }
    Ok(outline)
}
