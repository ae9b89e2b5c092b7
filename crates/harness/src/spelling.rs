//! Normalises the names that people type, and suggests corrections for typos.

/// A name as greenrot spells its own: `fully-rotten` for `Fully_Rotten`.
pub fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

/// Returns "did you mean `x`?" if a known name is close, or else a list of the known names.
pub fn suggest<S: AsRef<str>>(wrong: &str, known: &[S]) -> String {
    let wrong = canonical(wrong);
    let names = || known.iter().map(AsRef::as_ref);
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, name);
    let nearest = names().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let containing = || names().find(|name| wrong.len() > 3 && name.contains(&wrong));
    match nearest.filter(|name| likeness(name) > 0.8).or_else(containing) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of {}", names().collect::<Vec<_>>().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn a_suggestion_is_made_only_for_a_near_name() {
        let known = ["command", "test-roots"];
        assert_eq!(suggest("comand", &known), "did you mean `command`?");
        assert_eq!(suggest("roots", &known), "did you mean `test-roots`?");
        assert_eq!(suggest("jobs", &known), "use one of command, test-roots");
    }
}
