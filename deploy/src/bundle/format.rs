//! The bundle file: a starter program, a zip of a runtime image, and a trailer.
//!
//! `docs/applications.md` specifies the layout.

use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Component, Path};

use rayon::prelude::*;
use zip::read::{ArchiveOffset, Config};
use zip::write::{PreparedZipFile, SimpleFileOptions};
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::files;

const MAGIC: &[u8; 20] = b"previewgen bundle\r\n\0";
const VERSION: u32 = 1;
/// Far above a whole JDK, which has about 500 files and 600 MB.
const MAX_FILES: usize = 100_000;
const MAX_UNPACKED_BYTES: u128 = 16 << 30;

/// Why bytes cannot be used as a bundle.
#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error("the bundle is damaged: {0}")]
    Damaged(&'static str),
    #[error("the bundle has format version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error("the bundle is past the limit of {MAX_FILES} files or 16 GiB")]
    TooLarge,
    #[error("the bundle's archive is unusable")]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The parts of a bundle.
pub struct Bundle<'a> {
    /// The starter and the zip, whose offsets count from the start of the file.
    body: &'a [u8],
    checksum: blake3::Hash,
}

impl<'a> Bundle<'a> {
    /// Reads the trailer, and nothing else.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, BundleError> {
        let no_trailer = || BundleError::Damaged("its end is missing");
        let rest = bytes.strip_suffix(MAGIC).ok_or_else(no_trailer)?;
        let (rest, version) = rest.split_last_chunk().ok_or_else(no_trailer)?;
        match u32::from_le_bytes(*version) {
            VERSION => {}
            other => return Err(BundleError::Version(other)),
        }
        let (body, checksum) = rest.split_last_chunk().ok_or_else(no_trailer)?;
        Ok(Self { body, checksum: blake3::Hash::from_bytes(*checksum) })
    }

    /// The checksum that the trailer states.
    pub fn checksum(&self) -> blake3::Hash {
        self.checksum
    }

    pub fn verify(&self) -> Result<(), BundleError> {
        if blake3::hash(self.body) == self.checksum {
            return Ok(());
        }
        Err(BundleError::Damaged("its checksum does not match"))
    }

    /// Writes the image into a new folder, and nowhere else. It makes plain files only.
    pub fn unpack(&self, folder: &Path) -> Result<(), BundleError> {
        let config = Config { archive_offset: ArchiveOffset::Known(0) };
        let archive = ZipArchive::with_config(config, Cursor::new(self.body))?;
        let size = archive.decompressed_size().unwrap_or(u128::MAX);
        if archive.len() > MAX_FILES || size > MAX_UNPACKED_BYTES {
            return Err(BundleError::TooLarge);
        }
        let indices = (0..archive.len()).into_par_iter().with_max_len(1);
        indices.try_for_each_with(archive, |archive, index| {
            let entry = archive.by_index(index)?;
            let name = entry.name()?.into_owned();
            if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(BundleError::Damaged("a file's name leads out of the image"));
            }
            let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let file = files::create(&folder.join(name), executable)?;
            let mut file = io::BufWriter::with_capacity(1 << 18, file);
            let size = entry.size();
            // Reading past the stated size lets the zip reader reach the end, and check the CRC.
            if io::copy(&mut entry.take(size.saturating_add(1)), &mut file)? != size {
                return Err(BundleError::Damaged("a file does not have its stated size"));
            }
            Ok(file.flush()?)
        })
    }
}

/// Writes a bundle of the files in `image` to an empty file.
pub fn write(
    out: &mut (impl Read + Write + Seek),
    starter: &[&[u8]],
    image: &Path,
) -> Result<(), BundleError> {
    starter.iter().try_for_each(|part| out.write_all(part))?;
    let mut zip = ZipWriter::new(&mut *out);
    let mut names = files::below(image)?;
    // Files of like size keep all threads busy, and batches keep few of them in memory.
    names.sort_by_cached_key(|name| image.join(name).metadata().map_or(0, |file| file.len()));
    for batch in names.rchunks(rayon::current_num_threads().min(4)) {
        let compressed: Vec<_> = batch.par_iter().map(|name| compress(image, name)).collect();
        compressed.into_iter().try_for_each(|file| zip.add_prepared_file(file?))?;
    }
    zip.finish()?;
    Ok(append_trailer(out)?)
}

