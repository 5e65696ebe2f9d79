//! `--train`: one run of the application in each mode, and an AOT cache made from each.

use std::ffi::OsString;

use previewgen_pipeline::{Jdk, process};
use rayon::prelude::*;

use super::launcher::{Mode, path_flag};
use crate::{Error, Result};

/// Adds both AOT caches to `image`, which must be complete otherwise.
pub fn train(image: &Jdk, main: &str, arguments: &[OsString]) -> Result<()> {
    let cache = |mode: Mode| image.home.join(mode.aot_cache());
    let recording = |mode| cache(mode).with_extension("recording");
    let java = |mode: Mode, flags: &[OsString], arguments: &[OsString]| {
        let mut args: Vec<OsString> = mode.flag().into_iter().map(Into::into).collect();
        args.push(path_flag("-XX:AOTConfiguration=", &recording(mode)));
        args.extend([flags, &["-m".into(), main.into()], arguments].concat());
        let (launcher, (switch, position)) = (image.launcher("java"), mode.variable());
        process::finish(&launcher, &process::java_command(&launcher, args).env(switch, position))
    };

    // One after the other, since the application may need a port or a file to itself.
    for mode in Mode::BOTH {
        let ran = java(mode, &["-XX:AOTMode=record".into()], arguments)?;
        if !ran.succeeded() || !recording(mode).is_file() {
            return Err(Error::Training { mode: mode.name(), output: ran.output });
        }
    }
    Mode::BOTH.into_par_iter().try_for_each(|mode| {
        let flags = ["-XX:AOTMode=create".into(), path_flag("-XX:AOTCache=", &cache(mode))];
        let created = java(mode, &flags, &[])?;
        if !created.succeeded() || !cache(mode).is_file() {
            return Err(Error::AotCache { mode: mode.name(), output: created.output });
        }
        Ok(fs_err::remove_file(recording(mode))?)
    })
}
