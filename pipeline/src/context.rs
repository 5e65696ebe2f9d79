//! What every step of one run shares.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use jimage_overlay::Image;

use crate::hashes::Hashes;
use crate::inputs::Inputs;
use crate::layout::Layout;
use crate::outputs::Outputs;
use crate::report::Reporter;
use crate::state::Cache;
use crate::{Jdk, Options, Result};

pub(crate) struct Context<'a> {
    pub layout: &'a Layout,
    pub reporter: &'a dyn Reporter,
    pub inputs: &'a Inputs,
    pub outputs: &'a Outputs,
    pub cache: &'a Cache,
    /// Absent in a host build, which has no JDK image yet.
    pub base: Option<&'a Base>,
    /// Several steps ask for these, and each folder is walked once.
    pub folder_hashes: Mutex<HashMap<PathBuf, Hashes>>,
}

/// The input JDK, opened.
pub(crate) struct Base {
    pub jdk: Jdk,
    pub image: Arc<Image>,
    pub modules: BTreeSet<String>,
}

impl Base {
    pub fn open(jdk: &Jdk) -> Result<Self> {
        let image = Arc::new(Image::open(jdk.image())?);
        let modules = image.modules()?.into_iter().collect();
        Ok(Self { jdk: jdk.clone(), image, modules })
    }

    pub fn find(options: &Options) -> Result<Option<Self>> {
        let open = || Self::open(&Jdk::find(options.jdk.as_deref())?);
        options.host.is_none().then(open).transpose()
    }
}

impl<'a> Context<'a> {
    /// The JDK, if `module` is one of its own.
    pub fn jdk_with(&self, module: &str) -> Option<&'a Base> {
        self.base.filter(|base| base.modules.contains(module))
    }
}
