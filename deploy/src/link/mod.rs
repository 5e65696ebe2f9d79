//! `link`: a runtime image that holds an application and its overlay.

pub mod launcher;
mod modules;
mod runtime;
mod training;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jimage_overlay::{Container, Image, Overlays, Repack};
use previewgen_pipeline::names::hint;
use previewgen_pipeline::stamp::Stamp;
use previewgen_pipeline::{Cds, Jdk, ModuleKind, Options, Outcome, cds, companion};
use serde::Serialize;

use self::modules::Modules;
pub use self::modules::modules_to_build;
use self::runtime::Kept;
use crate::inventory::{self, Key};
use crate::output::{self, Staging};
use crate::{Error, Result, files};

/// By module, each file's name and content.
type RegularFiles = BTreeMap<String, Vec<(String, Vec<u8>)>>;

/// What goes into an image. The caller holds BUILD's lock.
pub struct Application<'a> {
    pub jdk: &'a Jdk,
    pub options: &'a Options,
    pub built: &'a Outcome,
    pub module: &'a str,
    /// Without it, the module must make plain which class starts it.
    pub main: Option<&'a str>,
    /// Modules that nothing requires, such as the JDK's service providers.
    pub add_modules: &'a [String],
    /// The arguments of the training runs, if there are to be any.
    pub train: Option<&'a [OsString]>,
}

/// A part of the work, reported as it begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Jlink,
    Pack,
    DumpCds,
    Train,
    Bundle,
}

#[derive(Serialize)]
pub struct Made {
    pub output: PathBuf,
    pub module: String,
    pub main: String,
    /// Empty if the output was up to date.
    pub steps: Vec<Step>,
}

/// Makes the folder `output`.
pub fn link(application: &Application, output: &Path, report: &dyn Fn(Step)) -> Result<Made> {
    let output = files::resolve(output)?;
    let plan = Plan::new(application)?;
    output::check_folder(&output, plan.inputs())?;
    let record = plan.state_folder().join("image.stamps");
    if inventory::is_current(&record, plan.key(), &output) {
        return Ok(plan.made(output, Vec::new()));
    }
    let staging = Staging::beside(&output)?;
    let steps = plan.assemble(&staging.path(), report)?;
    staging.publish_folder()?;
    inventory::remember(&record, plan.key(), &output)?;
    Ok(plan.made(output, steps))
}

/// Everything that an image is made from, and the keys that say which parts can be kept.
pub struct Plan<'a> {
    application: &'a Application<'a>,
    state_folder: PathBuf,
    modules: Modules,
    main: String,
    regular: RegularFiles,
    overlays: Overlays,
    archives: Vec<PathBuf>,
    runtime_key: Key,
    archives_key: Key,
    image_key: Key,
}

impl<'a> Plan<'a> {
    pub fn new(application: &'a Application) -> Result<Self> {
        let &Application { jdk, options, built, module, add_modules, train, .. } = application;
        let built_with =
            built.modules.iter().filter(|it| it.name == module).flat_map(|it| &it.classes);
        let roots = [module].into_iter().chain(add_modules.iter().map(String::as_str));
        let modules = Modules::find(options.classes.iter().chain(built_with), jdk.release, roots)?;
        let root = modules.named.get(module).ok_or(Error::NotLinkable { module: module.into() })?;
        let main = main_class(application, &root.container)?;

        let mut regular = BTreeMap::new();
        for (name, module) in &modules.named {
            regular.insert(name.clone(), module.content()?);
        }
        let (mut overlays, mut of_jdk) = (Overlays::new(), Overlays::new());
        for module in &built.modules {
            let overlay = companion::overlay_of(module)?;
            let holder = if module.kind == ModuleKind::Jdk { &mut of_jdk } else { &mut overlays };
            holder.insert(module.name.clone(), overlay);
        }

        let archives = cds::wanted(jdk, options.cds);
        let runtime_key = Key::of(&(jdk_state(jdk)?, modules.skeletons()?, add_modules));
        let archives_key = Key::of(&(runtime_key, overlays_key(&of_jdk), &archives));
        let image_key =
            Key::of(&(archives_key, regular_key(&regular), overlays_key(&overlays), &main, train));
        overlays.append(&mut of_jdk);
        let state_folder =
            files::resolve(&options.build)?.join("support/previewgen/link").join(module);
        Ok(Self {
            application,
            state_folder,
            modules,
            main,
            regular,
            overlays,
            archives,
            runtime_key,
            archives_key,
            image_key,
        })
    }

