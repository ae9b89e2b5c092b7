//! Reads a source file as CPython does: by its BOM or its coding line, else as UTF-8.

use greenrot_core::model::{LineIndex, Span, content_hash};
use greenrot_harness::project::Project;
use greenrot_harness::text::Encoding;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, Stmt};

use crate::ast::span;
use crate::nesting;

const BOM: &[u8] = b"\xef\xbb\xbf";

const LATIN_1: [&str; 7] =
    ["latin-1", "latin1", "latin", "l1", "iso-8859-1", "iso8859-1", "iso-latin-1"];

pub struct Source {
    pub path: String,
    pub hash: String,
    /// A CRC-32, by which the probe detects a changed file. Python cannot compute `hash` quickly.
    pub checksum: u32,
    pub text: String,
    /// The syntax tree, or why there is none.
    pub tree: Result<ModModule, String>,
    pub comments: Vec<Span>,
    pub holds_tests: bool,
    /// Set if function bodies were dropped from the tree. Holds a hash of each name the file uses.
    pub thinned: Option<Vec<u64>>,
}

impl Source {
    pub fn read(project: &Project, path: &str) -> Self {
        Self::of(path, project.read(path).as_deref())
    }

    /// Parses the file's bytes, or records why they could not be read.
    pub fn of(path: &str, bytes: Result<&[u8], &String>) -> Self {
        bytes.map_or_else(
            |problem| Self { tree: Err(problem.clone()), ..Self::parse(path, b"") },
            |bytes| Self::parse(path, bytes),
        )
    }

    fn parse(path: &str, bytes: &[u8]) -> Self {
        let mut comments = Vec::new();
        let (text, tree) = match decode(bytes) {
            Ok(text) => {
                let tree = parse(&text, &mut comments);
                (text, tree)
            }
            Err(problem) => (String::new(), Err(problem)),
        };
        let (hash, checksum) = (content_hash(bytes), crc32fast::hash(bytes));
        Self {
            path: path.to_owned(),
            hash,
            checksum,
            text,
            tree,
            comments,
            holds_tests: false,
            thinned: None,
        }
    }

    pub fn body(&self) -> &[Stmt] {
        self.tree.as_ref().map_or(&[], |module| &module.body)
    }
}

pub fn parse(text: &str, comments: &mut Vec<Span>) -> Result<ModModule, String> {
    nesting::check(text)?;
    let parsed = ruff_python_parser::parse_module(text).map_err(|error| {
        let line = LineIndex::new(text).line(error.location.start().into());
        format!("the file does not parse: line {line}: {}", error.error)
    })?;
    comments.extend(parsed.tokens().iter().filter(|it| it.kind() == TokenKind::Comment).map(span));
    Ok(parsed.into_syntax())
}

/// The encoding that the file declares by its coding line. Without one, it is UTF-8.
pub fn encoding(bytes: &[u8]) -> Result<Encoding, String> {
    let Some(name) = coding_line(bytes).filter(|_| !bytes.starts_with(BOM)) else {
        return Ok(Encoding::UTF_8);
    };
    let label = name.to_ascii_lowercase().replace('_', "-");
    // Emacs adds a suffix for the line ends, which Python ignores.
    let is = |family: &str| label == family || label.starts_with(&format!("{family}-"));
    let alias = match label.as_str() {
        _ if ["utf-8", "utf8", "ascii", "us-ascii"].into_iter().any(is) => "utf-8",
        _ if LATIN_1.into_iter().any(is) => return Ok(Encoding::Latin1),
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-9" | "latin9" => "l9",
        other => other,
    };
    let labels = [alias, &alias.replace('-', "")];
    let known = labels.iter().find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    known.map(Encoding::Other).ok_or_else(|| format!("the file's coding, {name}, is not known"))
}

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let encoding = encoding(bytes)?;
    match (encoding.decode(bytes), encoding) {
        ((text, false), _) => Ok(text),
        (_, Encoding::Other(it)) if encoding != Encoding::UTF_8 => {
            Err(format!("the file is not {}, as its coding line says", it.name()))
        }
        _ => Err("the file is not UTF-8, and has no coding line that says what it is".into()),
    }
}

/// The name after `coding:` in a comment on one of the first two lines (PEP 263).
fn coding_line(bytes: &[u8]) -> Option<String> {
    let head = bytes.split(|byte| *byte == b'\n').take(2).map(String::from_utf8_lossy);
    let mut comments =
        head.take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
    comments.find_map(|line| {
        let rest = line.split("coding").skip(1).find_map(|rest| rest.strip_prefix([':', '=']))?;
        let is_name = |c: &char| c.is_ascii_alphanumeric() || "-_.".contains(*c);
        let name: String = rest.trim_start().chars().take_while(is_name).collect();
        (!name.is_empty()).then_some(name)
    })
}
