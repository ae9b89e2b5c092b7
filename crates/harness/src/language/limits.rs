//! The largest and deepest source that a front end takes. `docs/limits.md` states them.
//!
//! A file that exceeds a limit is reported as not observed, and the rest of the run goes on.

/// The deepest nesting of blocks, brackets and functions.
pub const DEEPEST_NESTING: u32 = 1_000;
/// The longest chain of operators or calls, such as `a + b + c` or `a.b().c()`.
pub const LONGEST_CHAIN: u32 = 10_000;

/// How far down a syntax tree a node is.
#[derive(Debug, Default, Clone, Copy)]
pub struct Depth {
    pub levels: u32,
    pub links: u32,
}

impl Depth {
    /// Returns the depth if it is within the limits, or else a clause that says which it exceeds.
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
