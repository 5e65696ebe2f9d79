//! A BUILD folder, held for one caller.

use std::sync::Mutex;

use crate::context::{Base, Context};
use crate::fingerprint::Digest;
use crate::inputs::{Inputs, Stamps, locked};
use crate::layout::Layout;
use crate::lock::Lock;
use crate::manifest::{Manifest, tidy};
use crate::names::require_module_name;
use crate::outputs::Outputs;
use crate::report::Reporter;
use crate::stamp::Stamp;
use crate::state::{Cache, LastRun, Stored};
use crate::watch::ReadFiles;
use crate::{Error, Jdk, Options, Outcome, Result, Stage, files, stages};

/// Holds BUILD's lock until it is dropped.
pub struct Build {
    options: Options,
    layout: Layout,
    jdk: Option<Jdk>,
    read: Mutex<Stamps>,
    _lock: Lock,
}

impl Build {
    /// Finds the JDK, and waits until no other previewgen uses BUILD.
    pub fn open(options: &Options, reporter: &dyn Reporter) -> Result<Self> {
        let mut layout = Layout::new(tidy(&options.build)?);
        let mut jdk = None;
        if options.host.is_some() {
            let module = options.only_module().ok_or(Error::HostNeedsOneModule)?;
            layout = layout.for_hosted(require_module_name(module)?);
        } else {
            jdk = Some(input_jdk(&layout, options)?);
        }
        let given = [&options.sources, &options.preview_sources, &options.classes];
        for path in given.into_iter().flatten() {
            if layout.is_output(&tidy(path)?) {
                return Err(Error::InputIsOutput(path.clone()));
            }
        }
        let lock = Lock::acquire(&layout, reporter)?;
        Ok(Self { options: options.clone(), layout, jdk, read: Mutex::default(), _lock: lock })
    }

    /// The input JDK. A host build has none.
    pub fn jdk(&self) -> Option<&Jdk> {
        self.jdk.as_ref()
    }

    /// Brings BUILD up to date, as far as `last`.
    pub fn run(&self, last: Stage, reporter: &dyn Reporter) -> Result<Outcome> {
        let request = self.request(last)?;
        let run = match LastRun::load(&self.layout) {
            Some(run)
                if run.request == request
                    && run.inputs.are_current()
                    && run.outputs.are_current() =>
            {
                run
            }
            _ => self.run_stages(request, last, reporter)?,
        };
        let existing = run.inputs.0.iter().filter(|(_, stamp)| *stamp != Stamp::Missing);
        let inputs = existing.map(|(path, _)| path.into()).collect();
        *locked(&self.read) = run.inputs;
        Ok(Outcome { inputs, ..run.outcome })
    }

    /// Lets go of BUILD, and returns what the last run read.
    pub fn into_read_files(self) -> ReadFiles {
        ReadFiles(std::mem::take(&mut *locked(&self.read)))
    }

    /// Everything, other than files, that decides what a run does.
    fn request(&self, last: Stage) -> Result<Digest> {
        let options =
            serde_json::to_string(&(&self.options, last)).map_err(std::io::Error::from)?;
        let environment = ["SOURCE_DATE_EPOCH", "PATH"].map(std::env::var_os);
        let environment = &environment[..if self.jdk.is_some() { 1 } else { 2 }];
        let home = self.jdk.as_ref().map(|jdk| &jdk.home);
        Ok(Digest::of(&(options, std::env::current_dir()?, home, environment)))
    }

    fn run_stages(&self, request: Digest, last: Stage, reporter: &dyn Reporter) -> Result<LastRun> {
        let layout = &self.layout;
        files::remove(&LastRun::path(layout))?;
        files::remove(&layout.scratch())?;
        fs_err::create_dir_all(layout.scratch())?;
        let (inputs, outputs) = (Inputs::start(), Outputs::default());
        let cache = Cache::load(layout).unwrap_or_default();
        let base = self.jdk.as_ref().map(|jdk| {
            inputs.note(&jdk.image());
            Base::open(jdk)
        });
        let base = base.transpose()?;
        let context = Context {
            layout,
            reporter,
            inputs: &inputs,
            outputs: &outputs,
            cache: &cache,
            base: base.as_ref(),
            folder_hashes: Mutex::default(),
        };
        let outcome = stages::run(&context, &self.options, last);

        let inputs = inputs.finish();
        if outcome.is_ok() && last == Stage::Pack {
            cache.keep_only(&inputs);
        }
        // What a failed run got done is kept too. Its own error comes first.
        let saved = cache.save(layout);
        let run = match outcome.and_then(|outcome| saved.map(|()| outcome)) {
            Ok(outcome) => {
                let (outputs, named) = outputs.finish(&layout.scratch());
                let run = LastRun {
                    request,
                    inputs,
                    outputs,
                    outcome: Outcome { outputs: named, ..outcome },
                };
                run.save(layout).map(|()| run)
            }
            Err(error) => {
                *locked(&self.read) = inputs;
                Err(error)
            }
        };
        let emptied = files::remove(&layout.scratch());
        run.and_then(|run| Ok(emptied.map(|()| run)?))
    }
}

/// People point `JAVA_HOME` at the derived JDK. It then stands for the JDK that it came from.
fn input_jdk(layout: &Layout, options: &Options) -> Result<Jdk> {
    let jdk = Jdk::find(options.jdk.as_deref())?;
    if files::resolve(&layout.build)?.starts_with(&jdk.home) {
        return Err(Error::BuildInJdk { build: layout.build.clone(), home: jdk.home });
    }
    if files::resolve(&layout.derived_jdk())? != jdk.home {
        return Ok(jdk);
    }
    match Manifest::load(layout).derived_from {
        Some(home) => Jdk::find(Some(&home)),
        None => Err(Error::InputIsOutput(jdk.home)),
    }
}
