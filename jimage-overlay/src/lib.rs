//! Reads and writes jimage files, and packs preview overlays into a JDK without relinking it.
//!
//! A JDK with value classes (JEP 401) keeps a second version of some classes under each module's
//! `META-INF/preview`, and uses them only with `--enable-preview`. These files are the module's
//! [`Overlay`].
//!
//! | To | Use |
//! |---|---|
//! | read `lib/modules`, in format 1.0 or 1.1 | [`Image`] |
//! | read classes from a folder, JAR, jmod or image alike | [`Container`] |
//! | replace overlays in an image | [`pack_image`], or [`Repack`] for regular files too |
//! | start on that before the overlays are known | [`Draft`] |
//! | replace them in the rest of a JDK | [`pack_jmods`], [`pack_sources`], [`pack_ct_sym`] |
//! | replace one in a module | [`pack_jmod`], [`pack_exploded`] |
//! | make a JAR for `--patch-module` | [`write_jar`] |
//!
//! Every `pack_` function that takes an input and an output replaces the output atomically, so
//! the two may be one file. The same input and overlay give the same bytes anywhere, at any time.
//! It returns `false` if the overlay was already there; the output is then an exact copy.
//!
//! # Example
//!
//! Add a preview-only resource to `java.base`, and read it as the JVM would:
//!
//! ```
//! use jimage_overlay::{Image, Mode, Overlays, pack_image};
//!
//! # let (jdk, scratch) = (test_support::jdk(), tempfile::tempdir()?);
//! # let output = scratch.path().join("modules");
//! let input = jdk.join("lib/modules");
//! let mut overlay = Image::open(&input)?.overlay("java.base")?;
//! overlay.insert("java/util/greeting.txt", "hello")?;
//! pack_image(&input, &Overlays::from([("java.base".into(), overlay)]), &output)?;
//!
//! let image = Image::open(&output)?;
//! let greeting = |mode| image.read("java.base", "java/util/greeting.txt", mode);
//! assert_eq!(greeting(Mode::Preview)?.as_deref(), Some(&b"hello"[..]));
//! assert_eq!(greeting(Mode::Regular)?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A JDK's CDS archives belong to its image: dump them again after putting a new image in place.

#![deny(missing_docs)]

mod archive;
mod container;
mod error;
mod folder;
mod input;
mod jimage;
pub mod limits;
mod manifest;
mod output;
mod overlay;
mod packages;
mod targets;

pub use archive::{Archive, Rewrite};
pub use container::Container;
pub use error::{Error, Result};
pub use jimage::{ByteOrder, Change, Difference, Draft, Entry, Image, Mode, Repack, pack_image};
pub use overlay::{Overlay, Overlays, PREVIEW_PREFIX};
pub use packages::check_packages;
pub use targets::ct_sym::pack_ct_sym;
pub use targets::exploded::{pack_exploded, swap_folder, sync_folder};
pub use targets::jar::write_jar;
pub use targets::jmod::{jmod_recording_hash_of, pack_jmod, pack_jmods};
pub use targets::sources::pack_sources;
