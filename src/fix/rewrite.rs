//! A file's text after its changes, with the imports that they need and without those they orphan.

use std::collections::BTreeSet;

use super::offers::fixer_of;
use super::plan::Change;
use crate::mend::{Edit, apply};
use crate::model::File;

pub fn rewrite<'a>(
    file: &File,
    changes: impl IntoIterator<Item = &'a Change>,
) -> Result<String, String> {
    let fixer = fixer_of(file)?;
    let repairs: Vec<_> = changes.into_iter().map(|change| &change.repair).collect();
    let clash = || "the parts of its edit overlap".to_owned();
    let outline = |text: &str| fixer.outline(text).map_err(|why| format!("after its edit, {why}"));

    let mut text = apply(&file.text, repairs.iter().flat_map(|it| &it.edits)).ok_or_else(clash)?;
    for import in repairs.iter().flat_map(|it| &it.imports).collect::<BTreeSet<_>>() {
        text = apply(&text, &fixer.add_import(&text, import)).ok_or_else(clash)?;
    }
    // An import that was unused before may be there for its effect, or for other modules.
    let used_before = fixer.outline(&file.text)?.used;
    loop {
        let now = outline(&text)?;
        let mut imports = now.imports.iter();
        let orphan =
            imports.find(|(name, _)| used_before.contains(name) && !now.used.contains(name));
        match orphan.filter(|(_, span)| span.start < span.end) {
            Some((_, span)) => {
                text = apply(&text, &[Edit::delete(span.range())]).ok_or_else(clash)?
            }
            None => return Ok(text),
        }
    }
}
