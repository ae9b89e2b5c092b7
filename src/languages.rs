//! The one list of the languages that greenrot knows.

use greenrot_java::Java;
use greenrot_javascript::JavaScript;
use greenrot_pharo::Pharo;
use greenrot_python::Python;
use greenrot_repair::Languages;
use greenrot_repair::fix::offers;
use greenrot_report::formats::Guidance;

use crate::kinds;

/// If a project has a usual test command in several of these, the last one is run.
pub const LANGUAGES: Languages = Languages(&[&JavaScript, &Python, &Java, &Pharo]);

pub const GUIDANCE: Guidance =
    Guidance { page: kinds::page, offers: |run, findings| offers(LANGUAGES, run, findings) };
