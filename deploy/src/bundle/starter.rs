//! The program at the front of a bundle: a copy of previewgen with one byte changed.

use std::io;
use std::process::ExitCode;

/// The first byte tells previewgen from a starter, and the rest finds it in the executable.
///
/// The trailer alone would not do: a bundle that lost its end would take the application's
/// arguments for previewgen's.
static ROLE: [u8; 24] = *b"T:previewgen-role:\x9f\x04\xe2\x71\xb8\x5d";
const STARTER: u8 = b'S';

fn role() -> [u8; 24] {
    // SAFETY: a reference is valid to read. Being volatile, the read is not done at compile time.
    unsafe { std::ptr::read_volatile(&ROLE) }
}

/// The bytes of a starter, in parts, given those of the running executable.
pub fn from_executable(executable: &[u8]) -> io::Result<[&[u8]; 3]> {
    let role = role();
    match memchr::memmem::find_iter(executable, &role).collect::<Vec<_>>()[..] {
        [at] => Ok([&executable[..at], &[STARTER], &executable[at + 1..]]),
        _ => Err(io::Error::other("previewgen's executable has been packed or replaced")),
    }
}

/// Whether a file begins with a starter.
pub fn begins(file: &[u8]) -> bool {
    let mut role = role();
    role[0] = STARTER;
    memchr::memmem::find(file, &role).is_some()
}

/// In a bundle, becomes the application, or else says why it cannot and returns the exit status.
/// In previewgen itself, returns `None` at once.
pub fn start_if_bundle() -> Option<ExitCode> {
    #[cfg(unix)]
    if role()[0] == STARTER {
        let Err(error) = become_application();
        let name = std::env::args_os().next().unwrap_or_default();
        let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}"));
        eprintln!("{}: {error}{}", name.display(), cause.unwrap_or_default());
        return Some(ExitCode::from(126));
    }
    None
}

/// Replaces this process with the JVM, which so gets its streams, signals and exit status.
#[cfg(unix)]
fn become_application() -> Result<std::convert::Infallible, super::BundleError> {
    use std::os::unix::process::CommandExt;

    let executable = crate::files::map(&std::env::current_exe()?)?;
    let unpacked = super::cache::unpacked(&super::Bundle::parse(&executable)?)?;
    // The JVM inherits the lock.
    rustix::io::fcntl_setfd(&unpacked.in_use, rustix::io::FdFlags::empty())
        .map_err(io::Error::from)?;
    let mut java = crate::link::launcher::command(&unpacked.image)?;
    let error = java.args(std::env::args_os().skip(1)).exec();
    Err(io::Error::other(format!("cannot start {}: {error}", java.get_program().display())).into())
}
