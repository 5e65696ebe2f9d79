//! Reproducible JARs.

use std::io::{self, Cursor, Write};

use time::OffsetDateTime;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

use crate::{Error, Result};

/// 1980-02-01, since the JDK takes the zip format's very first moment for "no time".
const EARLIEST: u64 = 318_211_200;
/// The last moment of 2107.
const LATEST: u64 = 4_354_819_199;

/// A JAR of these entries, in this order. A name that ends in `/` is a folder. Every entry has
/// the time `epoch`, in seconds since 1970 as `SOURCE_DATE_EPOCH` gives it, or else a fixed one.
pub fn write_jar<N: AsRef<str>, B: AsRef<[u8]>>(
    entries: impl IntoIterator<Item = (N, B)>,
    epoch: Option<u64>,
) -> Result<Vec<u8>> {
    let write = || -> io::Result<Vec<u8>> {
        let time = zip_time(epoch.unwrap_or(0))?;
        let options = SimpleFileOptions::default().last_modified_time(time).system(System::Unix);
        let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            if name.as_ref().ends_with('/') {
                jar.add_directory(name.as_ref(), options)?;
            } else {
                jar.start_file(name.as_ref(), options)?;
                jar.write_all(bytes.as_ref())?;
            }
        }
        Ok(jar.finish()?.into_inner())
    };
    write().map_err(Error::Jar)
}

fn zip_time(epoch: u64) -> io::Result<DateTime> {
    let seconds = epoch.clamp(EARLIEST, LATEST).cast_signed();
    let utc = OffsetDateTime::from_unix_timestamp(seconds).map_err(io::Error::other)?;
    let ((year, month, day), (hour, minute, second)) = (utc.to_calendar_date(), utc.to_hms());
    DateTime::from_date_and_time(year as u16, month.into(), day, hour, minute, second)
        .map_err(io::Error::other)
}