    pub fn key(&self) -> Key {
        self.image_key
    }

    pub fn state_folder(&self) -> &Path {
        &self.state_folder
    }

    /// What no output may touch.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        output::inputs(self.application.options).chain([self.application.jdk.home.clone()])
    }

    pub fn made(&self, output: PathBuf, steps: Vec<Step>) -> Made {
        Made { output, module: self.application.module.into(), main: self.main.clone(), steps }
    }

    /// Makes the image in a new folder, and returns the steps that it took.
    pub fn assemble(&self, folder: &Path, report: &dyn Fn(Step)) -> Result<Vec<Step>> {
        let &Application { jdk, options, module, add_modules, train, .. } = self.application;
        let mut steps = Vec::new();
        let mut begin = |step| {
            report(step);
            steps.push(step);
        };

        let runtime = Kept::new(self.state_folder.join("runtime"), self.runtime_key);
        if !runtime.is_current() {
            begin(Step::Jlink);
            let skeletons = self.modules.skeletons()?;
            runtime::link(&runtime, jdk, &skeletons, add_modules, &self.modules.unnamed)?;
        }

        begin(Step::Pack);
        let image = jdk.at(folder);
        files::copy_tree(&runtime.folder, folder, |name| name != Path::new("lib/modules"))?;
        self.pack(&jdk.at(&runtime.folder).image(), &image.image())?;
        let main = format!("{module}/{}", self.main);
        launcher::write(folder, module, &main, train.is_some())?;

        let kept = Kept::new(self.state_folder.join("archives"), self.archives_key);
        if options.cds != Cds::None && !runtime::reuse_archives(&kept, &image, &self.archives)? {
            begin(Step::DumpCds);
            runtime::dump_archives(&kept, &image, &self.archives, module)?;
        }
        if let Some(arguments) = train {
            begin(Step::Train);
            training::train(&image, &main, arguments)?;
        }
        Ok(steps)
    }

    /// Puts the application's files in the place of its skeletons, and adds the overlays.
    fn pack(&self, linked: &Path, target: &Path) -> Result<()> {
        let linked = Image::open(linked)?;
        let mut repack = Repack::new(&linked)?;
        for (module, content) in &self.regular {
            for stand_in in linked.module_entries(module)? {
                if stand_in.name != modules::DESCRIPTOR {
                    repack.remove(module, &stand_in.name)?;
                }
            }
            for (name, bytes) in content {
                repack.put(module, name, bytes)?;
            }
        }
        for module in linked.modules()? {
            if let Some(overlay) = self.overlays.get(&module) {
                repack.set_overlay(&module, overlay)?;
            }
        }
        Ok(repack.write_padded(target)?)
    }
}

fn main_class(application: &Application, classes: &Container) -> Result<String> {
    let module = application.module.to_owned();
    let class = match application.main {
        Some(given) => Some(given.to_owned()),
        None => companion::main_class(classes)?,
    };
    let Some(class) = class else { return Err(Error::NoMain { module }) };
    let names = classes.names()?;
    let known =
        names.iter().filter_map(|name| Some(name.strip_suffix(".class")?.replace('/', ".")));
    let known: Vec<_> = known.collect();
    if known.contains(&class) {
        return Ok(class);
    }
    Err(Error::UnknownMain { module, hint: hint(&class, known.iter().map(String::as_str)), class })
}

/// The state of all that jlink may read of a JDK.
fn jdk_state(jdk: &Jdk) -> Result<Vec<Stamp>> {
    let jmods = jdk.home.join("jmods");
    let names = if jmods.is_dir() { files::below(&jmods)? } else { Vec::new() };
    let paths = names.iter().map(|name| jmods.join(name)).chain([jdk.image()]);
    Ok(paths.map(|path| Stamp::of(&path)).collect())
}

fn digests<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Vec<(&'a str, [u8; 32])> {
    files.map(|(name, content)| (name, blake3::hash(content).into())).collect()
}

fn overlays_key(overlays: &Overlays) -> Key {
    Key::of(&Vec::from_iter(overlays.iter().map(|(module, it)| (module, digests(it.iter())))))
}

fn regular_key(regular: &RegularFiles) -> Key {
    let files =
        regular.values().map(|it| digests(it.iter().map(|(name, bytes)| (&**name, &**bytes))));
    Key::of(&Vec::from_iter(files))
}
