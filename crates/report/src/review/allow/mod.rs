//! Applies the `allow` comments, which accept findings in the source itself.

mod directive;
mod scope;

use std::cell::{Cell, LazyCell};

use greenrot_core::model::names::ALLOW_MARK;
use greenrot_core::model::{FunctionId, LineIndex, Model, Span};
use greenrot_core::trace::Scope as RunScope;
use greenrot_core::verdict::{Location, Reason};
use greenrot_harness::config::rule_names;
use greenrot_harness::run::Run;
use greenrot_harness::spelling::suggest;
use memchr::memmem;

use super::entry::Entry;
use super::reach::Reach;
use super::result::{Acceptance, Accepted, Notice, NoticeKind, Review};
use scope::Scope;

/// One kind or reason that one comment allows.
struct Allow {
    at: Location,
    name: String,
    why: String,
    scope: Scope,
    used: Cell<bool>,
}

pub fn apply(review: &mut Review, run: &Run) {
    let allows = read(&run.model, review);
    review.notices.retain(|notice| run.trace.scope.has_file(&notice.path));
    if allows.is_empty() {
        return;
    }
    for entry in std::mem::take(&mut review.entries) {
        match remainder(&entry, &allows, run) {
            Ok(rest) => review.entries.push(rest),
            Err(why) => review.accepted.push(Accepted { entry, by: Acceptance::Comment(why) }),
        }
    }
    let reach = LazyCell::new(|| Reach::of(run));
    for allow in allows.iter().filter(|it| !it.used.get() && was_put_to_the_test(it, run, &reach)) {
        let message = format!("no `{}` finding is here; remove it from the comment", allow.name);
        review.notices.push(notice(NoticeKind::UnusedAllow, &run.model, allow.at, message));
    }
}

/// Reads every `allow` comment. The result is sorted by file.
fn read(model: &Model, review: &mut Review) -> Vec<Allow> {
    let mut known = rule_names();
    let custom = review.entries.iter().filter(|entry| entry.finding().is_none());
    known.extend(custom.map(|entry| entry.kind().to_owned()));
    let finder = memmem::Finder::new(ALLOW_MARK);
    let mut allows = Vec::new();
    for (position, file) in (0..).zip(&model.files) {
        let lines = LazyCell::new(|| LineIndex::new(&file.text));
        let is_marked = |it: &&Span| finder.find(file.text[it.range()].as_bytes()).is_some();
        for &span in file.comments.iter().filter(is_marked) {
            let at = Location { file: position, span };
            let mut object = |message: String| {
                review.notices.push(notice(NoticeKind::InvalidAllow, model, at, message));
            };
            for directive in directive::parse(&file.text[span.range()]) {
                let Ok(directive) = directive.map_err(&mut object) else { continue };
                if directive.why.is_empty() {
                    object("this comment gives no reason; say why after the bracket".to_owned());
                }
                for name in directive.names {
                    if known.contains(&name) {
                        let (why, scope) = (directive.why.clone(), Scope::of(file, &lines, span));
                        allows.push(Allow { at, name, why, scope, used: Cell::new(false) });
                    } else {
                        object(format!(
                            "`{name}` is no kind or reason; {}",
                            suggest(&name, &known)
                        ));
                    }
                }
            }
        }
    }
    allows
}

/// Returns the part of an entry that is not allowed, or the comment's reason if all of it is.
///
/// A comment on the cause allows the whole entry. One on a site or a test allows only that part.
fn remainder(entry: &Entry, allows: &[Allow], run: &Run) -> Result<Entry, String> {
    let (at, reason) = (entry.at(), entry.reason());
    let file = &run.model.files[at.file as usize];
    let mut why = None;
    let mut is_allowed = |file: u32, covers: &dyn Fn(&Scope) -> bool| {
        let first = allows.partition_point(|allow| allow.at.file < file);
        let fitting = (allows[first..].iter().take_while(|allow| allow.at.file == file))
            .filter(|it| (it.name == entry.kind() || it.name == reason) && covers(&it.scope));
        fitting.fold(false, |_, allow| {
            allow.used.set(true);
            why.get_or_insert_with(|| allow.why.clone());
            true
        })
    };
    let is_whole_file = entry.finding().is_some_and(|it| it.reason == Reason::UnwatchedFile);
    let at_cause = is_allowed(at.file, &|scope| {
        is_whole_file
            || scope.covers(file, at.span)
            || (entry.sites().is_empty() && scope.is_inside(at.span))
    });
    let mut sites = entry.sites().to_vec();
    sites.retain(|site| !is_allowed(at.file, &|scope| scope.covers(file, site.span)));
    let mut tests = entry.tests().to_vec();
    tests.retain(|test| {
        !run.trace.tests[*test as usize].bodies.iter().any(|body| {
            is_allowed(body.file, &|scope| scope.defines(run.model.function(*body).span))
        })
    });
    let is_spent = |left: usize, all: usize| left == 0 && all > 0;
    if at_cause
        || is_spent(sites.len(), entry.sites().len())
        || is_spent(tests.len(), entry.tests().len())
    {
        return Err(why.unwrap_or_default());
    }
    Ok(entry.for_sites(sites).for_tests(tests))
}

/// Whether this run covered the comment's code. If not, another shard or machine may need it.
fn was_put_to_the_test(allow: &Allow, run: &Run, reach: &Reach) -> bool {
    // Such a run says nothing of the findings that it would not report.
    if run.trace.scope != RunScope::Suite {
        return false;
    }
    let file = allow.at.file;
    let functions = (0..).zip(&run.model.files[file as usize].functions);
    if let Some(mutation) = &run.trace.mutation {
        let is_for_mutate = allow.name == Reason::PseudoTested.to_string();
        let mut touched = functions.filter(|(_, it)| allow.scope.touches(it));
        return is_for_mutate
            && touched.all(|(index, _)| mutation.has_judged(FunctionId { file, index }));
    }
    let touched = functions.filter(|(_, it)| it.parent.is_none() && allow.scope.touches(it));
    let mut ids = touched.map(|(index, _)| FunctionId { file, index }).peekable();
    if ids.peek().is_none() {
        reach.covers_file(file)
    } else {
        ids.all(|id| reach.covers_function(id))
    }
}

fn notice(kind: NoticeKind, model: &Model, at: Location, message: String) -> Notice {
    Notice { kind, path: model.files[at.file as usize].path.clone(), at: Some(at), message }
}
