//! The numbers by which a model and a trace refer to code.

use serde::{Deserialize, Serialize};

/// A place in test code that a probe can watch. Each file numbers its own from 0.
pub type Point = u32;

/// A function anywhere in the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u32, u32)", into = "(u32, u32)")]
pub struct FunctionId {
    pub file: u32,
    pub index: u32,
}

impl FunctionId {
    /// Another function of the same file.
    pub fn sibling(self, index: u32) -> Self {
        Self { index, ..self }
    }
}

impl From<(u32, u32)> for FunctionId {
    fn from((file, index): (u32, u32)) -> Self {
        Self { file, index }
    }
}
