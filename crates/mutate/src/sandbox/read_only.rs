//! Forbids writing with Landlock, which works where user namespaces do not, as in a Docker container.

use std::path::Path;

use anyhow::Result;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};

pub fn enter(shared: &Path) -> Result<()> {
    // Before version 3, Landlock lets any file be truncated.
    let writing = AccessFs::from_write(ABI::V3);
    let devices = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts"];
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(writing)?
        .set_compatibility(CompatLevel::BestEffort)
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        // Locks between processes are files in /dev/shm.
        .add_rules(path_beneath_rules([shared, Path::new("/dev/shm")], writing))?
        .add_rules(path_beneath_rules(devices, AccessFs::WriteFile | AccessFs::Truncate))?
        .restrict_self()?;
    Ok(())
}
