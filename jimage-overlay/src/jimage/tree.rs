//! What follows from the names of an image's files: its folders, its packages, and the flags
//! that tie preview and regular entries together.
//!
//! Names are `/module/path`, in modified UTF-8, whose byte order is Java's order of strings.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::format::{Location, split_last, split_module};
use crate::PREVIEW_PREFIX;

const META_INF: &[u8] = b"META-INF/";

const LINK_HAS_PREVIEW: u32 = 1;
const LINK_HAS_REGULAR: u32 = 2;
const LINK_HAS_FILES: u32 = 4;

/// An entry below `/modules` or `/packages`.
pub struct Folder<'a> {
    pub name: Vec<u8>,
    pub flags: u64,
    pub listing: Listing<'a>,
}

pub enum Listing<'a> {
    /// Indexes into the files, followed by the folders.
    Children(Vec<usize>),
    /// The modules that have a package, each with its flags.
    Modules(Vec<(u32, &'a [u8])>),
}

/// The preview flags of each name. Files pair with files and folders with folders, so `names`
/// holds one kind.
pub fn preview_flags(names: &[&[u8]]) -> Vec<u64> {
    let mut flags = vec![0; names.len()];
    let mut preview_of = HashMap::default();
    for (index, name) in names.iter().enumerate() {
        let (module, path) = split_module(name);
        if let Some(regular) = path.strip_prefix(PREVIEW_PREFIX.as_bytes()) {
            flags[index] = Location::IS_PREVIEW_VERSION | Location::IS_PREVIEW_ONLY;
            preview_of.insert([b"/", module, b"/", regular].concat(), index);
        }
    }
    for (index, name) in names.iter().enumerate() {
        if let Some(&preview) = preview_of.get(*name) {
            flags[preview] &= !Location::IS_PREVIEW_ONLY;
            if !split_module(name).1.starts_with(META_INF) {
                flags[index] = Location::HAS_PREVIEW_VERSION;
            }
        }
    }
    flags
}

/// Every folder of an image with these files, or `None` if their names pass `budget` bytes.
pub fn folders<'a>(files: &[&'a [u8]], budget: u64) -> Option<Vec<Folder<'a>>> {
    let mut tree = Tree { files: files.len(), budget, ..Tree::default() };
    tree.folder(b"")?;
    for (index, name) in files.iter().enumerate() {
        tree.add_file(index, name)?;
    }
    let packages = tree.packages();
    let names: Vec<_> = tree.nodes.iter().map(|node| node.name).collect();
    let modules = tree.nodes.into_iter().zip(preview_flags(&names));
    let mut folders: Vec<_> = modules.map(|(node, flags)| node.finish(flags)).collect();

    let first = files.len() + folders.len();
    let listing = Listing::Children((first..first + packages.len()).collect());
    folders.extend(packages);
    folders.push(Folder { name: b"/packages".into(), flags: 0, listing });
    Some(folders)
}

#[derive(Default)]
struct Tree<'a> {
    files: usize,
    budget: u64,
    nodes: Vec<Node<'a>>,
    by_name: HashMap<&'a [u8], usize>,
}

struct Node<'a> {
    name: &'a [u8],
    children: Vec<(&'a [u8], usize)>,
    has_files: bool,
}

impl<'a> Tree<'a> {
    fn add_file(&mut self, index: usize, name: &'a [u8]) -> Option<()> {
        let (parent, simple_name) = split_last(name, b'/')?;
        let node = match self.by_name.get(parent) {
            Some(&node) => node,
            None => match unlisted_below(parent) {
                Some(last_listed) => return self.folder(last_listed).map(drop),
                None => self.folder(parent)?,
            },
        };
        self.nodes[node].children.push((simple_name, index));
        self.nodes[node].has_files = true;
        Some(())
    }

    /// Finds or adds a folder, and those above it.
    fn folder(&mut self, name: &'a [u8]) -> Option<usize> {
        if let Some(&node) = self.by_name.get(name) {
            return Some(node);
        }
        self.budget = self.budget.checked_sub(name.len() as u64)?;
        if let Some((parent, simple_name)) = split_last(name, b'/') {
            let parent = self.folder(parent)?;
            let child = self.files + self.nodes.len();
            self.nodes[parent].children.push((simple_name, child));
        }
        self.by_name.insert(name, self.nodes.len());
        self.nodes.push(Node { name, children: Vec::new(), has_files: false });
        Some(self.nodes.len() - 1)
    }

    fn packages(&self) -> Vec<Folder<'a>> {
        let mut packages: BTreeMap<Vec<u8>, BTreeMap<&[u8], u32>> = BTreeMap::new();
        for node in &self.nodes {
            let (module, path) = split_module(node.name);
            let (path, kind) = match path.strip_prefix(PREVIEW_PREFIX.as_bytes()) {
                Some(path) => (path, LINK_HAS_PREVIEW),
                None => (path, LINK_HAS_REGULAR),
            };
            if !path.is_empty() && path != b"META-INF" && !path.starts_with(META_INF) {
                let dotted = path.iter().map(|&byte| if byte == b'/' { b'.' } else { byte });
                let name = b"/packages/".iter().copied().chain(dotted).collect();
                let flags = packages.entry(name).or_default().entry(module).or_default();
                *flags |= kind | if node.has_files { LINK_HAS_FILES } else { 0 };
            }
        }
        packages.into_iter().map(|(name, modules)| package(name, modules)).collect()
    }
}

/// jlink lists no folder whose dots could be taken for a package's, nor one with an empty part.
/// For such a folder, this gives the one that it does list.
fn unlisted_below(folder: &[u8]) -> Option<&[u8]> {
    let (module, path) = split_module(folder);
    let preview = path.strip_prefix(PREVIEW_PREFIX.as_bytes());
    let in_meta_inf = preview.is_none() && path.starts_with(META_INF);
    let has_empty_part = folder.ends_with(b"/") || folder.windows(2).any(|pair| pair == b"//");
    let is_unlisted = has_empty_part || !in_meta_inf && path.contains(&b'.');
    let listed = 1 + module.len() + preview.map_or(0, |_| PREVIEW_PREFIX.len());
    is_unlisted.then(|| &folder[..listed])
}

fn package(name: Vec<u8>, modules: BTreeMap<&[u8], u32>) -> Folder<'_> {
    let mut links: Vec<_> = modules.into_iter().map(|(module, flags)| (flags, module)).collect();
    links.sort_by_key(|(flags, _)| flags & LINK_HAS_PREVIEW == 0);
    let any = links.iter().fold(0, |any, (flags, _)| any | flags);
    let mut flags = 0;
    if any & LINK_HAS_PREVIEW != 0 {
        flags |= Location::HAS_PREVIEW_VERSION;
    }
    if any & LINK_HAS_REGULAR == 0 {
        flags |= Location::IS_PREVIEW_ONLY;
    }
    Folder { name, flags, listing: Listing::Modules(links) }
}

impl<'a> Node<'a> {
    fn finish(mut self, flags: u64) -> Folder<'a> {
        // Of a file and a folder with one name, the folder is listed: it has the higher index.
        self.children.sort_by(|a, b| a.0.cmp(b.0).then(b.1.cmp(&a.1)));
        self.children.dedup_by_key(|(name, _)| *name);
        let children = self.children.into_iter().map(|(_, index)| index).collect();
        let name = [b"/modules", self.name].concat();
        Folder { name, flags, listing: Listing::Children(children) }
    }
}
