//! The main section of a JAR's manifest.

pub(crate) const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The value of an attribute, whose name matches in either case.
pub(crate) fn main_attribute(manifest: &str, name: &str) -> Option<String> {
    let unfolded = manifest.replace("\r\n", "\n").replace('\r', "\n").replace("\n ", "");
    let main_section = unfolded.lines().take_while(|line| !line.is_empty());
    let attributes = main_section.filter_map(|line| line.split_once(':'));
    let found = attributes.filter(|(key, _)| key.eq_ignore_ascii_case(name)).last();
    found.map(|(_, value)| value.trim().to_owned())
}

/// The manifest as text. Lines are folded by bytes, so a character may straddle two: those
/// folds are undone.
pub(crate) fn text(bytes: &[u8]) -> String {
    let mut whole = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if byte & 0xC0 == 0x80 && whole.ends_with(b"\n ") {
            whole.truncate(whole.trim_ascii_end().len());
        }
        whole.push(byte);
    }
    String::from_utf8_lossy(&whole).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_folded_attributes_of_the_main_section_only() {
        let manifest = text(b"main-class: a.Caf\xC3\r\n \xA9\r\n Bar\r\n\r\nName: x\r\n");
        assert_eq!(main_attribute(&manifest, "Main-Class").unwrap(), "a.Caf\u{e9}Bar");
        assert_eq!(main_attribute(&manifest, "Name"), None);
    }
}
