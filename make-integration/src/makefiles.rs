//! The makefiles that previewgen hands out.

use std::path::Path;

use crate::Error;

const COMMON: &str = include_str!("../makefiles/common.mk");

/// The text of `previewgen.mk`.
pub fn include_file() -> String {
    include_str!("../makefiles/previewgen.mk").replace("@COMMON@", COMMON)
}

/// What makes an OpenJDK build call `binary`.
pub(crate) fn openjdk_hook(binary: &Path) -> Result<String, Error> {
    let name = binary.to_string_lossy();
    let is_lost = |&it: &char| it.is_control() || it == '\\' && cfg!(unix) || it == '\u{fffd}';
    if let Some(character) = name.chars().find(is_lost) {
        return Err(Error::Inexpressible { path: binary.into(), character });
    }
    let for_shell = format!("'{}'", name.replace('\\', "/").replace('\'', r"'\''"));
    let for_make = for_shell.replace('$', "$$").replace('#', r"\#");
    let hook = include_str!("../makefiles/openjdk.gmk").replace("@COMMON@", COMMON);
    Ok(hook.replace("@PREVIEWGEN@", &for_make))
}
