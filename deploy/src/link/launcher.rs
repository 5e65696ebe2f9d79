//! How an image starts its application: the script `bin/M`, and the same command without a shell.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result, files};

/// Set to `1`, this variable turns preview on.
const SWITCH: &str = "ENABLE_PREVIEW";
/// Holds `module/class`.
const MAIN_FILE: &str = "lib/main-class";
/// A JVM whose flags do not suit the AOT cache runs without it, and says so. That must not end up
/// in the application's output.
const CACHE_WARNINGS_TO_STDERR: [&str; 2] =
    ["-Xlog:aot*=off,cds*=off", "-Xlog:aot*=warning,cds*=warning:stderr"];

#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Regular,
    Preview,
}

impl Mode {
    pub const BOTH: [Self; 2] = [Self::Regular, Self::Preview];

    pub fn name(self) -> &'static str {
        match self {
            Self::Regular => "regular",
            Self::Preview => "preview",
        }
    }

    pub fn flag(self) -> Option<&'static str> {
        matches!(self, Self::Preview).then_some("--enable-preview")
    }

    /// The value of the switch that picks this mode.
    pub fn variable(self) -> (&'static str, &'static str) {
        (SWITCH, if self.flag().is_some() { "1" } else { "0" })
    }

    /// Where a trained image keeps this mode's AOT cache.
    pub fn aot_cache(self) -> String {
        format!("lib/{}.aot", self.name())
    }
}

/// Adds the launcher of `module` to an image. `main` is `module/class`.
pub fn write(image: &Path, module: &str, main: &str, trained: bool) -> Result<()> {
    let launcher = image.join("bin").join(module);
    if launcher.exists() {
        return Err(Error::LauncherTaken { module: module.into() });
    }
    let quoted_main = shlex::try_quote(main).map_err(io::Error::other)?;
    let [regular, preview] = Mode::BOTH.map(|mode| {
        let mut words = vec![r#"exec "$home/bin/java""#.to_owned()];
        words.extend(mode.flag().map(String::from));
        if trained {
            words.push(format!(r#""-XX:AOTCache=$home/{}""#, mode.aot_cache()));
            words.extend(CACHE_WARNINGS_TO_STDERR.map(|flag| format!("'{flag}'")));
        }
        format!(r#"{} -m {quoted_main} "$@""#, words.join(" "))
    });
    let script = format!(
        r#"#!/bin/sh
# Made by previewgen. {SWITCH}=1 turns value classes on.
self=$0
if [ -L "$self" ]; then self=$(readlink -f -- "$self"); fi
case $self in /*) ;; *) self=./$self ;; esac
home=${{self%/*}}/..
if [ "${{{SWITCH}-}}" = 1 ]; then
    {preview}
fi
{regular}
"#
    );
    files::create(&launcher, true)?.write_all(script.as_bytes())?;
    Ok(fs_err::write(image.join(MAIN_FILE), main)?)
}

/// The command that the launcher of `image` would run in this environment, less the application's
/// arguments.
#[cfg(unix)]
pub fn command(image: &Path) -> io::Result<std::process::Command> {
    let preview = std::env::var_os(SWITCH).is_some_and(|value| value == "1");
    let mode = if preview { Mode::Preview } else { Mode::Regular };
    let mut java = std::process::Command::new(image.join("bin/java"));
    java.args(mode.flag());
    let cache = image.join(mode.aot_cache());
    if cache.exists() {
        java.arg(path_flag("-XX:AOTCache=", &cache)).args(CACHE_WARNINGS_TO_STDERR);
    }
    java.arg("-m").arg(fs_err::read_to_string(image.join(MAIN_FILE))?);
    Ok(java)
}

pub fn path_flag(flag: &str, path: &Path) -> OsString {
    [flag.as_ref(), path.as_os_str()].into_iter().collect()
}
