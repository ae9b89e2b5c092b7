//! Caches the parsed sources between runs, as parsing them is most of a run's overhead.
//!
//! Each file's model depends on all the others' declarations, so any change invalidates it all.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use greenrot_harness::files::write_atomically;
use greenrot_harness::language::cache;
use serde::Deserialize;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::front_end::{Sources, Text};

/// The cache of one version of the test code. The agent keeps its woven classes in the same folder.
pub struct SourceCache {
    pub folder: PathBuf,
}

impl SourceCache {
    pub fn of(cache: &Path, texts: &[Text], configured: &[String]) -> Self {
        let mut key = Xxh3::new();
        // Two builds with the same version number may parse or instrument differently.
        let program = std::env::current_exe().and_then(std::fs::metadata).ok();
        program.map(|it| (it.len(), it.modified().ok())).hash(&mut key);
        (env!("CARGO_PKG_VERSION"), configured).hash(&mut key);
        for Text { file, .. } in texts {
            (&file.path, &file.hash, &file.text, &file.problem).hash(&mut key);
        }
        Self { folder: cache::folder(cache, "java", &format!("{:016x}", key.finish())) }
    }

    /// Returns the cached sources, without their texts, or `None` if they are missing or damaged.
    pub fn load(&self) -> Option<Sources> {
        let bytes = std::fs::read(self.file()).ok()?;
        let (content, checksum) = bytes.split_last_chunk()?;
        if xxh3_64(content).to_le_bytes() != *checksum {
            return None;
        }
        let mut reader = rmp_serde::Deserializer::from_read_ref(content);
        reader.set_max_depth(usize::from(u16::MAX));
        Sources::deserialize(&mut reader).ok()
    }

    pub fn store(&self, sources: &Sources) -> Result<()> {
        let mut bytes = rmp_serde::to_vec_named(sources)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        write_atomically(&self.file(), &bytes)
    }

    fn file(&self) -> PathBuf {
        self.folder.join("sources")
    }
}
