//! `previewgen bundle`, and the file that it makes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::SystemTime;

use test_support::{Run, Space};

use crate::geo::{self, INPUTS, PREVIEW, REGULAR, steps};

/// A trained bundle of the example and a probe, whose sources and BUILD are gone.
fn bundle() -> &'static Path {
    static BUNDLE: OnceLock<PathBuf> = OnceLock::new();
    BUNDLE.get_or_init(|| {
        let space = geo::module();
        space.write("src/com/ex/Probe.java", include_str!("java/Probe.java"));
        geo::rebuild(&space);
        let command =
            format!("bundle {INPUTS} --main com.ex.Probe --cds none --train --output app");
        space.write("app", "somebody's file");
        space.previewgen(&command).exits(2).says("previewgen did not make");
        fs::remove_file(space.path("app")).unwrap();
        assert_eq!(steps(&space, &command), ["jlink", "pack", "train", "bundle"]);
        assert_eq!(steps(&space, &command), [""; 0]);
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("geo-bundle");
        space.command("cp").args(["-f", "app"]).arg(&kept).succeeds();
        kept
    })
}

/// A start with no Java, nor anything else, in the environment.
fn start_file(space: &Space, file: &Path) -> Command {
    let mut command = Command::new(file);
    command.env_clear().env("HOME", space.root()).env("TMPDIR", space.root()).current_dir("/");
    command
}

fn start(space: &Space) -> Command {
    start_file(space, bundle())
}

/// The folders of the unpacked bundles.
fn unpacked(space: &Space) -> Vec<PathBuf> {
    let entries = fs::read_dir(space.path(".cache/previewgen/bundles")).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

#[test]
fn first_starts_may_race_and_damage_is_repaired() {
    let space = Space::new();
    let racers = ["0", "1", "0", "1"]
        .map(|switch| start(&space).env("ENABLE_PREVIEW", switch).stdout(Stdio::piped()).spawn());
    let outputs = racers.map(|racer| racer.unwrap().wait_with_output().unwrap().stdout);
    assert_eq!(
        outputs.map(|it| String::from_utf8(it).unwrap()),
        [REGULAR, PREVIEW, REGULAR, PREVIEW]
    );
    let [entry] = &unpacked(&space)[..] else { panic!("not one unpacked image") };
    assert_eq!(entry.parent().unwrap().metadata().unwrap().mode() & 0o777, 0o700);

    let modules = entry.join("image/lib/modules");
    let before = modules.metadata().unwrap();
    let logged = start(&space).env("JDK_JAVA_OPTIONS", "-Xlog:class+load").succeeds();
    logged.says("com.ex.Point source: shared objects file");
    assert_eq!(modules.metadata().unwrap().ino(), before.ino());

    let file = File::options().write(true).open(&modules).unwrap();
    file.write_all_at(&[0; 64], 0).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(start(&space).succeeds().stdout, REGULAR);
    fs::remove_file(entry.join("image/lib/libjava.so")).unwrap();
    assert_eq!(start(&space).succeeds().stdout, REGULAR);
}

#[test]
fn arguments_streams_status_and_signals_pass_through() {
    let space = Space::new();
    space.write("input", "from stdin\n");
    let mut echo = start(&space);
    echo.args(["--help", "", "a b", "@file", "*"]).env("dotted.name", "kept");
    let ran = echo.stdin(File::open(space.path("input")).unwrap()).exits(7);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("--help||a b|@file|*\nfrom stdin\n", "kept\n"));

    let mut waiting = start(&space).arg("wait").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(waiting.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    let in_use = File::open(unpacked(&space)[0].join("in-use")).unwrap().try_lock().is_err();
    // SAFETY: the process is this test's child, and has not been waited for.
    unsafe { libc::kill(waiting.id().cast_signed(), libc::SIGTERM) };
    assert_eq!(Vec::from_iter(first.into_iter().chain(lines)), ["waiting", "stopping"]);
    assert_eq!(waiting.wait().unwrap().code(), Some(128 + libc::SIGTERM));
    assert!(in_use, "a running image must be safe from eviction");
}

#[test]
fn the_cache_is_bounded_and_private() {
    let space = Space::new();
    let cache = space.path(".cache/previewgen/bundles");
    let [_, running] = ["idle", "running"].map(|name| {
        fs::create_dir_all(cache.join(name)).unwrap();
        File::create(cache.join(name).join("sparse")).unwrap().set_len(1 << 30).unwrap();
        let in_use = File::create(cache.join(name).join("in-use")).unwrap();
        in_use.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        in_use
    });
    running.lock_shared().unwrap();

    fs::set_permissions(&cache, fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(start(&space).succeeds().stdout, REGULAR);
    assert_eq!(unpacked(&space).len(), 2, "a folder that others can write to is passed over");

    fs::set_permissions(&cache, fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(start(&space).succeeds().stdout, REGULAR);
    assert!(!cache.join("idle").exists() && cache.join("running/sparse").exists());
}

#[test]
fn a_damaged_file_says_so() {
    let space = Space::new();
    let size = bundle().metadata().unwrap().len();
    // Other processes write the copy, so that no thread here forks with it open for writing.
    let shell = |script: String| space.command("sh").args(["-c", &script]).arg(bundle()).succeeds();
    shell(format!(
        "cp \"$0\" app && printf damage | dd of=app bs=1 seek={} conv=notrunc",
        size - 99_999
    ));
    start_file(&space, &space.path("app")).exits(126).says("checksum does not match");
    shell(format!("truncate -s {} app", size - 99_999));
    start_file(&space, &space.path("app")).arg("clean").exits(126).says("its end is missing");
}
