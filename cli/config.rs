//! `previewgen.toml`: finding it, reading it, and saying what is wrong with it.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, anyhow};
use previewgen_pipeline::names::closest;
use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use crate::options::{BuildOptions, current_folder, shorten};

const FILE_NAME: &str = "previewgen.toml";

pub struct Config {
    pub path: PathBuf,
    /// Its settings, with paths that count from the current folder.
    pub options: BuildOptions,
}

impl Config {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// The nearest `previewgen.toml` at or above the current folder.
pub fn current() -> anyhow::Result<Option<&'static Config>> {
    static CURRENT: OnceLock<Option<Config>> = OnceLock::new();
    if let Some(config) = CURRENT.get() {
        return Ok(config.as_ref());
    }
    let here = current_folder()?;
    let found = here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
    let config = found.map(|path| read(path, &here)).transpose()?;
    Ok(CURRENT.get_or_init(|| config).as_ref())
}

fn read(path: PathBuf, here: &Path) -> anyhow::Result<Config> {
    let name = shorten(path.clone(), here).display().to_string();
    let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {name}"))?;
    let options = toml::from_str(&text).map_err(|error| explain(&error, &name, &text))?;
    let mut config = Config { path, options };
    let folder = config.folder().to_owned();
    let BuildOptions { jdk, build, source, preview_source, classes, .. } = &mut config.options;
    for path in jdk.iter_mut().chain(build).chain(source).chain(preview_source).chain(classes) {
        anyhow::ensure!(!path.as_os_str().is_empty(), "{name} has an empty path");
        *path = shorten(locate(path, &folder), here);
    }
    Ok(config)
}

/// One file serves a whole team, so both kinds of slash separate folders.
fn locate(written: &Path, folder: &Path) -> PathBuf {
    let written = written.to_string_lossy().replace('\\', "/");
    match written.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(written),
    }
}

fn explain(error: &toml::de::Error, name: &str, text: &str) -> anyhow::Error {
    let start = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let number = text[..start].matches('\n').count();
    let line =
        text.lines().nth(number).and_then(|it| it.split('\r').next()).unwrap_or_default().trim();
    let message = error.message().replace("unknown field", "unknown key");
    let message = message.replace("unknown variant", "unknown value");
    let mut quoted = message.split('`').skip(1).step_by(2);
    let advice = if message.starts_with("unknown ") {
        quoted
            .next()
            .and_then(|word| closest(word, quoted))
            .map(|it| format!("did you mean `{it}`?"))
    } else if line.contains('\\') {
        Some("write a path with `/`, or in single quotes".to_owned())
    } else {
        None
    };
    let advice = advice.map(|advice| format!("\n  {advice}")).unwrap_or_default();
    anyhow!("{name}:{}: {message}\n    {line}{advice}", number + 1)
}

/// Reads a list of strings, or one string as a list of one.
pub fn one_or_many<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    struct OneOrMany<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMany<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a string or a list of strings")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            Ok(vec![T::deserialize(StrDeserializer::<E>::new(text))?])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(items))
        }
    }

    deserializer.deserialize_any(OneOrMany(PhantomData))
}
