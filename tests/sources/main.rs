//! Options and configuration, and the commands that only read or edit sources.

mod configuration;
mod conventions;
mod diff;
mod manual;
mod mark;
