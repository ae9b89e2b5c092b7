//! Links lead somewhere, and every page has one that leads to it.

use std::collections::BTreeSet;

use crate::manual::{Page, pages};
use crate::support::repository;

/// As GitHub makes them from the headings.
fn anchors(page: &Page) -> Vec<String> {
    let headings = page.prose.lines().filter_map(|line| line.strip_prefix('#'));
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    let words = headings.map(|it| it.chars().filter(is_kept).collect::<String>());
    words.map(|words| words.trim().to_lowercase().replace(' ', "-")).collect()
}

#[test]
fn links_resolve_and_reach_every_page() {
    let (pages, root) = (pages(), repository().canonicalize().unwrap());
    let mut unreached: BTreeSet<_> = pages.iter().map(|page| root.join(&page.path)).collect();
    unreached.remove(&root.join("README.md"));
    let mut broken = Vec::new();
    for page in &pages {
        let text: String = page.spans().filter(|(is_code, _)| !is_code).map(|it| it.1).collect();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = root.join(&page.path);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            let has_anchor =
                || anchors(&Page::read(target.to_str().unwrap())).contains(&anchor.into());
            match target.canonicalize() {
                Ok(target) if anchor.is_empty() || has_anchor() => _ = unreached.remove(&target),
                _ => broken.push(format!("{}: {link}", page.path)),
            }
        }
    }
    assert!(broken.is_empty() && unreached.is_empty(), "{broken:#?}\nno link to: {unreached:#?}");
}
