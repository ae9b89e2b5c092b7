//! The manual's pages, as prose and blocks of code.

use crate::support::{files_in, repository};

pub struct Page {
    /// From the repository's root.
    pub path: String,
    pub prose: String,
    /// Each with the language that its fence names.
    pub blocks: Vec<(String, String)>,
}

pub fn pages() -> Vec<Page> {
    let docs = files_in(&repository().join("docs")).into_iter().map(|name| format!("docs/{name}"));
    let paths = docs.filter(|path| path.ends_with(".md")).chain(["README.md".to_owned()]);
    paths.map(|path| Page::read(&path)).collect()
}

impl Page {
    pub fn read(path: &str) -> Self {
        let text = std::fs::read_to_string(repository().join(path)).unwrap();
        let parts: Vec<_> = text.split("```").collect();
        let block = |part: &&str| part.split_once('\n').map(|(a, b)| (a.into(), b.into())).unwrap();
        Self {
            path: path.to_owned(),
            prose: parts.iter().step_by(2).copied().collect(),
            blocks: parts.iter().skip(1).step_by(2).map(block).collect(),
        }
    }

    pub fn blocks_in(&self, language: &str) -> Vec<&str> {
        self.blocks.iter().filter(|it| it.0 == language).map(|it| it.1.as_str()).collect()
    }

    /// The one block, in any page, that holds these words.
    #[track_caller]
    pub fn block_with(words: &str) -> String {
        let blocks = pages().into_iter().flat_map(|page| page.blocks);
        let mut found: Vec<_> = blocks.map(|it| it.1).filter(|it| it.contains(words)).collect();
        assert_eq!(found.len(), 1, "blocks that hold {words:?}");
        found.remove(0)
    }

    /// The prose in turns: text, then what stands between backticks.
    pub fn spans(&self) -> impl Iterator<Item = (bool, &str)> {
        [false, true].into_iter().cycle().zip(self.prose.split('`'))
    }
}
