//! What is read from classes that the real javac wrote.

use previewgen_classfile::{ClassFile, CompiledWith, Concatenation, ModuleDescriptor, api_bytes};
use test_support::{Run, Space, jdk, zip_entries};

const SOURCE: &str = r#"
    import java.lang.annotation.*;
    @Target({ElementType.TYPE_USE, ElementType.METHOD}) @interface Tag { int[] value() default 1; }
    public class A<T> {
        static final String NAME = "one";
        A(int size) {}
        @Tag(7) java.util.List<@Tag(8) T> 𝒳(int x) throws Exception { /*body*/ return null; }
        String join(String to) { return "a" + to; }
        class Inner { Inner() {} }
        record Pair(@Tag(9) int x) {}
        enum Kind { ONE }
    }"#;

/// Compiles variants of a source in one run, each into a package of its own.
fn compile(options: &str, sources: &[String]) -> Space {
    let space = Space::new();
    let mut javac =
        space.tool("javac", &format!("-J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d out {options}"));
    for (n, source) in sources.iter().enumerate() {
        space.write(format!("p{n:02}/A.java"), format!("package p{n:02}; {source}"));
        javac.arg(format!("p{n:02}/A.java"));
    }
    javac.succeeds();
    space
}

fn read(space: &Space, class: &str) -> Vec<u8> {
    std::fs::read(space.path(format!("out/{class}.class"))).unwrap()
}

#[test]
fn the_api_changes_with_declarations_and_not_with_bodies() {
    let body = "assert x > 0; Runnable r = () -> System.out.println(1.5 + NAME); new Object() {};";
    let edits = [
        ("", "", false),
        ("/*body*/", body, false),
        ("\"a\" + to", "to.trim()", false),
        ("\"one\"", "\"two\"", true),
        ("int size", "int length", true),
        ("@Tag(7)", "@Tag({7, 7})", true),
        ("@Tag(8)", "", true),
        ("@Tag(9)", "@Tag(0)", true),
        ("default 1", "default 2", true),
        ("throws Exception", "", true),
        ("A<T>", "A<T extends Number>", true),
        ("class Inner", "private class Inner", true),
    ];
    let space = compile("-g", &edits.map(|(old, new, _)| SOURCE.replace(old, new)));
    let api = |n: usize| {
        let classes = ["A", "Tag", "A$Pair"].map(|name| read(&space, &format!("p{n:02}/{name}")));
        let bytes = classes.map(|it| api_bytes(&ClassFile::parse(&it).unwrap()).unwrap()).concat();
        bytes.escape_ascii().to_string().replace(&format!("p{n:02}"), "p")
    };
    for (n, (old, _, is_seen)) in edits.iter().enumerate() {
        assert_eq!(api(n) != api(0), *is_seen, "{old}");
    }
    assert!(api_bytes(&ClassFile::parse(&read(&space, "p01/A$1")).unwrap()).unwrap().is_empty());
    let outer = read(&space, "p00/A");
    assert_eq!(ClassFile::parse(&outer).unwrap().methods().unwrap()[1].name, "𝒳");
}

#[test]
fn compiler_options_are_told_apart() {
    use Concatenation::{IndyWithConstants, Inline};
    for (options, debug, parameters, concatenation) in [
        ("", [true, true, false], false, IndyWithConstants),
        ("-g -parameters -XDstringConcat=inline", [true; 3], true, Inline),
        ("-g:none", [false; 3], false, IndyWithConstants),
    ] {
        let space = compile(options, &[SOURCE.into()]);
        let of = |name: &str| {
            CompiledWith::of(&ClassFile::parse(&read(&space, &format!("p00/{name}"))).unwrap())
                .unwrap()
        };
        let all = ["A", "A$Inner", "A$Pair", "A$Kind", "Tag"]
            .map(of)
            .into_iter()
            .reduce(CompiledWith::merge);
        let [source_file, lines, variables] = debug.map(Some);
        let (parameters, concatenation) = (Some(parameters), Some(concatenation));
        assert_eq!(
            all,
            Some(CompiledWith { source_file, lines, variables, parameters, concatenation })
        );
        assert_eq!((of("Tag").lines, of("Tag").parameters), (None, None));
    }
}

#[test]
fn module_hashes_are_located() {
    let classes = zip_entries(&jdk().join("jmods/java.base.jmod"), "classes/module-info");
    let bytes = &classes[".class"];
    let base = ModuleDescriptor::parse(bytes).unwrap();
    assert!(base.name == "java.base" && base.requires.is_empty());
    assert!(base.packages.unwrap().contains(&"java.lang".into()));
    let (module, range) = base.hashes.unwrap().modules.remove(0);
    let hex: String = bytes[range].iter().map(|byte| format!("{byte:02x}")).collect();
    let mut describe = test_support::jdk_tool("jmod");
    describe.arg("describe").arg(jdk().join("jmods/java.base.jmod"));
    describe.succeeds().says(&format!("hashes {module} SHA-256 {hex}"));
}

#[test]
fn a_module_named_like_a_path_is_refused() {
    let mut classes = zip_entries(&jdk().join("jmods/java.sql.jmod"), "classes/module-info");
    let mut bytes = classes.remove(".class").unwrap();
    let name = bytes.windows(10).position(|it| it == b"\0\x08java.sql").unwrap() + 2;
    bytes[name..][..8].copy_from_slice(b"../../ab");
    assert!(ModuleDescriptor::parse(&bytes).unwrap_err().to_string().contains("like a path"));
}

#[test]
fn damaged_classes_never_panic() {
    let classes =
        zip_entries(&jdk().join("jmods/java.base.jmod"), "classes/META-INF/preview/java/util/");
    let (classes, mut random) =
        (Vec::from_iter(classes.into_values()), fastrand::Rng::with_seed(5));
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = random.choice(&classes).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let read_all = || {
            let class = ClassFile::parse(&bytes)?;
            for method in class.methods()? {
                method.code()?.map(|code| code.gist(false)).transpose()?;
            }
            api_bytes(&class).and(CompiledWith::of(&class)).and(class.source_path())
        };
        refused += usize::from(read_all().is_err());
    }
    assert!((1..5000).contains(&refused));
}
