//! Finds the helper that each call runs, in its own file or through an import.

use greenrot_core::model::names::first_word;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::EXTENSIONS;
use super::layout::Source;
use super::survey::Survey;
use crate::library::{Meaning, meaning_of};
use crate::tree::{Chain, Kind, Node};

/// A file's position, and a node in it.
type Place = (u32, u32);

/// Marks every call of a function that checks something as a site, and numbers the functions.
pub fn link<'a>(sources: &'a [Source], surveys: &mut [Survey<'a>]) {
    let exports: Vec<_> = sources.par_iter().map(exports).collect();
    let calls_of = |(file, source): (usize, &'a Source)| {
        let calls = source.tree.nodes().filter(|it| it.is(Kind::Call));
        let target = |call: Node<'a>| match call.first().only_value().filter(|it| it.is_function())
        {
            Some(function) => Some((file as u32, function.id)),
            None => imported(call.first(), source, sources, &exports),
        };
        calls.filter_map(|call| Some((target(call)?, (file as u32, call.id)))).collect::<Vec<_>>()
    };
    let mut callers: FxHashMap<Place, Vec<Place>> = FxHashMap::default();
    let calls: Vec<_> = sources.par_iter().enumerate().flat_map_iter(calls_of).collect();
    let node = |(file, id): Place| sources[file as usize].tree.node(id);
    for (target, call) in calls {
        let meanings = &mut surveys[call.0 as usize].meanings;
        meanings.extend(meaning_by_definition(node(call), node(target)).map(|it| (call.1, it)));
        if !matches!(meanings.get(&call.1), Some(Meaning::Check(_))) {
            callers.entry(target).or_default().push(call);
        }
    }
    surveys.par_iter_mut().for_each(Survey::mark_assertions);
    let mut helpers: Vec<_> =
        callers.keys().copied().filter(|it| surveys[it.0 as usize].checks(node(*it))).collect();
    while let Some(helper) = helpers.pop() {
        for call in callers.remove(&helper).into_iter().flatten() {
            let (survey, mut found) = (&mut surveys[call.0 as usize], Vec::new());
            survey.calls.insert(call.1, helper);
            survey.mark(node(call), &mut found);
            helpers.extend(found.into_iter().map(|id| (call.0, id)));
        }
    }
    surveys.par_iter_mut().for_each(Survey::number_functions);
}

/// A function that is named like an assertion is one if it throws. An empty one only checks types.
fn meaning_by_definition<'a>(call: Node<'a>, function: Node) -> Option<Meaning<'a>> {
    let is_named_so =
        matches!(first_word(call.last_name()), "assert" | "expect") && call.ends_a_chain();
    let is_empty =
        || function.body().descendants().all(|it| !matches!(it.kind(), Kind::Call | Kind::Throw));
    let only_throws = || {
        let throws = function
            .own_parts()
            .any(|it| it.is(Kind::Throw) && it.parent() != Some(function.body()));
        throws
            && !function
                .descendants()
                .any(|it| matches!(meaning_of(it, &[]), Some(Meaning::Check(_))))
    };
    match is_named_so {
        true if is_empty() => Some(Meaning::MayCheck),
        true if only_throws() => meaning_of(call, &[call.last_name().to_owned()]),
        _ => None,
    }
}

/// The functions that a module may export, by their names. The whole module has an empty one.
fn exports(source: &Source) -> FxHashMap<&str, u32> {
    let outermost = source.tree.node(0).own_parts().filter(|it| it.is_function());
    let name_of = |function| -> Option<&str> {
        let parent = Node::parent(function)?;
        let is_default = (parent.is(Kind::Export) && parent.text().starts_with("export default"))
            || parent.first().text() == "module.exports";
        let is_a_method = parent.parent_if(Kind::Class).is_some();
        if is_default {
            Some("")
        } else {
            function.holder().filter(|_| !is_a_method).map(Node::text)
        }
    };
    outermost.filter_map(|it| Some((name_of(it)?, it.id))).collect()
}

fn imported(
    callee: Node,
    from: &Source,
    sources: &[Source],
    exports: &[FxHashMap<&str, u32>],
) -> Option<Place> {
    let chain = callee.is_a_path().then(|| Chain::of(callee))?;
    let mut origin = Some(chain.root.origin()).filter(|it| it.module.starts_with('.'))?;
    origin.path.extend(chain.links.iter().map(|it| it.name));
    let file = resolve(&from.path, origin.module, sources).filter(|_| origin.path.len() <= 1)?;
    Some((file as u32, *exports[file].get(&*origin.path.concat())?))
}

/// The file that a relative import names. TypeScript writes `./checks.js` for `./checks.ts`.
pub fn resolve(from: &str, module: &str, sources: &[Source]) -> Option<usize> {
    let path = joined(from, module)?;
    let bare = without_extension(&path);
    let others =
        EXTENSIONS.iter().flat_map(|it| [format!("{bare}.{it}"), format!("{bare}/index.{it}")]);
    [path.clone()]
        .into_iter()
        .chain(others)
        .find_map(|path| sources.binary_search_by(|it| it.path.cmp(&path)).ok())
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, it)| EXTENSIONS.contains(it)).map_or(path, |it| it.0)
}

/// The path that a relative import names, from the project's root.
pub fn joined(from: &str, module: &str) -> Option<String> {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in module.split('/').filter(|it| !matches!(*it, "." | "")) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    Some(parts.join("/"))
}
