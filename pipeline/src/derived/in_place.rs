//! Packing overlays into a JDK or runtime image itself.

use std::path::{Path, PathBuf};

use jimage_overlay::Overlays;
use rayon::prelude::*;

use super::archives::Renewal;
use super::parts::{Content, Part, is_carried_over};
use crate::context::Base;
use crate::inputs::Inputs;
use crate::report::Reporter;
use crate::{Jdk, Result, boot, cds, files};

/// Replaces overlays in the image, jmods and ct.sym of the JDK at `home`, and renews its CDS
/// archives. Returns whether anything changed. If the result does not start, nothing does.
pub fn pack_into_jdk(home: &Path, overlays: &Overlays, reporter: &dyn Reporter) -> Result<bool> {
    let jdk = Jdk::open(home, "--into")?;
    let lock = fs_err::File::open(jdk.home.join("release"))?.into_file();
    lock.lock()?;
    let base = Base::open(&jdk)?;
    let scratch = jdk.home.join("_the.previewgen");
    files::remove(&scratch)?;
    let mut is_packed = true;
    for (module, overlay) in overlays {
        base.image.require_module(module)?;
        is_packed &= base.image.overlay(module)? == *overlay;
    }
    if is_packed {
        return Ok(false);
    }
    let content = Content { classes: overlays.clone(), ..Content::default() };
    let packed = pack(&base, &content, &scratch, reporter);
    files::remove(&scratch)?;
    packed.map(|()| true)
}

fn pack(base: &Base, content: &Content, scratch: &Path, reporter: &dyn Reporter) -> Result<()> {
    let (home, new) = (&base.jdk.home, base.jdk.at(&scratch.join("jdk")));
    let mut written: Vec<PathBuf> = Vec::new();
    for part in [Part::Image, Part::Jmods, Part::Symbols] {
        if home.join(part.path()).exists() {
            let write = || part.write(base, content, &new, None);
            written.extend(reporter.step(&part.step_name(), Vec::new(), write)?);
        }
    }
    for (name, file) in Inputs::start().walk(home, |name| is_carried_over(home, name))? {
        if !written.iter().any(|it| it == Path::new(&name)) {
            files::link_or_copy(&dunce::canonicalize(file)?, &new.home.join(name))?;
        }
    }
    boot::check(&new, scratch)?;
    let archives = cds::present(home);
    archives.par_iter().with_max_len(1).try_for_each(|archive| {
        Renewal { base, new: &new, archive, reporter, reasons: &[] }.write(&[]).map(drop)
    })?;

    // At no moment may an archive lie beside an image that it was not dumped from. The image
    // moves after the other parts, so that a run that is killed before then can be repeated.
    for archive in &archives {
        fs_err::remove_file(home.join(archive))?;
    }
    for file in written.iter().rev().chain(&archives) {
        fs_err::rename(new.home.join(file), home.join(file))?;
    }
    Ok(())
}
