//! The options that all reporting commands share: how to show a run, and what to exit with.

use std::io::Write;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Result, ensure};
use clap::ValueHint;
use greenrot_harness::config::{Configuration, FailOn};
use greenrot_harness::display::count;
use greenrot_harness::files::{read_at_most, write_atomically};
use greenrot_harness::process::Output;
use greenrot_harness::run::{Origin, Run, is_a_run};
use greenrot_report::formats::{Format, Report, is_a_report};
use greenrot_report::review::{Baseline, Review};

use super::console::{self, Exit, print, say, write_out};
use super::destinations::{Emptied, LARGEST_MIB, ensure_replaceable};
use crate::languages::GUIDANCE;

#[derive(Clone, clap::Args)]
pub struct OutputArguments {
    /// The form of the report
    #[arg(long, value_name = "F", default_value = "terminal")]
    format: Format,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also keep the run in this file, for `greenrot report RUN...` and `greenrot study`
    #[arg(long, value_name = "RUN", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,
    /// Exit with 1 if there is a finding at or above this level [default: error]
    #[arg(long, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
    /// Report only the findings that this baseline does not hold
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept today's findings, by writing them to this baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Report all findings, though the configuration names a baseline
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"])]
    no_baseline: bool,
    /// Show the notes too, and everything that was not observed
    #[arg(long)]
    notes: bool,
}

/// The output options combined with the configuration, and validated before any test runs.
pub struct Presenter {
    arguments: OutputArguments,
    fail_on: FailOn,
    /// The baseline to report against, unless that is the one about to be written.
    baseline: Option<Baseline>,
    /// What the baseline that is about to be written holds now.
    to_replace: Option<(PathBuf, Baseline)>,
    /// Whether the baseline that is about to be written is the one that the configuration names.
    writes_configured: bool,
}

impl OutputArguments {
    /// Validates and empties the output files before anything else happens. A mistyped path then
    /// costs no test run and no file, and a later failure leaves no old result that looks current.
    pub fn claim(&self, inputs: &[PathBuf]) -> Result<Emptied> {
        let is_input = |path: &&PathBuf| inputs.iter().any(|input| is_same_file(path, input));
        let mut taken: Vec<_> = self.baseline.iter().chain(&self.write_baseline).collect();
        // `--output` may not overwrite an input run. `--save` may, as the merged run includes it.
        taken.extend(self.output.iter().filter(is_input));
        for path in self.save.iter().chain(&self.output) {
            ensure_unshared(path, &taken)?;
            taken.push(path);
        }
        self.save.iter().try_for_each(|it| ensure_replaceable(it, "a run", is_a_run))?;
        let is_own = |bytes: &[u8]| is_a_report(bytes, self.format);
        self.output.iter().try_for_each(|it| ensure_replaceable(it, "a report", is_own))?;
        Ok(Emptied::new(self.save.iter().chain(&self.output).filter(|it| !is_input(it))))
    }

    pub fn saves(&self) -> bool {
        self.save.is_some()
    }

    /// Whether several reports can be written one after the other.
    pub fn can_repeat(&self) -> bool {
        [Format::Terminal, Format::Github].contains(&self.format)
            && self.output.is_none()
            && self.write_baseline.is_none()
    }

    /// Whether greenrot wrote this file: a baseline that is in use, a saved run or a report.
    pub fn is_own_file(&self, path: &Path, configuration: &Configuration) -> bool {
        let mut baselines =
            [&self.baseline, &self.write_baseline, &configuration.baseline].into_iter().flatten();
        let is_a_result = |bytes: Vec<u8>| is_a_run(&bytes) || is_a_report(&bytes, Format::Json);
        baselines.any(|it| is_same_file(path, it))
            || read_at_most(path, LARGEST_MIB).is_ok_and(is_a_result)
    }

