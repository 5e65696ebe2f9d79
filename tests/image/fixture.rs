//! Small images and jmods from the real jlink, and the JDK's own view of an image.
//!
//! They hold a `java.base` of a few files, which cannot run but links in a moment.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jimage_overlay::{Image, Mode, Overlay, Overlays, pack_exploded};
use test_support::{Run, Space, jdk, jdk_tool, repository};

pub const LITTLE_ENDIAN: &str = "linux-amd64";
pub const BIG_ENDIAN: &str = "linux-s390x";
pub const PLAIN: &str = "";
pub const ZIP: &str = "--compress zip-6";
pub const COMPACT: &str = "--compress 1";

pub fn jdk_image() -> Image {
    Image::open(jdk()).unwrap()
}

/// A file of the real `java.base`.
pub fn base_file(name: &str, mode: Mode) -> Vec<u8> {
    jdk_image().read("java.base", name, mode).unwrap().unwrap().into()
}

pub fn overlay<const N: usize>(files: [(&str, &[u8]); N]) -> Overlay {
    let mut overlay = Overlay::new();
    for (name, bytes) in files {
        overlay.insert(name, bytes).unwrap();
    }
    overlay
}

pub fn only(module: &str, overlay: Overlay) -> Overlays {
    Overlays::from([(module.to_owned(), overlay)])
}

/// Overlays for both small modules.
pub fn both(base: Overlay, app: Overlay) -> Overlays {
    Overlays::from([("java.base".into(), base), ("app".into(), app)])
}

pub fn sample_overlays() -> Overlays {
    let integer = base_file("java/lang/Integer.class", Mode::Preview);
    let base = overlay([("java/lang/Integer.class", &integer), ("java/lang/only.txt", b"only")]);
    both(base, overlay([("app/data.txt", b"preview"), ("top.txt", b"preview top")]))
}

/// Files for the module `app`, with the kinds of name and content that are easy to get wrong.
pub fn random_overlay(random: &mut fastrand::Rng) -> Overlay {
    const FOLDERS: &str = ",app/,app/inner/,a/,java/shared/,static/,static/new/,no-package/x/,\
        v1.0/,META-INF/,META-INF/services/,META-INF/x.y/";
    const STEMS: &str =
        "data,top,x,X,Gr\u{fc}\u{df}e,\u{65e5}\u{672c},\u{1f600},\u{ff21},a b,a$b,.dot";
    let mut overlay = Overlay::new();
    for _ in 0..random.usize(..24) {
        let parts =
            [FOLDERS, STEMS, ",.txt,.tar.gz"].map(|list| list.split(',').collect::<Vec<_>>());
        let name = parts.map(|choices| random.choice(choices).unwrap()).concat();
        let length = random.choice([0, 1, 255, 256, 70_000]).unwrap();
        overlay.insert(name, vec![random.u8(..); length]).unwrap();
    }
    overlay
}

/// Writes the exploded modules `java.base` and `app` into the folder `exploded`.
pub fn write_modules(space: &Space) {
    static DESCRIPTORS: OnceLock<[Vec<u8>; 2]> = OnceLock::new();
    let [base, app] = DESCRIPTORS.get_or_init(|| {
        let space = Space::new();
        let object = base_file("java/lang/Object.class", Mode::Regular);
        space.write("java.base/java/lang/Object.class", object);
        ["java.base", "app"].map(|name| {
            space.write(format!("{name}/module-info.java"), format!("module {name} {{}}"));
            space.tool("javac", &format!("-d {name} {name}/module-info.java")).succeeds();
            fs::read(space.path(name).join("module-info.class")).unwrap()
        })
    });
    space.write("exploded/java.base/module-info.class", base);
    space.write("exploded/app/module-info.class", app);
    let classes = ["lang/Object", "lang/Integer", "lang/Long", "util/UUID"];
    let classes = classes.map(|name| format!("java/{name}.class"));
    for name in
        classes.iter().map(String::as_str).chain(["jdk/internal/misc/resources/release.txt"])
    {
        space.write(format!("exploded/java.base/{name}"), base_file(name, Mode::Regular));
    }
    let resources = "app/data.txt app/inner/x a/x.txt java/shared/x.txt top.txt META-INF/data.txt";
    for name in resources.split(' ') {
        space.write(format!("exploded/app/{name}"), "regular");
    }
}

