//! JavaScript and TypeScript: Jest, Vitest, Mocha and `node:test`, watched through one preload.

mod front_end;
mod library;
mod runtime;
mod syntax;
mod tree;

const NAME: &str = "javascript";

pub struct JavaScript;
