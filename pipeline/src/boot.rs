//! Trying a JDK in preview mode before anyone gets it.
//!
//! `java -version` is too weak: with `Long` unmarked it passes, and boxing throws. The probe is
//! assembled here, because compiling it would cost more than running it.

use std::path::Path;

use crate::{Error, Jdk, Result};

/// Each wrapper, its primitive's descriptor, and the opcode that makes one from an `int`.
const WRAPPERS: [(&str, char, u8); 8] = [
    ("Boolean", 'Z', NOP),
    ("Byte", 'B', 0x91),
    ("Character", 'C', 0x92),
    ("Short", 'S', 0x93),
    ("Integer", 'I', NOP),
    ("Long", 'J', 0x85),
    ("Float", 'F', 0x86),
    ("Double", 'D', 0x87),
];
const NOP: u8 = 0x00;
const SIPUSH: u8 = 0x11;
const POP: u8 = 0x57;
const RETURN: u8 = 0xb1;
const INVOKESTATIC: u8 = 0xb8;

/// Fails unless `jdk` starts and boxes every primitive with `--enable-preview`.
pub(crate) fn check(jdk: &Jdk, scratch: &Path) -> Result<()> {
    const REASON_LINES: usize = 12;
    fs_err::write(scratch.join("Probe.class"), probe_class())?;
    let flags = ["--enable-preview", "-Xshare:off", "-Xint", "-XX:-UsePerfData"];
    // A crash must leave no file in the user's folder.
    let flags = flags.into_iter().chain(["-XX:-CreateCoredumpOnCrash", "-XX:+ErrorFileToStdout"]);
    let args = flags.map(Path::new).chain(["-cp".as_ref(), scratch, "Probe".as_ref()]);
    let ran = jdk.run("java", args)?;
    if ran.succeeded() {
        return Ok(());
    }
    let reason: Vec<&str> = ran.output.lines().take(REASON_LINES).collect();
    Err(Error::Boot { reason: reason.join("\n") })
}

/// A class whose `main` boxes a cached and an uncached value of each primitive type.
fn probe_class() -> Vec<u8> {
    let mut pool = Pool::default();
    let mut code = Vec::new();
    for (wrapper, primitive, convert) in WRAPPERS {
        let class = format!("java/lang/{wrapper}");
        let value_of = pool.method(&class, "valueOf", &format!("({primitive})L{class};"));
        for value in [1_i16, 1001] {
            code.push(SIPUSH);
            code.extend(value.to_be_bytes());
            code.extend([convert, INVOKESTATIC]);
            code.extend(value_of.to_be_bytes());
            code.push(POP);
        }
    }
    code.push(RETURN);

    let [this, parent] = ["Probe", "java/lang/Object"].map(|name| pool.class(name));
    let [main, signature, code_name] =
        ["main", "([Ljava/lang/String;)V", "Code"].map(|text| pool.text(text));
    let length = code.len() as u16;
    let (public, public_static, java_8) = (0x21, 0x09, 52);
    [
        shorts(&[0xcafe, 0xbabe, 0, java_8, pool.count + 1]),
        pool.bytes,
        // No interfaces, no fields, and one method with one attribute.
        shorts(&[public, this, parent, 0, 0, 1, public_static, main, signature, 1]),
        // The attribute's length, the stack's depth, one local, and the code's length.
        shorts(&[code_name, 0, length + 12, 2, 1, 0, length]),
        code,
        // No handlers, and no attributes of the code or the class.
        shorts(&[0, 0, 0]),
    ]
    .concat()
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn add(&mut self, tag: u8, numbers: &[u16], text: &str) -> u16 {
        self.bytes.extend([&[tag], &*shorts(numbers), text.as_bytes()].concat());
        self.count += 1;
        self.count
    }

    fn text(&mut self, text: &str) -> u16 {
        self.add(1, &[text.len() as u16], text)
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(7, &[name], "")
    }

    fn method(&mut self, class: &str, name: &str, descriptor: &str) -> u16 {
        let parts = [self.text(name), self.text(descriptor)];
        let parts = [self.class(class), self.add(12, &parts, "")];
        self.add(10, &parts, "")
    }
}
