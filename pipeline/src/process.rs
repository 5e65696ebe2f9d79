//! Child processes, none of which outlives previewgen.

use std::ffi::OsString;
use std::path::Path;

use crate::{Error, Result};

/// Variables through which the environment would change what a JDK tool does or prints.
const JAVA_SETTINGS: [&str; 5] =
    ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "CLASSPATH"];

/// How a child ended, and what it printed on both streams.
pub struct Finished {
    /// Absent if a signal ended it.
    pub status: Option<i32>,
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }
}

/// A command for a Java tool, untouched by the user's Java settings and locale.
pub fn java_command(
    program: &Path,
    args: impl IntoIterator<Item = impl Into<OsString>>,
) -> duct::Expression {
    let command = duct::cmd(program.as_os_str(), args).stdin_null();
    let command = JAVA_SETTINGS.iter().fold(command, |command, name| command.env_remove(name));
    // Under the C locale a JVM cannot open a path that is not ASCII.
    command.env("LC_ALL", "C.UTF-8").before_spawn(|child| {
        end_with_parent(child);
        Ok(())
    })
}

/// Runs `command` to its end. `program` names it if it cannot be started.
pub fn finish(program: &Path, command: &duct::Expression) -> Result<Finished> {
    let ended = command.stderr_to_stdout().stdout_capture().unchecked().run();
    let ended = ended.map_err(|source| Error::Start { program: program.into(), source })?;
    let output = String::from_utf8_lossy(&ended.stdout).trim_end().to_owned();
    Ok(Finished { status: ended.status.code(), output })
}

#[cfg(target_os = "linux")]
fn end_with_parent(child: &mut std::process::Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

    let parent = getpid();
    let arrange = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        let orphaned_already = getppid() != Some(parent);
        if orphaned_already { Err(std::io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    };
    // SAFETY: between fork and exec, `arrange` makes two system calls and allocates nothing.
    unsafe { child.pre_exec(arrange) };
}

/// Elsewhere, Ctrl-C reaches children through their process group or console.
#[cfg(not(target_os = "linux"))]
fn end_with_parent(_child: &mut std::process::Command) {}
