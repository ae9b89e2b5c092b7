//! The largest and deepest source that a front end takes. `docs/limits.md` states them.
//!
//! A file beyond them is not observed, and the rest of the run goes on.

/// Blocks, brackets and functions inside each other.
pub const DEEPEST_NESTING: u32 = 1_000;
/// Operators or calls that each build on the one before, which nests to the left.
pub const LONGEST_CHAIN: u32 = 10_000;

/// How far down a syntax tree a node is.
#[derive(Debug, Default, Clone, Copy)]
pub struct Depth {
    pub levels: u32,
    pub links: u32,
}

impl Depth {
    /// Itself if it is within the limits, or else the refusal as a clause.
    pub fn checked(self) -> Result<Self, String> {
        if self.levels > DEEPEST_NESTING {
            Err(format!("its code is nested more than {DEEPEST_NESTING} deep, greenrot's limit"))
        } else if self.links > LONGEST_CHAIN {
            Err(format!("it chains more than {LONGEST_CHAIN} operators or calls, greenrot's limit"))
        } else {
            Ok(self)
        }
    }
}
