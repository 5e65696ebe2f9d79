//! Kills, full disks, Ctrl-C and company.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use test_support::{Run, Space, jdk, tree_digest};

use crate::fixtures::*;

fn built_principal(arguments: &str) -> Space {
    let space = Space::new();
    mark_principal(&space);
    compile_probe(&space, SHOW_PRINCIPAL);
    space.previewgen(arguments).succeeds();
    space
}

/// The derived JDK starts in both modes without a warning, and runs one of `words`.
#[track_caller]
fn assert_whole(space: &Space, flags: &str, words: &[&str]) {
    let shown = probe(space, &format!("--enable-preview {flags}"));
    assert!(words.contains(&shown.as_str()), "{shown}");
    let version = derived(space, "java", &format!("{flags} -version")).succeeds();
    assert_eq!(version.stdout, "");
    let class = space.path(PREVIEW).join("jdk.net/jdk/net/UnixDomainPrincipal.class");
    assert!(words.iter().any(|word| mentions(&class, word)));
}

fn start(space: &Space, arguments: &str) -> Child {
    let mut command = space.previewgen(arguments);
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The command lines of the live processes in the group that `leader` started.
fn group_of(leader: &Child) -> Vec<String> {
    let table =
        std::process::Command::new("ps").args(["-Aww", "-o", "pgid=,stat=,args="]).succeeds();
    let rows = table.stdout.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let members = rows.filter(|row| row[0] == leader.id().to_string() && !row[1].starts_with('Z'));
    members.map(|row| row[2..].join(" ")).collect()
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn signal(target: i32, signal: i32) {
    // SAFETY: the target is a child of this test that has not been waited for, or its group.
    assert_eq!(unsafe { libc::kill(target, signal) }, 0);
}

#[test]
fn a_kill_at_any_moment_leaves_whole_outputs_and_unchanged_inputs() {
    let space = built_principal(RUN_MINE);
    let input_jdk = tree_digest(jdk());
    let scratch = space.path("build/previewgen/support/previewgen/scratch");
    let moments = [
        "javac/jdk.net/arguments",
        "javac/jdk.net/out/jdk",
        "jdk/lib",
        "jdk/lib/modules",
        "jdk/lib/ct.sym",
        "jdk/lib/server/classes.jsa",
        "jdk/lib/server/classes_preview.jsa",
    ];
    let words: Vec<_> = (0..moments.len()).map(|index| format!("word{index}")).collect();
    let words: Vec<_> = ["first"].into_iter().chain(words.iter().map(String::as_str)).collect();
    for (index, moment) in moments.iter().enumerate() {
        space.edit(PRINCIPAL, words[index], words[index + 1]);
        let left_over = space.write(scratch.join("left-over"), "").path(scratch.join("left-over"));
        let mut run = start(&space, RUN_MINE);
        wait_until(moment, || {
            !left_over.exists() && scratch.join(moment).exists()
                || run.try_wait().unwrap().is_some()
        });
        run.kill().unwrap();
        run.wait().unwrap();
        wait_until("its children are gone", || group_of(&run).is_empty());
        assert_whole(&space, "-Xshare:on", &words[..index + 2]);
    }
    space.previewgen(RUN_MINE).succeeds();
    assert_whole(&space, "-Xshare:on", &words[moments.len()..]);
    assert_equals_clean_build(&space, "run --source mine --cds none");
    assert_eq!(tree_digest(jdk()), input_jdk);
    assert_eq!(tree_digest(&space.path("mine")).len(), 1);
}

#[test]
fn a_write_that_fails_leaves_the_old_outputs() {
    let run = "run --source mine --cds none";
    let space = built_principal(run);
    space.edit(PRINCIPAL, "first", "again");
    for kilobytes in [0, 1, 100, 100_000] {
        let script = format!("trap '' XFSZ; ulimit -f {kilobytes}; previewgen {run}");
        let mut limited = space.command("bash");
        limited.args(["-c", &script]).env("XDG_CACHE_HOME", "/dev/null").exits(2).says("too large");
        assert_eq!(probe(&space, "--enable-preview"), "first");
    }
    space.previewgen(run).succeeds();
    assert_whole(&space, "", &["again"]);
}

#[test]
#[ignore = "mounts a file system, which takes root or user namespaces"]
fn a_full_disk_leaves_the_old_outputs() {
    let space = Space::new();
    mark_principal(&space);
    compile_probe(&space, SHOW_PRINCIPAL);
    let script = r#"
        set -e
        mkdir build && mount -t tmpfs -o size=2g tmpfs build
        show() { build/previewgen/images/jdk/bin/java -Xshare:on --enable-preview -cp probe.jar Probe; }
        previewgen run --source mine >/dev/null
        sed -i s/first/again/ mine/jdk.net/jdk/net/*.java
        used=$(df -k --output=used build | tail -1)
        whole=$(cd build/previewgen/images/jdk; du -ck lib/{modules,src.zip,ct.sym} jmods/java.base.jmod | tail -1 | cut -f1)
        for spare in 0 12 24 50000 $((whole + 8000)); do
            mount -o remount,size=$((used + spare))k build
            previewgen run --source mine >/dev/null || echo "status $? $(show)"
        done
        mount -o remount,size=2g build
        previewgen run --source mine >/dev/null
        show"#;
    let ran = space
        .command("unshare")
        .args(["--map-root-user", "--mount", "bash", "-c", script])
        .succeeds();
    assert_eq!(ran.stdout, format!("{}again\n", "status 2 first\n".repeat(5)), "{}", ran.stderr);
    ran.says("No space left");
}

#[test]
fn ctrl_c_leaves_no_child_process() {
    let space = Space::new();
    for to_whole_group in [true, false] {
        let mut run = start(&space, "run --module java.base");
        wait_until("javac runs", || group_of(&run).iter().any(|it| it.contains("bin/javac")));
        signal(if to_whole_group { -(run.id() as i32) } else { run.id() as i32 }, libc::SIGINT);
        assert!(!run.wait().unwrap().success());
        wait_until("its children are gone", || group_of(&run).is_empty());
        let output = space.path("build/previewgen/support/previewgen/scratch/javac/java.base/out");
        assert!(!output.join("java/util/Optional.class").exists(), "javac ran to its end");
    }
}

#[test]
fn a_second_run_on_one_build_waits_for_the_first() {
    let space = geo();
    let mut first = start(&space, COMPILE_GEO);
    wait_until("the first run has begun", || space.path(GENERATED).exists());
    signal(first.id() as i32, libc::SIGSTOP);
    let mut second = start(&space, &format!("{COMPILE_GEO} --explain"));
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    let first_line = said.next();
    signal(first.id() as i32, libc::SIGCONT);
    assert!(first_line.unwrap().starts_with("waiting for another previewgen"));
    assert_eq!(said.next().unwrap(), "nothing to compile or pack");
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
}

#[test]
fn a_running_jvm_keeps_its_jdk_through_a_rebuild() {
    let space = built_principal(RUN_MINE);
    let resource = "Object.class.getResourceAsStream(\"/java/util/UUID.class\").read()";
    space.write(
        "Waits.java",
        format!(
            "class Waits {{ static void main() throws Exception {{
                IO.println(\"started\");
                IO.readln();
                IO.println({SHOW_PRINCIPAL} + \" \" + {resource} + \" \" + java.sql.Date.valueOf(\"2000-01-02\"));
            }} }}"
        ),
    );
    space.tool("javac", "-J-XX:TieredStopAtLevel=1 Waits.java").succeeds();
    let mut jvm = derived(&space, "java", "-Xshare:on --enable-preview Waits");
    let mut jvm = jvm.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(jvm.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(said.next().unwrap(), "started");

    space.edit(PRINCIPAL, "first", "a longer word");
    space.previewgen(RUN_MINE).succeeds();
    writeln!(jvm.stdin.take().unwrap()).unwrap();
    assert_eq!(said.next().unwrap(), "first 202 2000-01-02");
    assert!(jvm.wait().unwrap().success());
}
