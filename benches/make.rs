//! The `make` group.

use crate::table::Table;

pub fn measure(_table: &mut Table) {}
