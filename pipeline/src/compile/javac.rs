//! One run of javac.
//!
//! Sources are copied into a scratch folder, beside the classes that stand in for the other
//! preview sources. So javac reads exactly the bytes that were hashed, and sees no old output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jimage_overlay::Overlay;

use super::Tools;
use super::aot_cache::JVM_FLAGS;
use super::arguments::{Arguments, argument_file};
use crate::context::Context;
use crate::jdk::FIRST_WITH_VALUE_CLASSES;
use crate::process::{self, Finished};
use crate::sources::PreviewSource;
use crate::{Error, Result, files};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const ENCODING_ADVICE: &str = "save the file as UTF-8, or name its encoding, as in \
    --javac-arg=-encoding --javac-arg=ISO-8859-1";

/// How one module is compiled.
pub(super) struct Javac<'a> {
    pub context: &'a Context<'a>,
    pub tools: &'a Tools,
    pub module: &'a str,
    /// Where javac runs.
    pub folder: &'a Path,
    /// In a host build, the first word is the program.
    pub arguments: Arguments,
    /// Whether the module is compiled on the class path.
    pub is_plain: bool,
    /// Classes that hide those of other modules, by module. `None` is the class path.
    pub shadows: Vec<(Option<&'a str>, Overlay)>,
}

/// The classes that javac wrote, by name, and what it warned of.
pub(super) struct Output {
    pub classes: BTreeMap<String, Vec<u8>>,
    pub warnings: String,
}

impl Javac<'_> {
    /// Compiles `sources`, with `beside` hiding the module's own regular classes.
    pub fn run(&self, sources: &[&PreviewSource], beside: &Overlay) -> Result<Output> {
        let work = self.context.layout.scratch().join("javac").join(self.module);
        let (input, output) = (work.join("in"), work.join("out"));
        files::remove(&work)?;
        fs_err::create_dir_all(&output)?;
        for source in sources {
            let text = source.preview.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&source.preview);
            files::write(&input.join(&source.name), text)?;
        }
        let mut paths = self.arguments.clone();
        let others = self.shadows.iter().enumerate();
        let others = others.map(|(at, (module, it))| (*module, it, work.join(at.to_string())));
        let own = ((!self.is_plain).then_some(self.module), beside, input.clone());
        for (module, classes, folder) in others.chain([own]) {
            classes.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
            match module {
                Some(module) => paths.patches.entry(module.into()).or_default().insert(0, folder),
                None => paths.class_path.insert(0, folder),
            }
        }

        let text = |path: &Path| path.display().to_string();
        let mut listed = paths.path_options()?;
        let release = self.release()?.to_string();
        listed.extend(["-implicit:none", "--enable-preview", "-source", &release].map(Into::into));
        if self.is_plain {
            // Or else javac would read the sources that some JARs hold.
            listed.extend(["-sourcepath".into(), text(&output)]);
        }
        listed.extend(["-d".into(), text(&output)]);
        listed.extend(sources.iter().map(|source| text(&input.join(&source.name))));
        fs_err::write(work.join("arguments"), argument_file(listed))?;

        let ran = self.launch(&format!("@{}", text(&work.join("arguments"))))?;
        let diagnostics = at_origins(&ran.output, &input, sources);
        let module = self.module.into();
        match ran.status {
            Some(0) => Ok(Output { classes: self.read_classes(&output)?, warnings: diagnostics }),
            Some(1) if blames_sources(&ran.output) => Err(Error::Compile { module, diagnostics }),
            _ => Err(Error::CompilerFailed { module, diagnostics }),
        }
    }

    fn launch(&self, last: &str) -> Result<Finished> {
        let words = self.arguments.words.iter().map(String::as_str).chain([last]);
        let run = |program: &Path, words: Vec<&str>| {
            process::finish(program, &process::java_command(program, words).dir(self.folder))
        };
        let Some(base) = self.context.base else {
            let words: Vec<_> = words.collect();
            return run(words[0].as_ref(), words[1..].to_vec());
        };
        let javac = |cache: Option<&str>| {
            let words = JVM_FLAGS.into_iter().chain(cache).chain(words.clone());
            run(&base.jdk.launcher("javac"), words.collect())
        };
        // The user's own JVM flags could rule the cache out.
        let has_jvm_flags = self.arguments.words.iter().any(|word| word.starts_with("-J"));
        if let Some(cache) = self.tools.aot_cache().filter(|_| !has_jvm_flags)
            && let Some(flag) = cache.flag()
        {
            let ran = javac(Some(&flag))?;
            let is_javacs_verdict = ran.succeeded() || blames_sources(&ran.output);
            if is_javacs_verdict && !ran.output.contains("][aot") {
                return Ok(ran);
            }
            let uncached = javac(None)?;
            if uncached.output != ran.output {
                cache.discard();
            }
            return Ok(uncached);
        }
        javac(None)
    }

    fn release(&self) -> Result<u32> {
        let own = self.context.base.map(|base| base.jdk.release);
        if let Some(release @ FIRST_WITH_VALUE_CLASSES..) = own.or(self.arguments.release) {
            return Ok(release);
        }
        let version = self.launch("-version")?.output;
        let number = version.lines().find_map(|line| line.strip_prefix("javac "));
        match number.and_then(crate::jdk::feature_release) {
            Some(release @ FIRST_WITH_VALUE_CLASSES..) => Ok(release),
            _ => Err(Error::HostCompiler { program: self.arguments.words[0].clone(), version }),
        }
    }

    fn read_classes(&self, output: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
        let is_per_module = self.arguments.has_module_source_path();
        let folder = if is_per_module { output.join(self.module) } else { output.into() };
        fs_err::create_dir_all(&folder)?;
        let written = Overlay::from_dir(folder)?;
        let classes = written.iter().filter(|(name, _)| name.ends_with(".class"));
        Ok(classes.map(|(name, bytes)| (name.into(), bytes.into())).collect())
    }
}

/// javac's status is also 1 when the JVM does not start, or a class file cannot be written.
fn blames_sources(output: &str) -> bool {
    output.contains("error: ") && !output.contains("error while writing")
}

/// javac's messages, pointing at the files that the user edits, less its notes on preview use.
fn at_origins(output: &str, input: &Path, sources: &[&PreviewSource]) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let origin_of = |line: &str| {
        let end = line.find(".java:")? + ".java".len();
        let staged = PathBuf::from(&line[..end]);
        let source = sources.iter().find(|source| input.join(&source.name) == staged)?;
        let origin = source.origin.strip_prefix(&here).unwrap_or(&source.origin);
        Some(format!("{}{}", origin.display(), &line[end..]))
    };
    let advice = output.contains("unmappable character").then_some(ENCODING_ADVICE);
    let lines = output.lines().filter(|line| !line.starts_with("Note: ")).chain(advice);
    lines.map(|line| origin_of(line).unwrap_or_else(|| line.into())).collect::<Vec<_>>().join("\n")
}
