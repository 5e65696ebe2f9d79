//! Attaches previewgen to a configured OpenJDK build, through its `custom-spec.gmk`.

use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::Error;
use crate::files::{replace_file, unless_absent};
use crate::makefiles::openjdk_hook;

const CUSTOM_SPEC: &str = "custom-spec.gmk";
const FIRST_LINE: &str = "# From here: added by `previewgen make openjdk`; --remove takes it out.";
const LAST_LINE: &str = "# To here: added by `previewgen make openjdk`.";

/// What the hook relies on in each makefile, below `make/`.
const CONTRACT: [(&str, &[&str]); 8] = [
    ("common/MakeFileStart.gmk", &["THIS_MAKEFILE"]),
    ("common/MakeFileEnd.gmk", &["IncludeCustomExtension", "-post.gmk", "TARGETS"]),
    ("common/MakeIncludeEnd.gmk", &["IncludeCustomExtension", "-post.gmk"]),
    (
        "common/Modules.gmk",
        &[
            "MakeIncludeEnd.gmk",
            "FindModuleSrcDirs",
            "FindModulePreviewSrcDirs",
            "gensrc-valueclasses",
        ],
    ),
    ("common/JavaCompilation.gmk", &["_JAVAC_CMD", "_FLAGS"]),
    (
        "CompileJavaModules.gmk",
        &[
            "MakeFileEnd.gmk",
            "FindModulePreviewSrcDirs",
            "MODULESOURCEPATH",
            "MODULE_PREVIEW_SOURCEPATH",
            "COMPILATION_OUTPUTDIR",
        ],
    ),
    ("ModuleWrapper.gmk", &["MakeFileEnd.gmk"]),
    ("Main.gmk", &["MakeFileEnd.gmk", "JAVA_TARGETS", "zip-source"]),
];

/// One configuration of an OpenJDK checkout.
pub struct OpenJdkBuild {
    folder: PathBuf,
    top: PathBuf,
    support: PathBuf,
    jdk: PathBuf,
}

impl OpenJdkBuild {
    /// Reads the `spec.gmk` in `folder`. Make expands its variables, since several are lazy.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let named = if folder.is_file() { folder.parent().unwrap_or(folder) } else { folder };
        let folder = std::path::absolute(named.join("."))?;
        let spec = folder.join("spec.gmk");
        if !spec.is_file() {
            return Err(Error::NotConfigured(named.into()));
        }
        let output = ask_make(&folder)?;
        let variable = |name: &'static str| {
            let value = output.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
            let missing = || Error::HooksDiffer { file: spec.clone(), missing: name };
            value.filter(|it| !it.is_empty()).map(|it| folder.join(it)).ok_or_else(missing)
        };
        let (top, support) = (variable("TOPDIR")?, variable("SUPPORT_OUTPUTDIR")?);
        Ok(Self { top, support, jdk: variable("JDK_OUTPUTDIR")?, folder })
    }

    /// Makes the build call `binary`. Whatever else `custom-spec.gmk` holds is kept.
    pub fn attach(&self, binary: &Path) -> Result<(), Error> {
        require(&self.folder.join("spec.gmk"), &["IncludeCustomExtension", CUSTOM_SPEC])?;
        for (makefile, words) in CONTRACT {
            require(&self.top.join("make").join(makefile), words)?;
        }
        let path = self.folder.join(CUSTOM_SPEC);
        let old = unless_absent(fs_err::read(&path))?;
        let mut text = match old.as_deref().map(|old| without_hook(old, &path)).transpose()? {
            Some(Some(others)) => [&others[..], b"\n"].concat(),
            _ => Vec::new(),
        };
        text.extend(format!("{FIRST_LINE}\n{}{LAST_LINE}\n", openjdk_hook(binary)?).bytes());
        if old.as_ref() != Some(&text) {
            replace_file(&path, &text)?;
        }
        Ok(())
    }

    /// Undoes [`attach`](Self::attach), and says whether there was anything to undo.
    pub fn detach(&self) -> Result<bool, Error> {
        let path = self.folder.join(CUSTOM_SPEC);
        let Some(old) = unless_absent(fs_err::read(&path))? else { return Ok(false) };
        let others = without_hook(&old, &path)?;
        if others.as_ref() == Some(&old) {
            return Ok(false);
        }
        remove_overlays(&self.support, &self.jdk)?;
        for inner in ["buildjdk", "bootcycle-build"].map(|name| self.folder.join(name)) {
            remove_overlays(&inner.join("support"), &inner.join("jdk"))?;
        }
        match others {
            Some(others) => replace_file(&path, &others)?,
            None => fs_err::remove_file(&path)?,
        }
        Ok(true)
    }

    /// Each module that has an overlay now, and the folder with its classes.
    pub fn overlays(&self) -> Result<Vec<(String, PathBuf)>, Error> {
        overlays(&self.support)
    }
}

