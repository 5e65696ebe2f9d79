//! `bundle`: a runtime image in one executable file.

#[cfg(unix)]
mod cache;
mod format;
mod starter;

use std::path::Path;

pub use format::{Bundle, BundleError};
pub use starter::start_if_bundle;

use crate::inventory::{self, Key};
use crate::link::{Application, Made, Plan, Step};
use crate::output::{self, Staging};
use crate::{Error, Result, files};

/// Makes the file `output`. The running executable must call [`start_if_bundle`] first thing,
/// since a copy of it starts the application.
pub fn bundle(application: &Application, output: &Path, report: &dyn Fn(Step)) -> Result<Made> {
    if cfg!(not(unix)) {
        return Err(Error::NoBundles);
    }
    let output = files::resolve(output)?;
    let plan = Plan::new(application)?;
    output::check_apart(&output, plan.inputs())?;
    if output.exists() && !is_replaceable(&output) {
        return Err(Error::ForeignOutput { output });
    }
    let executable = files::map(&std::env::current_exe()?)?;
    let key = Key::of(&(plan.key(), blake3::hash(&executable).as_bytes()));
    let record = plan.state_folder().join("bundle.stamps");
    if inventory::is_current(&record, key, &output) {
        return Ok(plan.made(output, Vec::new()));
    }

    let staging = Staging::beside(&output)?;
    let image = staging.path().with_file_name("image");
    let mut steps = plan.assemble(&image, report)?;
    report(Step::Bundle);
    steps.push(Step::Bundle);
    let mut file = files::create(&staging.path(), true)?;
    format::write(&mut file, &starter::from_executable(&executable)?, &image)?;
    drop(file);
    staging.publish_file()?;
    inventory::remember(&record, key, &output)?;
    Ok(plan.made(output, steps))
}

/// Whether a file is empty or a bundle, be it a damaged one.
fn is_replaceable(file: &Path) -> bool {
    let is_ours =
        |bytes: &[u8]| bytes.is_empty() || Bundle::parse(bytes).is_ok() || starter::begins(bytes);
    file.is_file() && files::map(file).is_ok_and(|bytes| is_ours(&bytes))
}
