//! Picking an image's files by name.

use anyhow::{Result, bail};
use globset::{Glob, GlobSetBuilder};
use jimage_overlay::{Entry, Image, Mode};

#[derive(clap::Args, Default)]
pub struct Filter {
    /// Only these files, folders or modules, such as java.base/java/util or '*/UUID*'
    #[arg(value_name = "GLOB")]
    globs: Vec<String>,
}

impl Filter {
    pub fn select<'a>(&self, image: &'a Image, preview: bool) -> Result<Vec<Entry<'a>>> {
        let mut entries = if preview { image.view(Mode::Preview) } else { image.entries() }?;
        if !self.globs.is_empty() {
            let mut globs = GlobSetBuilder::new();
            for glob in self.globs.iter().map(|glob| glob.trim_matches('/')) {
                globs.add(Glob::new(glob)?).add(Glob::new(&format!("{glob}/**"))?);
            }
            let globs = globs.build()?;
            entries.retain(|entry| globs.is_match(format!("{}/{}", entry.module, entry.name)));
        }
        Ok(entries)
    }

    pub fn require<'a>(&self, image: &'a Image, preview: bool) -> Result<Vec<Entry<'a>>> {
        let entries = self.select(image, preview)?;
        self.ensure_matched(!entries.is_empty(), image)?;
        Ok(entries)
    }

    pub fn ensure_matched(&self, matched: bool, image: &Image) -> Result<()> {
        let Some(glob) = self.globs.first().filter(|_| !matched) else { return Ok(()) };
        let module = glob.trim_matches('/').split('/').next().unwrap_or_default();
        if globset::escape(module) == module {
            image.require_module(module)?;
        }
        bail!("nothing in {} matches {}", image.path().display(), self.globs.join(" or "))
    }
}
