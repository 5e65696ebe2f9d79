//! How one module is compiled, and everything besides its sources that its classes depend on.

use std::path::{Path, PathBuf};

use jimage_overlay::{Mode, Overlay};

use super::arguments::Arguments;
use super::javac::Javac;
use super::{Module, Tools, flags};
use crate::context::Context;
use crate::fingerprint::{Digest, Fingerprint};
use crate::hashes::api_of;
use crate::regular::Regular;
use crate::sources::PreviewSource;
use crate::{HostBuild, ModuleKind, Result};

pub(super) struct Setup<'a> {
    pub javac: Javac<'a>,
    pub inputs: Fingerprint,
}

impl<'a> Setup<'a> {
    /// `needed` are the modules that this one is compiled against, with their overlays.
    pub fn new(
        context: &'a Context,
        tools: &'a Tools,
        (module, regular): (&'a Module, &'a Regular),
        needed: &[(&'a Module, &Overlay)],
    ) -> Result<Self> {
        let recipe = &module.sources.recipe;
        let host_words = recipe.host.iter().flat_map(|host| &host.javac);
        let words: Vec<_> = host_words.chain(&recipe.javac_args).cloned().collect();
        let mut setup = Self {
            javac: Javac {
                context,
                tools,
                module: &module.sources.name,
                folder: if recipe.folder.is_dir() { &recipe.folder } else { &context.layout.build },
                arguments: Arguments::parse(&words),
                is_plain: regular.kind == ModuleKind::Plain,
                shadows: Vec::new(),
            },
            inputs: Fingerprint::default().with("the JDK", &tools.jdk),
        };
        for (other, overlay) in needed {
            let name = other.sources.name.as_str();
            let is_patched = !setup.javac.is_plain || context.jdk_with(name).is_some();
            setup.shadow(name, is_patched, with_mask(context, name, overlay)?);
        }
        let mut classes = regular.search_path.clone();
        let arguments = &mut setup.javac.arguments;
        match regular.kind {
            ModuleKind::Plain => arguments.class_path.extend(classes.clone()),
            _ => arguments.module_path.extend(classes.clone()),
        }
        let mut programs = arguments.tool_inputs(&recipe.folder);
        if let Some(host) = &recipe.host {
            classes.extend(setup.join_host(host, regular)?);
            programs.extend(image_of(&host.javac[0]));
        }
        classes.extend(setup.javac.arguments.class_inputs(&recipe.folder));
        classes.sort();
        classes.dedup();

        let classes = context.hashes_of(&classes, Some(regular.classes.path()))?;
        if recipe.host.is_none() {
            let inputs = Fingerprint::default().with("classes", &(tools.jdk, classes.content));
            let flags = detected_flags(context, module, regular, inputs)?;
            setup.javac.arguments.words.splice(0..0, flags);
        }
        let may_see_bodies = setup.javac.arguments.may_run_plugins();
        setup.inputs = (setup.inputs)
            .with("javac's arguments", &setup.javac.arguments)
            .with("the compiler or a processor", &context.hashes_of(&programs, None)?.content)
            .with(
                "the regular classes",
                if may_see_bodies { &classes.content } else { &classes.api },
            );
        Ok(setup)
    }

    fn shadow(&mut self, module: &'a str, is_patched: bool, classes: Overlay) {
        if !classes.is_empty() {
            self.inputs =
                self.inputs.clone().with(format!("the overlay of {module}"), &api(&classes));
            self.javac.shadows.push((is_patched.then_some(module), classes));
        }
    }

    /// Puts the host's exploded modules, and the overlays of those required, where javac finds
    /// them. Returns the folders of regular classes that javac may read.
    fn join_host(&mut self, host: &HostBuild, regular: &'a Regular) -> Result<Vec<PathBuf>> {
        let context = self.javac.context;
        let mut read = vec![host.into.clone()];
        let mut patched = vec![(self.javac.module, Some(&host.into))];
        for (name, place) in &regular.required {
            read.extend(place.clone());
            let preview = context.layout.preview(name);
            let mut classes = Overlay::new();
            context.inputs.note(&preview);
            for (class, path) in context.inputs.walk(&preview, |it| !it.starts_with("_the."))? {
                context.inputs.note(&path);
                classes.insert(class, fs_err::read(path)?)?;
            }
            if !classes.is_empty() {
                patched.push((name, place.as_ref()));
            }
            self.shadow(name, true, classes);
        }
        let arguments = &mut self.javac.arguments;
        if regular.kind == ModuleKind::Plain {
            arguments.class_path.insert(0, host.into.clone());
        } else {
            arguments.module_path.splice(0..0, read.clone());
            // Sources and the compiler's own JDK come before the module path, but not a patch.
            for (name, place) in patched {
                arguments.patches.entry(name.into()).or_default().extend(place.cloned());
            }
        }
        Ok(read)
    }
}

fn detected_flags(
    context: &Context,
    module: &Module,
    regular: &Regular,
    inputs: Fingerprint,
) -> Result<Vec<String>> {
    let sources: Vec<&PreviewSource> = module.sources.files.iter().collect();
    let names: Vec<_> = sources.iter().map(|source| &source.name).collect();
    let inputs = inputs.with("the set of preview sources", &names);
    let name = &module.sources.name;
    context.cache.flags.get(name, inputs, |_| flags::of_regular_classes(regular, &sources))
}

/// The image of the JDK that a launcher belongs to: launchers themselves hardly ever differ.
fn image_of(launcher: &str) -> Option<PathBuf> {
    Some(crate::jdk::home_of(Path::new(launcher))?.join("lib/modules")).filter(|it| it.is_file())
}

/// `overlay`, and the regular twin of every other preview class that the JDK has in `module`.
/// javac sees its own JDK's overlay, which must not leak into the result.
pub(super) fn with_mask(context: &Context, module: &str, overlay: &Overlay) -> Result<Overlay> {
    let mut classes = overlay.clone();
    if let Some(base) = context.jdk_with(module) {
        for name in base.image.overlay(module)?.names().filter(|it| overlay.get(it).is_none()) {
            // An empty file makes any use of a class that has no twin an error.
            let twin = base.image.read(module, name, Mode::Regular)?;
            classes.insert(name, twin.unwrap_or_default())?;
        }
    }
    Ok(classes)
}

/// The digest of what javac sees in these files.
pub(crate) fn api(classes: &Overlay) -> Digest {
    let apis = classes.iter().map(|(name, bytes)| (name, api_of(name, bytes)));
    Digest::of(&apis.filter(|(_, api)| *api != Digest::default()).collect::<Vec<_>>())
}
