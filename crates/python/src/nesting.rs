//! Rejects code that is nested too deeply, using only its tokens. The parser itself would accept
//! any depth, and use as much memory as that takes.

use greenrot_harness::language::Depth;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

/// An upper bound of the tree's depth is enough, so this never looks at precedence.
pub fn check(text: &str) -> Result<(), String> {
    let mut lexer = lexer::lex(text, Mode::Module);
    // For each open bracket or block: the depth of the items inside it, and the depth outside it.
    let mut open: Vec<(Depth, Depth)> = Vec::new();
    let mut depth = Depth::default();
    let mut lambdas_in_parameters = 0;
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace | TokenKind::Indent => {
                let inside = Depth { levels: depth.levels + 1, ..depth };
                open.push((inside, depth));
                depth = inside;
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                depth = open.pop().map_or(depth, |(_, outside)| outside);
                // A call or a subscript may follow another with no operator between them.
                depth.links += 1;
            }
            TokenKind::Dedent => depth = open.pop().map_or(depth, |(_, outside)| outside),
            TokenKind::Comma if lambdas_in_parameters > 0 => {}
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => {
                lambdas_in_parameters = 0;
                depth = open.last().map(|(inside, _)| *inside).unwrap_or_default();
            }
            TokenKind::Lambda => {
                lambdas_in_parameters += 1;
                depth.levels += 1;
            }
            TokenKind::Colon => lambdas_in_parameters -= u32::from(lambdas_in_parameters > 0),
            TokenKind::If | TokenKind::For | TokenKind::And | TokenKind::Or => depth.levels += 1,
            kind => depth.links += u32::from(kind.is_operator() || kind.is_non_soft_keyword()),
        }
        depth.checked()?;
    }
}
