//! The `image` and `pack` commands and the `jimage-overlay` crate, against the JDK's own tools.

mod against_jlink;
mod archives;
mod containers;
mod damaged;
mod fixture;
mod folders;
mod forged;
mod inspect;
mod into_jdk;
mod jdk_files;
mod limits;
mod manual;
mod pack;
mod round_trip;
