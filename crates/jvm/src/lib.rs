//! Finds a JDK, Maven and Gradle, and parses Java, for `check` and `generate` alike.

pub mod build;
pub mod build_tool;
pub mod classpath;
pub mod javac;
pub mod jdk;
pub mod parser;
pub mod pom;
