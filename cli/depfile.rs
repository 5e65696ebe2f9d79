//! The options through which Make and Ninja learn what a build depends on.

use std::path::PathBuf;

use previewgen_make::Depfile;
use previewgen_pipeline::Outcome;

use crate::config;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for Make and Ninja")]
pub struct DepfileOptions {
    /// List the build's inputs in FILE, as prerequisites of the stamp
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    depfile: Option<PathBuf>,
    /// The file to touch after a successful build [default: the depfile, ending in .stamp]
    #[arg(long, value_name = "FILE", allow_hyphen_values = true, requires = "depfile")]
    stamp: Option<PathBuf>,
}

impl DepfileOptions {
    /// Runs `build`, and writes the depfile and the stamp if they were asked for.
    pub fn around(
        &self,
        build: impl FnOnce() -> anyhow::Result<Outcome>,
    ) -> anyhow::Result<Outcome> {
        let Some(path) = &self.depfile else { return build() };
        let stamp = self.stamp.clone().unwrap_or_else(|| path.with_extension("stamp"));
        let depfile = Depfile::begin(path, &stamp)?;
        let outcome = build()?;
        let mut inputs = outcome.inputs.clone();
        inputs.extend(config::current()?.map(|config| config.path.clone()));
        inputs.extend(std::env::current_exe());
        depfile.finish(&inputs, &outcome.outputs, outcome.jdk.as_deref())?;
        Ok(outcome)
    }
}