fn ask_make(folder: &Path) -> Result<String, Error> {
    const QUESTION: &str = "SPEC := $(CURDIR)/spec.gmk\n\
        include spec.gmk\n\
        $(foreach name,TOPDIR SUPPORT_OUTPUTDIR JDK_OUTPUTDIR,$(info $(name)=$(strip $($(name)))))\n\
        previewgen-nothing: ;\n";
    let program = std::env::var("MAKE").unwrap_or_else(|_| "make".into());
    let make = duct::cmd!(&program, "-s", "-f", "-", "previewgen-nothing").dir(folder);
    let make = make.env_remove("MAKEFLAGS").stdin_bytes(QUESTION).stderr_to_stdout();
    let ended = make.stdout_capture().unchecked().run();
    let ended = ended.map_err(|source| Error::NoMake { program, source })?;
    let output = String::from_utf8_lossy(&ended.stdout).trim_end().to_owned();
    if !ended.status.success() {
        return Err(Error::UnreadableSpec { spec: folder.join("spec.gmk"), output });
    }
    Ok(output)
}

fn require(makefile: &Path, words: &[&'static str]) -> Result<(), Error> {
    let text = unless_absent(fs_err::read(makefile))?.unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let code = || text.lines().filter(|line| !line.trim_start().starts_with('#'));
    match words.iter().find(|word| !code().any(|line| line.contains(*word))) {
        Some(missing) => Err(Error::HooksDiffer { file: makefile.into(), missing }),
        None => Ok(()),
    }
}

/// A `custom-spec.gmk` as it would be without the hook; `None` if it would not exist.
fn without_hook(text: &[u8], path: &Path) -> Result<Option<Vec<u8>>, Error> {
    let Some(start) = memmem::find(text, FIRST_LINE.as_bytes()) else {
        return Ok(Some(text.into()));
    };
    let length = memmem::find(&text[start..], LAST_LINE.as_bytes());
    let after = &text[start + length.ok_or(Error::DamagedHook(path.into()))? + LAST_LINE.len()..];
    Ok(match (&text[..start], after.strip_prefix(b"\n").unwrap_or(after)) {
        ([], []) => None,
        ([before @ .., b'\n'], []) => Some(before.into()),
        (before, after) => Some([before, after].concat()),
    })
}

fn overlays(support: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let (preview, mut overlays) = (support.join("preview"), Vec::new());
    if preview.is_dir() {
        for entry in fs_err::read_dir(preview)? {
            let entry = entry?;
            if entry.path().read_dir().is_ok_and(|mut files| files.next().is_some()) {
                overlays.push((entry.file_name().to_string_lossy().into_owned(), entry.path()));
            }
        }
    }
    overlays.sort();
    Ok(overlays)
}

/// OpenJDK's makefiles prune nothing, so they would go on shipping what previewgen made.
fn remove_overlays(support: &Path, jdk: &Path) -> Result<(), Error> {
    if !support.join("previewgen").exists() {
        return Ok(());
    }
    for (module, _) in overlays(support)? {
        let classes = jdk.join("modules").join(&module);
        if classes.is_dir() {
            unless_absent(fs_err::remove_dir_all(classes.join("META-INF/preview")))?;
            unless_absent(fs_err::remove_file(
                classes.join(format!("_the.{module}.preview-sources")),
            ))?;
            // A newer file in the module has its jmod packed again.
            fs_err::write(classes.join(format!("_the.{module}.preview")), "\n")?;
        }
    }
    unless_absent(fs_err::remove_file(support.join("src.zip")))?;
    for made in ["gensrc-valueclasses", "preview", "symbols", "previewgen"] {
        unless_absent(fs_err::remove_dir_all(support.join(made)))?;
    }
    Ok(())
}
