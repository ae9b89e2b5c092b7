//! Repairs findings: a recipe for each reason, the `Syntax` that spells it in a language, and the
//! `fix` session that applies the edits, reruns the tests and rolls back what broke.

mod apply;
mod edit;
pub mod fix;
mod index;
pub mod messages;
pub mod names;
mod overview;
mod recipes;
pub mod refusal;
mod repair;
mod structure;
mod syntax;
mod text;

pub use edit::Edit;
pub use index::FileIndex;
pub use overview::Overview;
pub use recipes::{Case, propose};
pub use repair::{Proposal, Repair};
pub use structure::{Callable, Ending, Handler, Loop, Node, NodeKind, Signal, Try, TryForm};
pub use syntax::{
    FileContext, Flag, Flagged, Language, Languages, Outline, ParsedFile, Places, Rewrite,
    Spelling, Syntax, Terms,
};
pub use text::{Text, is_one_of, one_line};
