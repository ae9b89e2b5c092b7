//! Gives a worker its own processes, its own network and a private copy of the file system.
//!
//! Every mount becomes read-only, and each folder that the user may write to is then covered by an
//! overlay whose changes are kept in memory. So they vanish with the worker, however it ends.

use std::fs::{self, File};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::NixPath;
use nix::errno::Errno;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{AccessFlags, ForkResult, access, fork, getegid, geteuid};

use super::Sandbox;

const NONE: Option<&str> = None;
const KERNELS_OWN: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Returns in a new process, the first of its namespace. The calling one only waits for it.
pub fn enter(sandbox: &Sandbox, shared: &Path) -> Result<()> {
    let is_privileged = enter_namespaces(sandbox.network)?;
    // SAFETY: this process has one thread.
    if let ForkResult::Parent { child } = unsafe { fork() }? {
        let has_succeeded = waitpid(child, None) == Ok(WaitStatus::Exited(child, 0));
        std::process::exit(i32::from(!has_succeeded));
    }
    nix::sys::prctl::set_pdeathsig(nix::sys::signal::SIGKILL)?;
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_PRIVATE, NONE)
        .context("cannot change mounts")?;
    let needed = [
        Some(sandbox.project.clone()),
        std::env::home_dir(),
        Some(std::env::temp_dir()),
        Some("/var/tmp".into()),
    ];
    let needed: Vec<_> =
        needed.into_iter().flatten().filter_map(|it| it.canonicalize().ok()).collect();
    let mut folders = Vec::new();
    find_folders_to_cover(Path::new("/"), &needed, &mount_points()?, &mut folders);
    let layers = shared.join("layers");
    fs::create_dir(&layers)?;
    set_read_only(Path::new("/"), true)?;
    mount(Some("tmpfs"), &layers, Some("tmpfs"), MsFlags::empty(), Some("size=25%"))?;
    // Both are about to be covered, and can then be reached only through these handles.
    let (layers, real) = (File::open(layers)?, File::open(shared)?);
    for (number, folder) in folders.iter().enumerate() {
        let covered = cover(folder, &path_of(&layers).join(number.to_string()), is_privileged);
        // Some file systems cannot lie under an overlay. They stay read-only.
        if sandbox.project.starts_with(folder) || shared.starts_with(folder) {
            covered.with_context(|| format!("cannot cover `{}`", folder.display()))?;
        }
    }
    mount(Some("tmpfs"), "/dev/shm", Some("tmpfs"), MsFlags::empty(), NONE).ok();
    fs::create_dir_all(shared)?;
    mount(Some(&path_of(&real)), shared, NONE, MsFlags::MS_BIND, NONE)?;
    set_read_only(shared, false)?;
    let flags = MsFlags::MS_NOSUID | MsFlags::MS_NODEV | MsFlags::MS_NOEXEC;
    mount(Some("proc"), "/proc", Some("proc"), flags, NONE).context("cannot mount /proc")?;
    for file in &sandbox.hidden {
        fs::remove_file(file).or_else(|_| fs::remove_dir(file)).ok();
    }
    Ok(())
}

/// Says whether the process had the right to do so without a user namespace, as root has.
fn enter_namespaces(shares_network: bool) -> Result<bool> {
    let mut spaces = CloneFlags::CLONE_NEWNS | CloneFlags::CLONE_NEWPID | CloneFlags::CLONE_NEWIPC;
    spaces.set(CloneFlags::CLONE_NEWNET, !shares_network);
    let (user, group) = (geteuid(), getegid());
    let is_privileged = unshare(spaces).is_ok();
    if !is_privileged {
        unshare(spaces | CloneFlags::CLONE_NEWUSER).context("cannot make a user namespace")?;
        let maps = [
            ("setgroups", "deny".to_owned()),
            ("uid_map", format!("{user} {user} 1")),
            ("gid_map", format!("{group} {group} 1")),
        ];
        for (name, content) in maps {
            fs::write(Path::new("/proc/self").join(name), content)
                .context("cannot use a user namespace")?;
        }
    }
    if !shares_network {
        start_loopback().context("cannot start the loopback network")?;
    }
    Ok(is_privileged)
}

