//! The derived JDK's CDS archives, which are dumped only if an older one cannot serve.
//!
//! A dump is a function of the files that its JVM reads. So each preview archive is remembered
//! with the classes that were loaded for it, and serves until one of those changes.

use std::collections::BTreeSet;
use std::path::Path;

use jimage_overlay::Overlays;
use serde::{Deserialize, Serialize};

use crate::context::{Base, Context};
use crate::fingerprint::{Digest, Fingerprint};
use crate::report::Reporter;
use crate::{Jdk, Result, cds};

/// HotSpot dumps in the interpreter, for reproducible bytes that an edit loop does not need.
const QUICK_DUMP: [&str; 2] = ["-Xmixed", "-XX:TieredStopAtLevel=1"];

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Dump {
    loaded: BTreeSet<String>,
    /// The part of the overlays that the dump could have read.
    read: Digest,
    archive: Digest,
    image_size: u64,
}

/// One archive of a new JDK that has its image.
pub(super) struct Renewal<'a> {
    pub base: &'a Base,
    pub new: &'a Jdk,
    pub archive: &'a Path,
    pub reporter: &'a dyn Reporter,
    pub reasons: &'a [String],
}

impl Renewal<'_> {
    /// Takes the input JDK's archive or dumps one. After a dump, returns the classes it loaded.
    pub fn write(&self, dump_flags: &[String]) -> Result<Option<BTreeSet<String>>> {
        let old_size = self.base.image.size();
        // Regular mode sees no overlay, and a changed image never has its input's size.
        let is_unaffected = !cds::is_for_preview(self.archive) || self.image_size()? == old_size;
        if is_unaffected && self.adapt(&self.base.jdk.home, old_size)? {
            return Ok(None);
        }
        let name = format!("dump {}", self.archive.display());
        let dump = || cds::dump(self.new, self.archive, dump_flags);
        self.reporter.step(&name, self.reasons.into(), dump).map(Some)
    }

    /// Like [`Self::write`], but first tries the archive of the JDK that is being replaced.
    pub fn write_remembering(
        &self,
        context: &Context,
        jdk: Option<Digest>,
        overlays: &Overlays,
    ) -> Result<()> {
        let (old, step) = (context.layout.derived_jdk(), self.archive.to_string_lossy());
        let inputs = Fingerprint::default().with("the JDK", &jdk);
        let digest_in = |home: &Path| Digest::of_file(&home.join(self.archive));
        let earlier = context.cache.dumps.find(&step, &inputs).ok().filter(|dump| {
            dump.read == readable(overlays, &dump.loaded)
                && digest_in(&old).is_ok_and(|found| found == dump.archive)
        });
        let loaded = match earlier {
            Some(dump) if self.adapt(&old, dump.image_size)? => Some(dump.loaded),
            _ => self.write(&QUICK_DUMP.map(String::from))?,
        };
        // A JVM that logs in another form has told nothing.
        if let Some(loaded) = loaded.filter(|loaded| loaded.contains("java/lang/Object")) {
            let (read, archive) = (readable(overlays, &loaded), digest_in(&self.new.home)?);
            let dump = Dump { loaded, read, archive, image_size: self.image_size()? };
            context.cache.dumps.keep(&step, inputs, dump);
        }
        Ok(())
    }

    fn adapt(&self, home: &Path, image_size: u64) -> Result<bool> {
        let (name, old) = (format!("adapt {}", self.archive.display()), home.join(self.archive));
        let adapt = || cds::adapt(&old, image_size, self.new, self.archive);
        Ok(old.is_file() && self.reporter.step(&name, self.reasons.into(), adapt)?)
    }

    fn image_size(&self) -> Result<u64> {
        Ok(fs_err::metadata(self.new.image())?.len())
    }
}

/// The digest of the overlays' resources, and of their classes that are among `loaded`.
fn readable(overlays: &Overlays, loaded: &BTreeSet<String>) -> Digest {
    let is_readable = |name: &str| name.strip_suffix(".class").is_none_or(|it| loaded.contains(it));
    let files = overlays.iter().map(|(module, overlay)| {
        (module, Vec::from_iter(overlay.iter().filter(|(name, _)| is_readable(name))))
    });
    Digest::of(&Vec::from_iter(files))
}