    pub fn prepare(self, configuration: &Configuration) -> Result<Presenter> {
        if let Some(warning) = &configuration.warning {
            console::warn(warning);
        }
        let configured = configuration.baseline.as_ref().filter(|_| !self.no_baseline);
        for path in self.save.iter().chain(&self.output) {
            ensure_unshared(path, configured.as_slice())?;
        }
        let baseline = match (&self.baseline, &self.write_baseline) {
            (Some(read), Some(written)) if is_same_file(read, written) => None,
            (None, None) => configured,
            (read, _) => read.as_ref(),
        };
        let to_replace = self
            .write_baseline
            .clone()
            .map(|path| Baseline::read_to_replace(&path).map(|it| (path, it)));
        Ok(Presenter {
            fail_on: self.fail_on.or(configuration.fail_on).unwrap_or(FailOn::Error),
            baseline: baseline.map(|path| Baseline::read(path)).transpose()?,
            to_replace: to_replace.transpose()?,
            writes_configured: (configured.zip(self.write_baseline.as_ref()))
                .is_some_and(|(configured, written)| is_same_file(configured, written)),
            arguments: self,
        })
    }
}

impl Presenter {
    pub fn for_the_command(&self) -> Output<'static> {
        let OutputArguments { format, output, .. } = &self.arguments;
        let stdout_is_taken = *format != Format::Terminal && output.is_none();
        if stdout_is_taken { Output::ToStderr } else { Output::Inherit }
    }

    /// Saves the run even if the report cannot be written, and the other way round.
    pub fn present(&self, run: &Run, origin: &Origin) -> Result<Exit> {
        let save = || self.arguments.save.iter().try_for_each(|path| run.save_with(origin, path));
        let (saved, exit) = rayon::join(save, || self.show(run, origin));
        saved.and(exit)
    }

    fn show(&self, run: &Run, origin: &Origin) -> Result<Exit> {
        let OutputArguments { format, output, notes, .. } = &self.arguments;
        let mut review = Review::of(run, &origin.levels, Vec::new());
        let mut written = None;
        if let Some((path, old)) = &self.to_replace {
            written.insert(old.updated(&review, run)).write(path)?;
        }
        if let Some(baseline) = self.baseline.as_ref().or(written.as_ref()) {
            baseline.apply(&mut review, run);
        }
        let report =
            Report::new(run, origin, &review, GUIDANCE).showing(*notes, self.fail_on.level());
        match output {
            Some(path) => write_atomically(path, report.render_plain(*format)?.as_bytes())?,
            None if *format == Format::Terminal => print(&report.render(*format)?)?,
            // Bypass the colour filter, which must not alter a machine-readable format.
            None => write_out(std::io::stdout(), report.render(*format)?.as_bytes())?,
        }
        if output.is_some() || ![Format::Terminal, Format::Json].contains(format) {
            write!(anstream::stderr(), "{}", report.summary()).ok();
        }
        if let (Some((path, _)), Some(written)) = (&self.to_replace, &written) {
            let (lines, path) = (count(written.size(), "line"), path.display());
            let mut message = format!("wrote {lines} to `{path}`; commit it");
            if !self.writes_configured {
                message += &format!(", and pass `--baseline {path}` from now on");
            }
            say("baseline", AnsiColor::Green, &message);
        }
        Ok(match (&run.failure, self.fail_on.level().is_some_and(|level| review.has_any(level))) {
            (Some(_), _) => Exit::CommandFailed,
            (None, true) => Exit::Findings,
            (None, false) => Exit::Clean,
        })
    }
}

fn ensure_unshared(path: &Path, taken: &[&PathBuf]) -> Result<()> {
    let is_free = !taken.iter().any(|other| is_same_file(path, other));
    ensure!(is_free, "`{}` is named for two purposes; give each its own file", path.display());
    Ok(())
}

/// Neither path needs to exist. A device such as /dev/null never counts, so it can be shared.
fn is_same_file(one: &Path, other: &Path) -> bool {
    let resolve =
        |path: &Path| dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    (one.is_file() || !one.exists()) && resolve(one).is_some() && resolve(one) == resolve(other)
}
