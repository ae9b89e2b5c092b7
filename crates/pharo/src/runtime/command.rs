//! Parses the user's command, and makes the copy of the image that it runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use greenrot_harness::process::CleanupGuard;
use tempfile::TempPath;

const USAGE: &str = "greenrot check -- pharo My.image [test PACKAGE...]";

/// Options of Pharo's `test` command that only ask for what the driver does anyway.
const IMPLIED: [&str; 3] = ["--fail-on-failure", "--fail-on-error", "--no-xterm"];

const PREFIX: &str = "greenrot-";

pub struct Command {
    /// The position of the image among the command's words.
    pub image: usize,
    /// How many words of the command to keep: all those before the image's subcommand.
    pub kept: usize,
    pub patterns: Vec<String>,
}

pub fn names_an_image(word: &OsString) -> bool {
    Path::new(word).extension().is_some_and(|ending| ending == "image")
}

/// Whether the image is one of our copies, from a concurrent run or left by a crash.
pub fn is_copy(name: &str) -> bool {
    name.starts_with(PREFIX)
}

impl Command {
    pub fn parse(words: &[OsString]) -> Result<Self> {
        let image = words.iter().skip(1).position(names_an_image).map(|position| position + 1);
        let image = image.with_context(|| format!("the command names no image; use `{USAGE}`"))?;
        let rest: Vec<_> = words[image + 1..].iter().map(|word| word.to_string_lossy()).collect();
        let options = rest.iter().take_while(|word| word.starts_with("--")).count();
        let mut patterns = Vec::new();
        if let Some((subcommand, arguments)) = rest[options..].split_first() {
            if subcommand != "test" {
                bail!(
                    "greenrot runs the tests itself, and cannot run `{subcommand}`; use `{USAGE}`"
                );
            }
            for argument in arguments.iter().filter(|argument| !IMPLIED.contains(&&***argument)) {
                ensure!(
                    !argument.starts_with('-'),
                    "greenrot runs the tests itself, and cannot honour `{argument}`; leave it out"
                );
                patterns.push(argument.to_string());
            }
        }
        Ok(Self { image, kept: image + 1 + options, patterns })
    }
}

/// A temporary copy of an image and its changes file. It protects the originals, since tests that
/// compile code write to the changes file, and some tests save the image.
pub struct Copy {
    pub image: PathBuf,
    _files: Vec<TempPath>,
    _cleanups: [Option<CleanupGuard>; 2],
}

impl Copy {
    /// Copies the image into its own folder, where Pharo finds its sources and tests their data. If
    /// that folder is read-only, the image and the sources are copied to `scratch`.
    pub fn of(image: &Path, scratch: &Path) -> Result<Self> {
        ensure!(image.is_file(), "there is no image `{}`", image.display());
        let folder = image.parent().unwrap_or(Path::new("."));
        let copy = Self::place(image, folder).or_else(|_| {
            for entry in std::fs::read_dir(folder)?.flatten() {
                if entry.path().extension().is_some_and(|ending| ending == "sources") {
                    std::fs::copy(entry.path(), scratch.join(entry.file_name()))?;
                }
            }
            Self::place(image, scratch)
        });
        copy.with_context(|| format!("cannot make a copy of `{}` to run", image.display()))
    }

    fn place(original: &Path, folder: &Path) -> std::io::Result<Self> {
        let mut copy =
            tempfile::Builder::new().prefix(PREFIX).suffix(".image").tempfile_in(folder)?;
        let image = copy.path().to_owned();
        let _cleanups =
            [&image, &image.with_extension("changes")].map(|path| CleanupGuard::removing(path));
        std::io::copy(&mut std::fs::File::open(original)?, copy.as_file_mut())?;
        let changes = TempPath::try_from_path(image.with_extension("changes"))?;
        if let Ok(mut source) = std::fs::File::open(original.with_extension("changes")) {
            std::io::copy(&mut source, &mut std::fs::File::create_new(&changes)?)?;
        }
        Ok(Self { image, _files: vec![copy.into_temp_path(), changes], _cleanups })
    }
}
