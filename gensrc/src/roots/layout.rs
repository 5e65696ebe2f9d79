//! Recognises how a root is laid out, and splits it into package trees.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::bytes::Regex;

use super::tree::Tree;
use super::{Root, SourceOptions};
use crate::{Error, declared_module};

const MODULE_INFO: &str = "module-info.java";
const VERSION_NUMBERS: &str = "make/conf/version-numbers.conf";

/// The folders of a module in an OpenJDK checkout that count on this system, strongest first.
const PLATFORMS: &[&str] = if cfg!(windows) {
    &["windows", "share"]
} else if cfg!(target_os = "macos") {
    &["macosx", "unix", "share"]
} else {
    &[std::env::consts::OS, "unix", "share"]
};

/// One package tree of one module.
pub struct Layer {
    pub module: String,
    pub root: usize,
    pub tree: Arc<Tree>,
    pub prefix: String,
    pub is_patch: bool,
}

enum Layout {
    /// Its modules are in this prefix.
    Checkout(&'static str),
    FolderPerModule,
    OneTree,
}

pub struct OpenRoot {
    pub tree: Arc<Tree>,
    pub layers: Vec<Arc<Layer>>,
    /// What was looked at to find the layers.
    pub inputs: Vec<PathBuf>,
    pub release: Option<u32>,
    index: usize,
    layout: Layout,
}

impl OpenRoot {
    pub fn new(index: usize, root: &Root, options: &SourceOptions) -> Result<Self, Error> {
        let (Root::Any(path) | Root::OfModule { path, .. }) = root;
        let tree = Arc::new(Tree::open(path)?);
        let layout = recognise(&tree, options)?;
        let inputs = vec![tree.path().to_owned()];
        let mut opened = Self { tree, layers: Vec::new(), inputs, release: None, index, layout };
        match (&opened.layout, root) {
            (&Layout::Checkout(prefix), _) => opened.add_checkout(prefix, options)?,
            (Layout::FolderPerModule, _) => {
                for folder in opened.tree.subfolders("")? {
                    opened.add_module(&folder, &[format!("{folder}/")], options)?;
                }
            }
            (Layout::OneTree, Root::OfModule { module, .. }) => {
                opened.layers.push(opened.layer(module, "", false));
            }
            (Layout::OneTree, Root::Any(_)) => {
                let name = opened.declared_module("")?.or(options.plain_name.clone());
                let name = name.unwrap_or_else(|| project_name(&opened.tree));
                opened.add_module(&name, &[String::new()], options)?;
            }
        }
        Ok(opened)
    }

    pub fn folder_for(&self, module: &str) -> Option<PathBuf> {
        let existing = self.layers.iter().find(|layer| layer.module == module);
        let prefix = match (&self.layout, existing) {
            (Layout::Checkout(prefix), _) => format!("{prefix}{module}/share/classes"),
            (_, Some(layer)) => layer.prefix.clone(),
            (Layout::FolderPerModule, None) => module.to_owned(),
            (Layout::OneTree, None) => return None,
        };
        self.tree.on_disk(&prefix)
    }

    fn add_checkout(&mut self, prefix: &str, options: &SourceOptions) -> Result<(), Error> {
        self.inputs.extend(self.tree.on_disk(prefix));
        for module in self.tree.subfolders(prefix)? {
            let folder = format!("{prefix}{module}/");
            self.inputs.extend(self.tree.on_disk(&folder));
            let platforms = PLATFORMS.iter().map(|platform| format!("{folder}{platform}/"));
            let mut trees = Vec::new();
            for platform in platforms.filter(|platform| self.tree.has_folder(platform)) {
                self.inputs.extend(self.tree.on_disk(&platform));
                trees.extend(Some(platform + "classes/").filter(|it| self.tree.has_folder(it)));
            }
            self.add_module(&module, &trees, options)?;
        }
        let feature = Regex::new(r"(?m-u)^DEFAULT_VERSION_FEATURE=(\d+)").expect("a valid pattern");
        self.release = self
            .read(VERSION_NUMBERS)?
            .and_then(|text| String::from_utf8_lossy(&feature.captures(&text)?[1]).parse().ok());
        Ok(())
    }

    fn add_module(
        &mut self,
        folder: &str,
        prefixes: &[String],
        options: &SourceOptions,
    ) -> Result<(), Error> {
        let is_of_jdk = options.jdk_modules.contains(folder);
        let described =
            prefixes.iter().find(|it| self.tree.has_file(&format!("{it}{MODULE_INFO}")));
        let declared = match described {
            Some(prefix) if !is_of_jdk && !prefix.is_empty() => self.declared_module(prefix)?,
            _ => None,
        };
        let module = declared.as_deref().unwrap_or(folder);
        for prefix in prefixes {
            self.layers.push(self.layer(module, prefix, is_of_jdk && described.is_none()));
        }
        Ok(())
    }

    fn layer(&self, module: &str, prefix: &str, is_patch: bool) -> Arc<Layer> {
        let (module, prefix, tree) = (module.to_owned(), prefix.to_owned(), self.tree.clone());
        Arc::new(Layer { module, root: self.index, tree, prefix, is_patch })
    }

    fn declared_module(&mut self, prefix: &str) -> Result<Option<String>, Error> {
        let name = format!("{prefix}{MODULE_INFO}");
        let Some(source) = self.read(&name)? else { return Ok(None) };
        let nameless = || Error::NoModuleName(self.tree.path().join(&name));
        declared_module(&source).map(Some).ok_or_else(nameless)
    }

    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(file) = self.layer("", "", false).find(name) else { return Ok(None) };
        self.inputs.extend(self.tree.on_disk(name));
        file.read_to_vec().map(Some)
    }
}

fn recognise(tree: &Tree, options: &SourceOptions) -> Result<Layout, Error> {
    if tree.has_file(MODULE_INFO) {
        return Ok(Layout::OneTree);
    }
    let in_checkout = |prefix: &str, module: &str| {
        PLATFORMS.iter().any(|it| tree.has_folder(&format!("{prefix}{module}/{it}/classes/")))
    };
    let folders = tree.subfolders("")?;
    if folders.iter().any(|folder| folder == "src")
        && tree.subfolders("src/")?.iter().any(|module| in_checkout("src/", module))
    {
        return Ok(Layout::Checkout("src/"));
    }
    if folders
        .iter()
        .find(|it| options.jdk_modules.contains(*it))
        .is_some_and(|it| in_checkout("", it))
    {
        return Ok(Layout::Checkout(""));
    }
    let is_module = |folder: &String| {
        options.jdk_modules.contains(folder) || tree.has_file(&format!("{folder}/{MODULE_INFO}"))
    };
    // No package has a dot in a folder's name.
    let are_no_packages = !folders.is_empty() && folders.iter().all(|folder| folder.contains('.'));
    let is_unused = || folders.is_empty() && !tree.has_java_at_top();
    let has_modules = are_no_packages || folders.iter().any(is_module) || is_unused();
    Ok(if has_modules { Layout::FolderPerModule } else { Layout::OneTree })
}

/// `shop` for `shop/src/main/java` and for `shop-sources.jar`.
fn project_name(tree: &Tree) -> String {
    let path = tree.path().canonicalize().unwrap_or_else(|_| tree.path().to_owned());
    let name = match tree {
        Tree::Zip(_) => tree.path().file_stem(),
        Tree::Folder(_) => (path.ancestors().filter_map(Path::file_name))
            .find(|name| !["src", "main", "java", "source", "sources"].iter().any(|it| name == it)),
    };
    name.map_or("app".into(), |name| name.to_string_lossy().trim_end_matches("-sources").into())
}
