//! Gathers the findings of one open file: those of its source, and those of the runs that hold still.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use greenrot_core::model::File;
use greenrot_core::verdict::judge;

use greenrot_harness::run::Run;
use greenrot_harness::text::Encoding;
use greenrot_repair::Languages;
use greenrot_report::review::Review;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::carry::carry;
use crate::snapshot::{Judged, Snapshot};

pub struct Analysis {
    /// Its model has the file as it is in the editor.
    pub run: Run,
    file: u32,
    pub review: Review,
    /// Some finding has yet to be verified in the whole project.
    pub is_provisional: bool,
}

impl Analysis {
    /// `checks` are the tests that were run from the editor, oldest first. Gives `None` for a file
    /// that is no test code.
    pub fn of(
        path: &str,
        open: BTreeMap<String, Arc<str>>,
        snapshot: &Snapshot,
        checks: &[Judged],
        languages: Languages,
    ) -> Option<Self> {
        let open = Arc::new(open);
        let mut run = snapshot.lint_quickly(path, open.clone(), languages);
        let file = run.model.files.iter().position(|it| it.path == path)? as u32;
        let mut verdict = judge(&run.model, &run.trace);
        let mut unverified = FxHashSet::default();
        verdict.findings.retain(|it| {
            let holds = snapshot.confirms(&run.model, it);
            unverified.extend(holds.is_none().then_some((it.reason, it.at)));
            holds != Some(false)
        });

        let mut texts = FxHashMap::default();
        let mut text_of = |path: &str| {
            let read = || {
                let bytes = std::fs::read(snapshot.project.root.join(path)).unwrap_or_default();
                Encoding::of(&bytes).decode(&bytes).0.into()
            };
            Arc::clone(
                texts
                    .entry(path.to_owned())
                    .or_insert_with(|| open.get(path).cloned().unwrap_or_else(read)),
            )
        };
        let (mut findings, mut superseded) = (Vec::new(), BTreeSet::new());
        for earlier in checks.iter().rev().chain(snapshot.runs.iter().rev().map(Arc::as_ref)) {
            findings.extend(carry(earlier, &mut run, file, &superseded, snapshot, &mut text_of));
            let Run { model, trace, .. } = &earlier.run;
            let judged = trace.tests.iter().filter(|test| {
                test.is_green() && trace.scope.subset().is_some_and(|it| it.has_test(test, model))
            });
            superseded.extend(judged.map(|test| test.id.as_str()));
            if let Some(same) =
                model.files.iter().find(|it| it.path == path && !it.features.is_empty())
            {
                run.model.files[file as usize].features.clone_from(&same.features);
            }
        }
        findings.append(&mut verdict.findings);
        findings.extend(carry(
            &snapshot.linted,
            &mut run,
            file,
            &BTreeSet::new(),
            snapshot,
            &mut text_of,
        ));
        // A run says more of a finding than the source does, so its version comes first and stays.
        let mut seen = FxHashSet::default();
        findings.retain(|it| seen.insert((it.reason, it.at)));
        verdict.findings = findings;

        let review = snapshot.review(verdict, &run);
        let mut shown = review.entries.iter().filter_map(|it| it.finding());
        let is_provisional = !snapshot.is_test_code(path)
            || shown.any(|it| unverified.contains(&(it.reason, it.at)));
        Some(Self { run, file, review, is_provisional })
    }

    pub fn file(&self) -> &File {
        &self.run.model.files[self.file as usize]
    }
}
