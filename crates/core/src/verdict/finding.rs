//! The types that make up a verdict: findings, and their kinds, reasons and levels.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{FunctionId, Obstacle, Sign, Span};

/// One cause, with all the sites that it kept from counting and all the tests that it affects.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub reason: Reason,
    pub level: Level,
    /// The rules made this an error. It stays set even if the project configures another level.
    pub certain: bool,
    /// Where the cause is.
    pub at: Location,
    /// The construct at the cause, if it kept sites from running.
    pub blocker: Option<Blocker>,
    /// In source order, and all in the cause's file.
    pub sites: Vec<Site>,
    /// Positions in the trace's tests: ascending, or the nearest first for a pseudo-tested function.
    pub tests: Vec<u32>,
    /// A swallowed failure's message, why a runner or a probe cannot see a test, or other evidence.
    pub detail: Option<String>,
    /// What to do about the finding, if the usual advice for its reason is not enough.
    pub help: Option<String>,
    /// The definition that replaces a shadowed test.
    pub replaced_by: Option<Span>,
    /// What keeps the runner from collecting the test.
    pub obstacle: Obstacle,
    /// Why no probe watched the code, without the subjects that `detail` may name.
    pub blind_spot: Option<String>,
    /// The evidence that a check cannot fail, and the code that it is about.
    pub sign: Option<(Sign, Span)>,
    /// The source alone shows it, and no test has run.
    pub from_source: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The file's position in the model.
    pub file: u32,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub span: Span,
    /// The function that holds it.
    pub function: FunctionId,
    pub what: What,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum What {
    Assertion,
    HelperCall,
    AssertionInHelper,
    /// A statement that is no assertion.
    Statement,
    /// A test, at its name.
    Test,
}

/// The construct that kept control from reaching a site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blocker {
    /// An arm of a choice that was not taken. The finding points at its head.
    Arm,
    /// A handler that did not run. The finding points at its head.
    Handler,
    /// A loop whose body never ran. The finding points at its head.
    Loop,
    /// A `return`, `break` or `continue` that was taken.
    Jump,
    /// A statement that raised, and so was the last one reached.
    Raise,
    /// A function that was never entered. The finding points at its name.
    Function,
    /// A `yield` or `await` from which a function never resumed.
    Suspension,
    /// A call that made a coroutine or generator which nothing ran.
    LazyCall,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    FullyRotten,
    MissedFail,
    MissedSkip,
    ContextDependent,
    CannotFail,
    SwallowedFailure,
    NeverRun,
    NoAssertion,
    NotObserved,
    PseudoTested,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    ConstantFalse,
    EarlyReturn,
    OtherBranchAsserted,
    Environment,
    BranchNotTaken,
    EmptyLoop,
    NoException,
    AfterException,
    NeverCalled,
    AlwaysTrue,
    Unfinished,
    Disabled,
    Constant,
    DroppedResult,
    WrongArgument,
    BroadRaises,
    UnreachedCall,
    Vacuous,
    MockOnly,
    NeverExercised,
    Swallowed,
    OtherThread,
    Caught,
    Shadowed,
    NotCollected,
    Focused,
    Smoke,
    Empty,
    UnwatchedFile,
    UnwatchedTest,
    PseudoTested,
}

impl Reason {
    pub fn kind(self) -> Kind {
        use Reason::*;
        match self {
            ConstantFalse => Kind::MissedFail,
            EarlyReturn => Kind::MissedSkip,
            OtherBranchAsserted | Environment | BranchNotTaken => Kind::ContextDependent,
            EmptyLoop | NoException | AfterException | NeverCalled => Kind::FullyRotten,
            AlwaysTrue | Unfinished | Disabled | Constant | DroppedResult | WrongArgument
            | BroadRaises | UnreachedCall | Vacuous | MockOnly | NeverExercised | Swallowed => {
                Kind::CannotFail
            }
            OtherThread | Caught => Kind::SwallowedFailure,
            Shadowed | NotCollected | Focused => Kind::NeverRun,
            Smoke | Empty => Kind::NoAssertion,
            UnwatchedFile | UnwatchedTest => Kind::NotObserved,
            PseudoTested => Kind::PseudoTested,
        }
    }

    /// The level of a finding that has no excuse.
    pub fn level(self) -> Level {
        match self.kind() {
            Kind::NoAssertion => Level::Note,
            Kind::CannotFail if self == Reason::Constant => Level::Note,
            Kind::MissedFail | Kind::MissedSkip | Kind::ContextDependent | Kind::PseudoTested => {
                Level::Warning
            }
            _ => Level::Error,
        }
    }
}

impl From<Sign> for Reason {
    fn from(sign: Sign) -> Self {
        use Sign::*;
        match sign {
            Method | Coroutine | Iterator | MockAttribute | SameValue | BothNothing | NeverNull
            | UnrelatedTypes | NeverNegative | OrTrue | ListOfConditions | Promise | Collection => {
                Self::AlwaysTrue
            }
            UncalledMatcher | UnknownMatcher | Unawaited | Unsettled => Self::Unfinished,
            DroppedFalse | Dropped => Self::DroppedResult,
            ExpectedValue | ExpectedClass | NoMessage | NotCallable => Self::WrongArgument,
            OwnError => Self::BroadRaises,
            UnreachedCall | FirstRound => Self::UnreachedCall,
            NoItems => Self::Vacuous,
            OwnStub | OwnCall | IdleMock => Self::MockOnly,
            NoProductionCode => Self::NeverExercised,
            Handled | Detached => Self::Swallowed,
        }
    }
}

impl Finding {
    /// Makes a finding at its reason's usual level, with no sites and no tests yet.
    pub fn new(reason: Reason, at: Location) -> Self {
        Self {
            reason,
            level: reason.level(),
            certain: reason.level() == Level::Error,
            at,
            blocker: None,
            sites: Vec::new(),
            tests: Vec::new(),
            detail: None,
            help: None,
            replaced_by: None,
            obstacle: Obstacle::Other,
            blind_spot: None,
            sign: None,
            from_source: false,
        }
    }

    pub fn kind(&self) -> Kind {
        self.reason.kind()
    }
}

/// Implements `Display` with the names that the command line and the JSON report use.
macro_rules! display_by_name {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                let value = clap::ValueEnum::to_possible_value(self).ok_or(fmt::Error)?;
                out.pad(value.get_name())
            }
        }
    )*};
}

display_by_name!(Level, Kind, Reason);
