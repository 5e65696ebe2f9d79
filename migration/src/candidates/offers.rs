//! The modules and JARs that can be surveyed.

use std::path::PathBuf;

use crate::class_path::ClassPath;
use crate::unit::Unit;
use crate::{Project, Result};

/// A module of the JDK, or an entry of the project's `classes`.
#[derive(Clone, PartialEq)]
pub struct Offer {
    /// An entry without a module descriptor goes by its file's name.
    pub name: String,
    pub is_jdk: bool,
    pub has_descriptor: bool,
    path: PathBuf,
}

impl Offer {
    fn of(unit: &Unit) -> Result<Self> {
        let declared = unit.descriptor()?.map(|module| module.name);
        let (is_jdk, has_descriptor) = (unit.is_jdk(), declared.is_some());
        let name = declared.unwrap_or_else(|| unit.name.clone());
        Ok(Self { name, is_jdk, has_descriptor, path: unit.path.clone() })
    }

    pub(super) fn holds(&self, unit: &Unit) -> bool {
        (!self.is_jdk || unit.name == self.name) && unit.path.as_os_str() == self.path.as_os_str()
    }
}

/// What can be surveyed, in the order of the path.
pub fn offers(project: &Project) -> Result<Vec<Offer>> {
    ClassPath::open(project)?.regular_units().map(Offer::of).collect()
}
