//! Disks that are full or read-only. Root may write anywhere, so these are real mounts.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::stage::Stage;
use crate::suites::Suite;
use crate::support::{Project, run};

const PAGE: u64 = 4096;

/// Runs the calling test again in a mount namespace of its own, where it does this.
fn with_own_mounts(test: impl FnOnce()) {
    const INSIDE: &str = "GREENROT_TEST_HAS_OWN_MOUNTS";
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount"]).arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).env(INSIDE, "1");
    run(&mut command).assert_code(0).assert_says("1 passed");
}

struct Disk(PathBuf);

impl Disk {
    fn at(folder: &Path) -> Self {
        run(Command::new("mount").args(["-t", "tmpfs", "-o", "size=4m", "none"]).arg(folder))
            .assert_code(0);
        Self(folder.to_owned())
    }

    fn fill_but_for(&self, pages: u64) {
        let mut filler = fs::File::create(self.0.join("filler")).unwrap();
        while filler.write_all(&[0; PAGE as usize]).is_ok() {}
        filler.set_len(filler.metadata().unwrap().len() - pages * PAGE).unwrap();
    }

    fn free(&self) {
        fs::remove_file(self.0.join("filler")).unwrap();
    }

    fn make_read_only(&self) {
        run(Command::new("mount").args(["-o", "remount,bind,ro"]).arg(&self.0)).assert_code(0);
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        run(Command::new("umount").arg("--lazy").arg(&self.0));
    }
}

/// Runs the test with the project's disk, and that of the temporary folder.
fn on_small_disks(suites: &[Suite], test: impl Fn(&Stage, &Disk, &Disk)) {
    with_own_mounts(|| {
        for suite in suites {
            let (mut project, temporary) = (Project::empty(), Project::empty());
            // Home and checkout are mostly on one disk.
            project.state_dir = project.root.join(".state");
            let disks = [&project, &temporary].map(|folder| Disk::at(&folder.root));
            let stage = Stage::at(*suite, project, temporary);
            test(&stage, &disks[0], &disks[1]);
            drop(disks);
        }
    });
}

const BOTH: [Suite; 2] = [Suite::Pytest, Suite::Junit];
const FULL: &str = "No space left on device";

#[test]
fn full_while_tracing() {
    on_small_disks(&BOTH, |stage, _, temporary| {
        temporary.fill_but_for(0);
        run(&mut stage.check("")).assert_code(2).assert_says(FULL);
        temporary.free();

        let check = stage.hold(stage.check(""));
        temporary.fill_but_for(0);
        stage.release();
        let finished = check.finish();
        if finished.code == 2 {
            finished.assert_says(FULL);
        } else {
            stage.assert_fair(finished.assert_says("as on a full disk"));
        }
        temporary.free();
        stage.assert_fair(&run(&mut stage.check("")));
        stage.assert_unharmed();

        let fix = stage.hold(stage.greenrot("fix"));
        temporary.fill_but_for(0);
        stage.release();
        fix.finish().assert_code(2).assert_says("no edit was kept");
        stage.assert_unharmed();
    });
}

#[test]
fn full_while_only_a_child_traces() {
    on_small_disks(&[Suite::Pytest], |stage, _, temporary| {
        let test = "\
import os, time
def test_forks():
    open('started', 'w').write(f'{os.getpid()}\\n')
    while os.path.exists('hold'):
        time.sleep(0.02)
    if os.fork() == 0:
        assert os
        os._exit(0)
    os.wait()
    os.remove(os.environ['TMPDIR'] + '/filler')
";
        stage.project.write("test_it.py", test);
        let check = stage.hold(stage.check(""));
        temporary.fill_but_for(0);
        stage.release();
        let finished = check.finish();
        let lost = ".:1 not-observed unwatched-file error".to_owned();
        assert_eq!(finished.assert_says("as on a full disk").findings(), [lost].into());
    });
}

#[test]
fn full_while_saving_the_run_the_report_and_the_baseline() {
    on_small_disks(&BOTH, |stage, disk, _| {
        let options = ["--save run.json", "--output report.json", "--write-baseline baseline"];
        run(&mut stage.greenrot(&format!("report {}", options.join(" ")))).assert_code(0);
        let contents = || [stage.project.read("baseline"), stage.last_run()];
        let before = contents();
        disk.fill_but_for(0);
        let finished = run(&mut stage.check(""));
        finished.assert_code(0).assert_says("this run is not kept").assert_says(FULL);
        assert_eq!(finished.findings(), stage.findings);
        for option in ["--save new.json", "--output new.txt", options[2]] {
            run(&mut stage.greenrot(&format!("report {option}"))).assert_code(2).assert_says(FULL);
        }
        assert!(contents() == before);
        stage.assert_unharmed();
    });
}

#[test]
fn full_at_each_step_of_a_fix() {
    on_small_disks(&[Suite::Pytest], |stage, disk, _| {
        for pages in 0.. {
            disk.fill_but_for(pages);
            let finished = run(&mut stage.greenrot("fix"));
            if finished.code == 0 {
                finished.assert_says("1 edit in 1 file").assert_says("kept, but not their run");
                assert!(pages > 2);
                break;
            }
            finished.assert_code(2).assert_says("no edit was kept");
            stage.assert_unharmed();
        }
        run(&mut stage.greenrot("report")).assert_code(0);
    });
}

#[test]
fn full_while_a_fix_is_undone() {
    on_small_disks(&BOTH, |stage, disk, _| {
        let fix = stage.hold(stage.greenrot("fix"));
        disk.fill_but_for(0);
        fix.signal(libc::SIGKILL);
        stage.assert_unharmed();
        disk.free();
        assert_eq!(run(&mut stage.check("")).findings(), stage.findings);
    });
}

#[test]
fn a_read_only_checkout() {
    on_small_disks(&BOTH, |stage, disk, _| {
        disk.make_read_only();
        let finished = run(&mut stage.check(""));
        finished.assert_code(0).assert_says("this run is not kept");
        assert_eq!(finished.findings(), stage.findings);
        run(&mut stage.greenrot("fix")).assert_code(2).assert_says("Read-only file system");
        run(&mut stage.greenrot("fix --diff")).assert_code(0).assert_says("1 edit in the patch");
        stage.assert_unharmed();
    });
}

#[test]
fn a_read_only_checkout_that_has_had_no_run() {
    on_small_disks(&BOTH, |stage, disk, _| {
        fs::remove_dir_all(stage.project.state("")).unwrap();
        disk.make_read_only();
        let saved = stage.temporary.root.join("run.json");
        run(&mut stage.check(&format!("--save {}", saved.display()))).assert_code(0);
        let report = run(stage.greenrot("report --format json").arg(saved));
        assert_eq!(report.findings(), stage.findings);
    });
}

#[test]
fn a_limit_on_file_size_is_an_error_and_no_crash() {
    let stage = Stage::new(Suite::Pytest);
    let mut command = stage.project.command("sh");
    command.args(["-c", "ulimit -f 1; exec \"$0\" report --save run.json"]);
    run(command.arg(env!("CARGO_BIN_EXE_greenrot"))).assert_code(2).assert_says("File too large");
    stage.assert_unharmed();
}
