//! Decides the repair for each reason of a finding, for all languages at once.
mod case;
mod guards;
mod raising;
mod skips;
mod swallowed;
mod toothless;

use greenrot_core::verdict::Reason;

use crate::refusal;
use crate::repair::Proposal;
pub use case::Case;

pub fn propose(case: Case) -> Proposal {
    let Case { file, finding, .. } = case;
    if let Some((sign, subject)) = finding.sign {
        return toothless::sharpen(case, sign, subject);
    }
    match finding.reason {
        Reason::ConstantFalse => file.use_fail(finding),
        Reason::EarlyReturn => skips::early_return(case),
        Reason::Environment => skips::whole_test(case),
        Reason::EmptyLoop => guards::empty_loop(case),
        Reason::NoException => guards::no_exception(case),
        Reason::NeverCalled => file.start(finding).unwrap_or_else(|| guards::callback(case)),
        Reason::AfterException => raising::after_exception(case),
        Reason::Caught | Reason::OtherThread => swallowed::let_through(case),
        Reason::AlwaysTrue | Reason::Unfinished | Reason::Disabled => {
            file.intended_assertion(finding)
        }
        Reason::Shadowed => file.rename(finding.at.span),
        Reason::NotCollected | Reason::Focused => {
            let why = finding.detail.as_deref().unwrap_or_default();
            let proposal = file.remove_obstacle(finding.at.span, finding.obstacle);
            proposal.unwrap_or_else(|| Err(format!("{why}, and no small edit changes that")))
        }
        _ => Err(refusal::NO_EDIT.into()),
    }
}
