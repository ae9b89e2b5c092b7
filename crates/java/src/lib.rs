//! Java: JUnit and TestNG, under Maven, Gradle or a plain `java` command.
//!
//! The front end turns the sources into the model and a plan. The agent in `agent/` follows the
//! plan to put the model's points into the test classes as they load.

mod front_end;
mod library;
mod mutator;
mod runtime;
mod syntax;

const NAME: &str = "java";

pub struct Java;
