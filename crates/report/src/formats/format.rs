//! The formats that a user can choose.

/// The form of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// For people: each finding with its source, then a summary
    #[value(alias = "text")]
    Terminal,
    /// For programs: every finding and every test
    Json,
    /// One page to browse, with the source of each finding
    Html,
    /// For a pull request's comment or a job's summary
    #[value(alias = "md")]
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's code quality report
    Gitlab,
    /// JUnit XML, with a test case for each finding
    Junit,
}
