//! `module-info.class`.

use std::ops::Range;
use std::path::Path;

use crate::attribute::{Content, items};
use crate::{ClassFile, Error, Flags, Result};

/// What a module declares. Packages and classes are spelled with dots.
#[derive(Clone, Debug)]
pub struct ModuleDescriptor {
    pub name: String,
    pub version: Option<String>,
    pub requires: Vec<Requirement>,
    pub exports: Vec<Export>,
    /// The services that it provides.
    pub provides: Vec<String>,
    /// `ModulePackages`, which jar, jmod and jlink add and javac does not.
    pub packages: Option<Vec<String>>,
    pub main_class: Option<String>,
    pub hashes: Option<ModuleHashes>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub module: String,
    pub is_transitive: bool,
    pub is_static: bool,
}

#[derive(Clone, Debug)]
pub struct Export {
    pub package: String,
    /// Empty when every module may use the package.
    pub to: Vec<String>,
}

/// The hashes that tie other modules to this one.
#[derive(Clone, Debug)]
pub struct ModuleHashes {
    pub algorithm: String,
    /// Each module's name, and where its hash lies in the class file.
    pub modules: Vec<(String, Range<usize>)>,
}

impl ModuleDescriptor {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let class = ClassFile::parse(bytes)?;
        let mut module = class.attribute("Module")?.ok_or(Error::Malformed("it has no module"))?;
        let name = module.name()?.to_owned();
        if !is_module_name(&name) {
            return Err(Error::Malformed("its module is named like a path"));
        }
        module.number()?;
        let version = module.optional_name()?.map(str::to_owned);
        let requires = module.list(requirement)?;
        let exports = module.list(export)?;
        let _opens = module.list(export)?;
        let _uses = module.list(Content::number)?;
        let provides = module.list(|entry| {
            let service = dotted(entry)?;
            entry.list(Content::number).map(|_| service)
        })?;
        let packages = class.attribute("ModulePackages")?;
        let packages = packages.map(|list| items(Some(list), dotted)).transpose()?;
        let main_class = class.attribute("ModuleMainClass")?;
        let main_class = main_class.map(|mut content| dotted(&mut content)).transpose()?;
        let hashes = class.attribute("ModuleHashes")?.map(hashes).transpose()?;
        Ok(Self { name, version, requires, exports, provides, packages, main_class, hashes })
    }
}

/// Files and folders are named after modules, so a name must not lead anywhere else.
pub fn is_module_name(name: &str) -> bool {
    let is_unfit = |character: char| character == '\\' || character.is_control();
    Path::new(name).file_name().is_some_and(|last| last == name) && !name.contains(is_unfit)
}

fn dotted(content: &mut Content) -> Result<String> {
    Ok(content.name()?.replace('/', "."))
}

fn requirement(entry: &mut Content) -> Result<Requirement> {
    const TRANSITIVE: Flags = Flags::from_bits_retain(0x20);
    const STATIC_PHASE: Flags = Flags::from_bits_retain(0x40);
    let module = entry.name()?.to_owned();
    let flags = Flags::from_bits_retain(entry.number()?);
    let _version = entry.number()?;
    let (is_transitive, is_static) = (flags.contains(TRANSITIVE), flags.contains(STATIC_PHASE));
    Ok(Requirement { module, is_transitive, is_static })
}

fn export(entry: &mut Content) -> Result<Export> {
    let package = dotted(entry)?;
    let _flags = entry.number()?;
    Ok(Export { package, to: entry.list(dotted)? })
}

fn hashes(mut content: Content) -> Result<ModuleHashes> {
    let algorithm = content.name()?.to_owned();
    let modules = content.list(|entry| {
        let module = entry.name()?.to_owned();
        let length = usize::from(entry.number()?);
        let start = entry.bytes(length)?.as_ptr().addr() - entry.class.bytes.as_ptr().addr();
        Ok((module, start..start + length))
    })?;
    Ok(ModuleHashes { algorithm, modules })
}
