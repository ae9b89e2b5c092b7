//! Pharo: Tonel files, SUnit, and a driver that runs in a copy of the user's image.

mod ast;
mod control;
mod front_end;
mod runtime;
mod sunit;
mod syntax;

const NAME: &str = "pharo";

pub struct Pharo;
