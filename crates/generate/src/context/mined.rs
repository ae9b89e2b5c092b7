//! What was found in one existing test or resource.

use std::collections::BTreeSet;

use crate::case::Value;

pub const LONGEST_TEXT: usize = 240;

#[derive(Debug, Clone, PartialEq)]
pub enum Expression {
    Literal(Value),
    /// A class literal, by its simple name.
    Class(String),
    /// A variable, or the class before a static member.
    Name(String),
    /// A field access is a call with no arguments, and a constructor has its class's name.
    Call {
        on: Option<Box<Expression>>,
        name: String,
        arguments: Vec<Expression>,
    },
    Unknown,
}

/// The expressions of one method in order, each with the variable that takes its value.
pub type Script = Vec<(Option<String>, Expression)>;

#[derive(Default)]
pub struct Mined {
    pub type_names: BTreeSet<String>,
    pub literals: Vec<Value>,
    /// The possible full names of the classes that the file uses.
    pub types: Vec<String>,
    pub scripts: Vec<Script>,
}
