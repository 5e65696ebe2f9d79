//! previewgen under real GNU Make, Ninja and jtreg, and in a stand-in for OpenJDK's build.

mod any_makefile;
mod depfiles;
mod jobserver;
mod jtreg;
mod manual;
mod openjdk_build;
mod tools;
