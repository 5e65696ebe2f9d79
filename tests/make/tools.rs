//! What these tests share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use test_support::{Run, Space, repository};

pub fn gnu_make(release: &str) -> PathBuf {
    static ONE_INSTALL_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_INSTALL_AT_A_TIME.lock();
    let script = repository().join("scripts/get-make");
    Command::new(script).arg(release).succeeds().stdout.trim_end().into()
}

/// Copies a folder of the repository, without its build output, to `to`.
pub fn copy_folder(space: &Space, from: &str, to: &str) {
    let from = repository().join(from);
    let entries = walkdir::WalkDir::new(&from).into_iter();
    for entry in entries.filter_entry(|it| it.file_name() != "build").map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = Path::new(to).join(entry.path().strip_prefix(&from).unwrap());
            space.write(name, fs::read(entry.path()).unwrap());
        }
    }
}

pub fn write_script(space: &Space, name: &str, text: &str) -> PathBuf {
    space.write(name, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(space.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    space.path(name)
}

/// Waits until an edit would be newer than every file so far, as Make needs.
pub fn let_the_file_clock_tick() {
    let now = || tempfile::tempfile().unwrap().metadata().unwrap().modified().unwrap();
    let start = now();
    while now() < start + Duration::from_millis(1) {
        std::thread::yield_now();
    }
}
