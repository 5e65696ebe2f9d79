//! How an overlay relates to the regular classes of a module outside the JDK.

use std::collections::HashSet;

use jimage_overlay::{Container, Overlay};
use previewgen_classfile::{ClassFile, Flags};
use rayon::prelude::*;

use super::{CompanionError, Result};
use crate::{BuiltModule, ModuleKind};

pub struct Application<'a> {
    pub module: &'a BuiltModule,
    /// As the JDK sees it, if it is a multi-release JAR.
    pub regular: Container,
    pub overlay: Overlay,
    /// The overlay's resources that have a regular twin.
    pub replaced_resources: Overlay,
    has_preview_only_files: bool,
}

impl<'a> Application<'a> {
    /// Refuses an overlay that the JVM would not run as its sources say.
    pub fn open(module: &'a BuiltModule, release: u32) -> Result<Self> {
        let base = Container::open(&module.regular)?;
        let regular = base.for_release(release)?;
        let overlay = overlay_of(module)?;
        let is_multi_release = base.is_multi_release()?;
        let (mut replaced_resources, mut preview_only) = (Overlay::new(), Vec::new());
        for (name, preview) in overlay.iter() {
            match regular.read(name)? {
                None => preview_only.push(name),
                Some(_) if !name.ends_with(".class") => replaced_resources.insert(name, preview)?,
                Some(twin) if is_multi_release => check_version(&base, name, &twin, preview)?,
                Some(_) => {}
            }
        }
        if module.kind == ModuleKind::Plain && !preview_only.is_empty() && module.regular.is_file()
        {
            check_open_to(&regular, &preview_only)?;
        }
        let has_preview_only_files = !preview_only.is_empty();
        Ok(Self { module, regular, overlay, replaced_resources, has_preview_only_files })
    }

    /// Whether, as a named module, it needs more than the agent, which only replaces classes.
    pub fn needs_patch(&self) -> bool {
        self.has_preview_only_files || !self.replaced_resources.is_empty()
    }
}

/// A module without preview sources has no folder of preview classes either.
pub fn overlay_of(module: &BuiltModule) -> Result<Overlay> {
    if module.sources.is_empty() {
        return Ok(Overlay::new());
    }
    Ok(Overlay::from_dir(&module.preview_dir)?)
}

/// Refuses a preview class that was compiled from the base version of a class whose later version
/// the JDK runs. No record of the source exists, so it goes by which of the two it resembles.
fn check_version(jar: &Container, name: &str, versioned: &[u8], preview: &[u8]) -> Result<()> {
    let Some(base) = jar.read(name)? else { return Ok(()) };
    let traits = |bytes| traits(bytes).map_err(damaged(jar, name));
    let preview = traits(preview)?;
    let distance =
        |other| Ok::<_, CompanionError>(preview.symmetric_difference(&traits(other)?).count());
    if distance(&base)? < distance(versioned)? {
        return Err(CompanionError::OtherVersion { jar: jar.path().into(), class: dotted(name) });
    }
    Ok(())
}

/// What a class takes from its source, whatever the compiler's flags.
fn traits(bytes: &[u8]) -> previewgen_classfile::Result<HashSet<String>> {
    let class = ClassFile::parse(bytes)?;
    let members = class.fields()?.into_iter().chain(class.methods()?);
    let members = members.filter(|member| !member.is(Flags::SYNTHETIC));
    let members = members.map(|member| Ok(format!("{}{}", member.name, member.descriptor)));
    let used = class.references().map(|used| used.map(|it| format!("{}.{}", it.class, it.name)));
    members.chain(used).chain(class.strings().map(|text| text.map(String::from))).collect()
}

/// On the class path, a signed or sealed package takes classes from its own JAR only. Those that
/// the agent replaces count as such, and new ones do not.
fn check_open_to(jar: &Container, new_files: &[&str]) -> Result<()> {
    let Some(protection) = protection(jar)? else { return Ok(()) };
    let names = jar.names()?;
    fn package(name: &str) -> Option<&str> {
        Some(name.strip_suffix(".class")?.rsplit_once('/').map_or("", |(package, _)| package))
    }
    let packages: HashSet<_> = names.iter().filter_map(|name| package(name)).collect();
    match new_files.iter().find(|name| package(name).is_some_and(|it| packages.contains(it))) {
        Some(name) => Err(CompanionError::Protected {
            jar: jar.path().into(),
            protection,
            class: dotted(name),
        }),
        None => Ok(()),
    }
}

/// `signed` or `sealed`, if a JAR is either.
pub fn protection(jar: &Container) -> Result<Option<&'static str>> {
    let signed = jar.names()?.iter().any(|it| it.starts_with("META-INF/") && it.ends_with(".SF"));
    let manifest = jar.manifest()?.unwrap_or_default();
    let sealed = manifest.lines().any(|line| line.trim_end().eq_ignore_ascii_case("Sealed: true"));
    Ok(signed.then_some("signed").or(sealed.then_some("sealed")))
}

/// The class that the descriptor or the manifest names, or else the only one with a `main` method.
pub fn main_class(classes: &Container) -> Result<Option<String>> {
    if let Some(declared) = classes.descriptor()?.and_then(|descriptor| descriptor.main_class) {
        return Ok(Some(declared));
    }
    if let Some(declared) = classes.manifest_attribute("Main-Class")? {
        return Ok(Some(declared));
    }
    let names = classes.names()?.into_par_iter().filter(|name| name.ends_with(".class"));
    let mains = names.map(|name| {
        let bytes = classes.read(&name)?.unwrap_or_default();
        Ok(has_main(&bytes).map_err(damaged(classes, &name))?.then(|| dotted(&name)))
    });
    let mut mains: Vec<_> =
        mains.filter_map(Result::transpose).take_any(2).collect::<Result<_>>()?;
    Ok(mains.pop().filter(|_| mains.is_empty()))
}

fn has_main(bytes: &[u8]) -> previewgen_classfile::Result<bool> {
    Ok(memchr::memmem::find(bytes, b"\x04main").is_some()
        && ClassFile::parse(bytes)?.methods()?.iter().any(|method| {
            method.name == "main" && matches!(method.descriptor, "([Ljava/lang/String;)V" | "()V")
        }))
}

fn dotted(name: &str) -> String {
    name.strip_suffix(".class").unwrap_or(name).replace('/', ".")
}

fn damaged(
    container: &Container,
    name: &str,
) -> impl FnOnce(previewgen_classfile::Error) -> CompanionError {
    move |source| CompanionError::Class {
        container: container.path().into(),
        name: name.into(),
        source,
    }
}
