//! A check that ran and could not fail becomes the one that the source shows was meant.

use greenrot_core::model::{Sign, Span};

use super::case::Case;
use super::swallowed;
use crate::refusal;
use crate::repair::Proposal;
use crate::syntax::Rewrite;

pub fn sharpen(case: Case, sign: Sign, subject: Span) -> Proposal {
    let rewrite = match sign {
        Sign::Method | Sign::UncalledMatcher => Rewrite::Call,
        Sign::Coroutine | Sign::Promise | Sign::Unawaited | Sign::Unsettled => Rewrite::Await,
        Sign::Iterator => Rewrite::Collect,
        Sign::ListOfConditions => Rewrite::AssertAll,
        Sign::OrTrue => Rewrite::DropAlternative,
        Sign::Dropped | Sign::DroppedFalse => Rewrite::AssertCondition,
        Sign::NeverNull => Rewrite::AssertTruth,
        Sign::ExpectedValue => Rewrite::CompareWithMessage,
        Sign::ExpectedClass => Rewrite::CheckClass,
        Sign::NotCallable => Rewrite::DeferCall,
        Sign::UnreachedCall if case.finding.certain => Rewrite::ExpectSeparately,
        Sign::UnreachedCall => {
            return Err("only the test's author can tell which statement should raise".into());
        }
        Sign::FirstRound => Rewrite::ExpectInEachRound,
        Sign::NoItems => Rewrite::RequireItems,
        Sign::Handled | Sign::Detached => return swallowed::let_through(case),
        Sign::Collection
        | Sign::UnknownMatcher
        | Sign::MockAttribute
        | Sign::SameValue
        | Sign::BothNothing
        | Sign::UnrelatedTypes
        | Sign::NeverNegative
        | Sign::NoMessage
        | Sign::OwnError
        | Sign::OwnStub
        | Sign::OwnCall
        | Sign::IdleMock
        | Sign::NoProductionCode => {
            return Err(refusal::INTENT_UNKNOWN.into());
        }
    };
    let repair = case.file.rewrite(rewrite, case.finding.at.span, subject);
    repair.ok_or_else(|| refusal::INTENT_UNKNOWN.into())
}