/// A space with the two modules and these overlays, in `exploded` and as jmods in `jmods`.
pub fn small_jmods(overlays: &Overlays, platform: &str) -> Space {
    let space = Space::new();
    write_modules(&space);
    fs::create_dir(space.path("jmods")).unwrap();
    for module in ["app", "java.base"] {
        let overlay = overlays.get(module).cloned().unwrap_or_default();
        pack_exploded(space.path("exploded").join(module), &overlay).unwrap();
        let create = format!(
            "create --class-path exploded/{module} --target-platform {platform} jmods/{module}.jmod"
        );
        space.tool("jmod", &create).env("LC_ALL", "C.UTF-8").succeeds();
    }
    space
}

/// The command that links the small modules from the folder `jmods` into `output`.
pub fn jlink(space: &Space, jmods: &str, options: &str, output: &str) -> std::process::Command {
    let arguments = format!(
        "--module-path {jmods} --add-modules app {options} --output {output} \
         --disable-plugin system-modules --disable-plugin generate-jli-classes"
    );
    space.tool("jlink", &arguments)
}

/// Links the space's jmods, and gives the image's path.
pub fn link(space: &Space, options: &str) -> PathBuf {
    let output = format!("linked{}", options.replace(' ', ""));
    jlink(space, "jmods", options, &output).succeeds();
    space.path(output).join("lib/modules")
}

/// The bytes of small images with [`sample_overlays`]: plain, zip and compact-cp.
pub fn sample_images() -> &'static [Vec<u8>; 3] {
    static IMAGES: OnceLock<[Vec<u8>; 3]> = OnceLock::new();
    IMAGES.get_or_init(|| {
        let space = small_jmods(&sample_overlays(), LITTLE_ENDIAN);
        [PLAIN, ZIP, COMPACT].map(|options| fs::read(link(&space, options)).unwrap())
    })
}

/// A space whose file `modules` is the plain one of [`sample_images`].
pub fn with_sample_image() -> Space {
    let space = Space::new();
    space.write("modules", &sample_images()[0]);
    space
}

/// Asserts that the JDK's reader finds the same entries, flags, folders and packages in each
/// pair, with and without preview.
pub fn assert_equivalent(pairs: &[(PathBuf, PathBuf)]) {
    jdk_tool("java")
        .args(["--add-exports", "java.base/jdk.internal.jimage=ALL-UNNAMED"])
        .arg(repository().join("tests/image/ImageDump.java"))
        .args(std::collections::BTreeSet::from_iter(pairs.iter().flat_map(|(a, b)| [a, b])))
        .succeeds();
    let dump = |image: &Path| fs::read_to_string(image.with_added_extension("dump")).unwrap();
    for (ours, theirs) in pairs {
        let (found, expected) = (dump(ours), dump(theirs));
        assert!(expected.contains("enabled /modules/java.base/java/lang/Object.class"));
        let difference = found.lines().zip(expected.lines()).find(|(a, b)| a != b);
        assert_eq!(difference, None, "{}", ours.display());
        assert_eq!(found.len(), expected.len(), "{}", ours.display());
    }
}

/// Copies the real JDK into the folder `jdk`, with one jmod and the default CDS archives only.
pub fn copy_jdk(space: &Space) {
    let is_wanted = |name: &str| match name.rsplit_once('.') {
        Some((stem, "jmod")) => stem == "java.base",
        Some((stem, "jsa")) => matches!(stem, "classes" | "classes_preview"),
        _ => !matches!(name, "docs" | "man" | "legal" | "src.zip"),
    };
    let walk = walkdir::WalkDir::new(jdk()).follow_links(true).into_iter();
    let entries = walk.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy()));
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        let copy = space.path("jdk").join(entry.path().strip_prefix(jdk()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(entry.path(), copy).unwrap();
    }
}

/// A JDK whose image has format 1.0.
pub fn old_jdk() -> PathBuf {
    let installed = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"].into_iter();
    let homes = installed.flat_map(fs::read_dir).flatten().map(|entry| entry.unwrap().path());
    let is_old = |home: &PathBuf| Image::open(home).is_ok_and(|image| image.version() == (1, 0));
    homes.filter(is_old).min().expect("these tests need a JDK from 9 to 26, such as default-jdk")
}

pub fn same_bytes(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    fs::read(a).unwrap() == fs::read(b).unwrap()
}
