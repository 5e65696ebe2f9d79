//! Tokens are taken from Make's jobserver, and always given back.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use test_support::{Run, Space};

const TOKENS: usize = 2;

struct Jobserver {
    space: Space,
    fifo: File,
}

impl Jobserver {
    fn new() -> Self {
        let space = Space::new();
        space.write("src/A.java", "/*value*/ class A {}\n".repeat(10_000));
        space.command("mkfifo").arg("jobs").succeeds();
        let mut options = File::options();
        let options = options.read(true).write(true).custom_flags(libc::O_NONBLOCK);
        let mut fifo = options.open(space.path("jobs")).unwrap();
        fifo.write_all(&[b'+'; TOKENS]).unwrap();
        Self { space, fifo }
    }

    /// previewgen, stopped halfway because nobody reads its long output.
    fn start(&self, auth: &str) -> Child {
        let mut shell = self.space.command("sh");
        shell.args(["-c", "exec previewgen diff --source src 5<>jobs 6<>jobs"]);
        shell.env("MAKEFLAGS", format!(" -j3 --jobserver-auth={auth}"));
        let mut child = shell.stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child
    }

    fn free_tokens(&self) -> usize {
        let mut tokens = [0; 16];
        let count = (&self.fifo).read(&mut tokens).unwrap_or(0);
        (&self.fifo).write_all(&tokens[..count]).unwrap();
        count
    }
}

#[test]
fn free_tokens_are_taken_and_given_back() {
    let server = Jobserver::new();
    let wanted = std::thread::available_parallelism().unwrap().get() - 1;
    for auth in ["fifo:jobs", "5,6"] {
        let child = server.start(auth);
        assert_eq!(server.free_tokens(), TOKENS.saturating_sub(wanted));
        assert!(child.wait_with_output().unwrap().status.success());
        assert_eq!(server.free_tokens(), TOKENS);
    }
}

#[test]
fn tokens_come_back_after_an_error_or_a_signal() {
    let server = Jobserver::new();
    let mut failing = server.space.previewgen("diff --source missing");
    failing.env("MAKEFLAGS", "--jobserver-auth=fifo:jobs").exits(2);
    assert_eq!(server.free_tokens(), TOKENS);

    let mut child = server.start("fifo:jobs");
    server.space.command("sh").args(["-c", &format!("kill {}", child.id())]).succeeds();
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
    assert_eq!(server.free_tokens(), TOKENS);
}
