//! Python: pytest and unittest, on CPython 3.8 and later.

mod ast;
mod conventions;
mod front_end;
mod library;
mod mutator;
mod nesting;
mod runtime;
mod syntax;

const NAME: &str = "python";

pub struct Python;
