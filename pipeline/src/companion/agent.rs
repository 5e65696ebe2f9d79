//! The class that makes a companion JAR an agent. Each JDK compiles it once.

use std::ffi::OsStr;

use super::CompanionError;
use crate::{Jdk, Result, user_cache};

const SOURCE: &str = include_str!("Agent.java");

/// `--patch-module` does not look into `versions`, so the agent's package stays out of the module.
pub const ENTRY: &str = "META-INF/versions/9/previewgen/Agent.class";
pub const MANIFEST: &str =
    "Manifest-Version: 1.0\r\nPremain-Class: previewgen.Agent\r\nMulti-Release: true\r\n\r\n";

pub fn class_file(jdk: &Jdk) -> Result<Vec<u8>> {
    let release = fs_err::read(jdk.home.join("release"))?;
    let key = blake3::Hasher::new().update(SOURCE.as_bytes()).update(&release).finalize();
    // One file, which holds the class and a checksum under that key, serves each feature release.
    let cached = user_cache::folder().map(|cache| cache.join(format!("agent-{}", jdk.release)));
    let checksum = |class: &[u8]| *blake3::keyed_hash(key.as_bytes(), class).as_bytes();
    if let Some(bytes) = cached.as_ref().and_then(|file| std::fs::read(file).ok())
        && let Some((class, stated)) = bytes.split_last_chunk()
        && checksum(class) == *stated
    {
        return Ok(class.into());
    }
    let class = compile(jdk)?;
    if let Some(file) = cached {
        // A cache that cannot be written only costs time.
        let _ = file.parent().map(std::fs::create_dir_all);
        let _ = std::fs::write(file, [&class[..], &checksum(&class)].concat());
    }
    Ok(class)
}

fn compile(jdk: &Jdk) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("Agent.java");
    fs_err::write(&source, SOURCE)?;
    let flags =
        ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-XDstringConcat=inline", "-cp"];
    let paths = [folder.path().as_os_str(), source.as_os_str()];
    let compiled = jdk.run("javac", flags.map(OsStr::new).into_iter().chain(paths))?;
    if !compiled.succeeded() {
        return Err(CompanionError::Agent { output: compiled.output }.into());
    }
    Ok(fs_err::read(source.with_extension("class"))?)
}