fn compress(image: &Path, name: &Path) -> zip::result::ZipResult<PreparedZipFile> {
    let path = image.join(name);
    let options = SimpleFileOptions::DEFAULT
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(2))
        .unix_permissions(if is_executable(&path)? { 0o755 } else { 0o644 });
    PreparedZipFile::from_path(name.to_string_lossy(), path, options)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::mode(&fs_err::metadata(path)?) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_path: &Path) -> io::Result<bool> {
    Ok(false)
}

fn append_trailer(out: &mut (impl Read + Write + Seek)) -> io::Result<()> {
    out.rewind()?;
    let checksum = blake3::Hasher::new().update_reader(&mut *out)?.finalize();
    out.write_all(&[checksum.as_bytes(), &VERSION.to_le_bytes()[..], MAGIC].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_bundle() -> Vec<u8> {
        let image = tempfile::tempdir().unwrap();
        files::create(&image.path().join("bin/java"), true).unwrap().write_all(b"run").unwrap();
        files::write(&image.path().join("lib/modules"), "classes ".repeat(50)).unwrap();
        let mut out = Cursor::new(Vec::new());
        write(&mut out, &[b"star", b"ter"], image.path()).unwrap();
        out.into_inner()
    }

    #[test]
    fn an_image_comes_back_as_it_went_in() {
        let (bytes, folder) = (small_bundle(), tempfile::tempdir().unwrap());
        let bundle = Bundle::parse(&bytes).unwrap();
        bundle.verify().unwrap();
        bundle.unpack(folder.path()).unwrap();
        let path = |name| folder.path().join(name);
        assert_eq!(std::fs::read_to_string(path("lib/modules")).unwrap(), "classes ".repeat(50));
        assert_eq!(is_executable(&path("bin/java")).unwrap(), cfg!(unix));
        assert!(!is_executable(&path("lib/modules")).unwrap());
    }

    #[test]
    fn another_version_is_named() {
        let mut bytes = small_bundle();
        let version = bytes.len() - MAGIC.len() - 4;
        bytes[version] = 2;
        assert!(matches!(Bundle::parse(&bytes), Err(BundleError::Version(2))));
    }

    #[test]
    fn any_damage_is_noticed_and_unpacks_nothing_outside() {
        let whole = small_bundle();
        let mut random = fastrand::Rng::with_seed(6);
        let space = tempfile::tempdir().unwrap();
        let folder = space.path().join("image");
        for _ in 0..2000 {
            let mut bytes = whole.clone();
            let at = random.usize(..bytes.len());
            match random.u8(..4) {
                0 => bytes.truncate(at),
                1 => drop(bytes.remove(at)),
                _ => bytes[at] ^= random.u8(1..),
            }
            let Ok(bundle) = Bundle::parse(&bytes) else { continue };
            assert!(bundle.verify().is_err());
            let _ = bundle.unpack(&folder);
            files::remove(&folder).unwrap();
            assert_eq!(space.path().read_dir().unwrap().count(), 0);
        }
    }

    #[test]
    fn names_that_leave_the_folder_are_refused() {
        let space = tempfile::tempdir().unwrap();
        let absolute = space.path().join("outside").to_string_lossy().into_owned();
        for name in ["../outside", "lib/../../outside", &absolute] {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
            let mut out = zip.finish().unwrap();
            append_trailer(&mut out).unwrap();
            let unpacked = Bundle::parse(out.get_ref()).unwrap().unpack(&space.path().join("in"));
            assert!(unpacked.unwrap_err().to_string().contains("leads out"), "{name}");
            assert!(!space.path().join("outside").exists());
        }
    }
}