/// An overlay hides the mounts below it, and cannot copy a folder that belongs to someone else. So
/// such a folder is passed over, and its subfolders are covered if one of them is `needed`.
fn find_folders_to_cover(
    folder: &Path,
    needed: &[PathBuf],
    mounts: &[PathBuf],
    found: &mut Vec<PathBuf>,
) {
    let holds = |paths: &[PathBuf]| paths.iter().any(|it| it != folder && it.starts_with(folder));
    if KERNELS_OWN.iter().any(|it| folder == Path::new(it)) {
        return;
    }
    if !holds(mounts) && access(folder, AccessFlags::W_OK).is_ok() {
        found.push(folder.to_owned());
    } else if holds(needed) || needed.iter().any(|it| it == folder) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                find_folders_to_cover(&entry.path(), needed, mounts, found);
            }
        }
    }
}

fn cover(folder: &Path, layer: &Path, is_privileged: bool) -> Result<()> {
    let (lower, upper, work) = (File::open(folder)?, layer.join("upper"), layer.join("work"));
    [&upper, &work].into_iter().try_for_each(fs::create_dir_all)?;
    let own = lower.metadata()?;
    fs::set_permissions(&upper, own.permissions())?;
    std::os::unix::fs::chown(&upper, Some(own.uid()), Some(own.gid())).ok();
    let (below, upper, work) = (path_of(&lower), upper.display(), work.display());
    let layers = format!("lowerdir={},upperdir={upper},workdir={work}", below.display());
    let mount = |option| {
        mount(
            Some("overlay"),
            folder,
            Some("overlay"),
            MsFlags::empty(),
            Some(&*format!("{layers},{option}")),
        )
    };
    // Only root may record that a folder was renamed. Root of a container may not be root enough.
    Ok(if is_privileged { mount("redirect_dir=on") } else { Err(Errno::EPERM) }
        .or_else(|_| mount("userxattr"))?)
}

/// A path to an open folder. It holds no character that has a meaning in a mount's options.
fn path_of(folder: &File) -> PathBuf {
    format!("/proc/self/fd/{}", folder.as_raw_fd()).into()
}

fn mount_points() -> Result<Vec<PathBuf>> {
    let table = String::from_utf8_lossy(&fs::read("/proc/self/mountinfo")?).into_owned();
    let escapes = [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", r"\")];
    let unescaped = |path: &str| {
        escapes.iter().fold(path.to_owned(), |path, (from, to)| path.replace(from, to))
    };
    Ok(table
        .lines()
        .filter_map(|line| line.split(' ').nth(4))
        .map(|it| unescaped(it).into())
        .collect())
}

/// Changes the mount at `path`, and every mount below it.
fn set_read_only(path: &Path, read_only: bool) -> Result<()> {
    let (attr_set, attr_clr) =
        if read_only { (libc::MOUNT_ATTR_RDONLY, 0) } else { (0, libc::MOUNT_ATTR_RDONLY) };
    let change = libc::mount_attr { attr_set, attr_clr, propagation: 0, userns_fd: 0 };
    // SAFETY: `mount_setattr` reads only the path, which ends in a NUL, and the struct of this size.
    let result = path.with_nix_path(|path| unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &change,
            size_of_val(&change),
        )
    })?;
    Errno::result(result).map(drop).context("cannot make mounts read-only, which needs Linux 5.12")
}

fn start_loopback() -> Result<()> {
    let socket = OwnedFd::from(std::os::unix::net::UnixDatagram::unbound()?);
    // SAFETY: all zeros is a valid `ifreq`, and this `ioctl` only reads it.
    let result = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    Ok(Errno::result(result).map(drop)?)
}
