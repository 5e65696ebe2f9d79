//! Rewritten zip files and written JARs, as the zip crate and the JDK read them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Write};

use jimage_overlay::{Archive, Rewrite, write_jar};
use test_support::{Run, Space, zip_entries};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

#[test]
fn random_changes_match_a_model() {
    let (space, mut random) = (Space::new(), fastrand::Rng::with_seed(5));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut model = BTreeMap::new();
    zip.set_comment("kept").unwrap();
    for index in 0..12_u8 {
        let method =
            [CompressionMethod::Stored, CompressionMethod::Deflated][usize::from(index % 2)];
        let options = SimpleFileOptions::default().compression_method(method);
        zip.start_file(format!("\u{e9}/{index}"), options.large_file(index % 3 == 0)).unwrap();
        zip.write_all(&[index; 100]).unwrap();
        model.insert(format!("\u{e9}/{index}"), vec![index; 100]);
    }
    let path = space.path("a.zip");
    space.write(&path, [b"#!/bin/sh\n", &zip.finish().unwrap().into_inner()[..]].concat());

    for _ in 0..100 {
        let mut names: Vec<_> = (0..16).map(|index| format!("\u{e9}/{index}")).collect();
        random.shuffle(&mut names);
        let (archive, before) = (Archive::open(&path).unwrap(), model.clone());
        let bytes = vec![random.u8(..2); random.usize(..3) * 1000];
        let mut rewrite = Rewrite::new(&archive);
        rewrite.put(&names[0], &bytes).remove(&names[1]).rename(&names[2], &names[3]).unwrap();
        model.insert(names[0].clone(), bytes.clone());
        model.remove(&names[1]);
        if let Some(renamed) = model.remove(&names[2]) {
            model.insert(names[3].clone(), renamed);
        }
        assert_eq!(rewrite.write(&path).unwrap(), model != before);
        assert_eq!(zip_entries(&path, ""), model);
    }
    assert_eq!(ZipArchive::new(File::open(&path).unwrap()).unwrap().comment(), b"kept");
    assert!(std::fs::read(&path).unwrap().starts_with(b"#!/bin/sh\n"));
    assert_eq!(
        space.tool("jar", "--list --file a.zip").succeeds().stdout.lines().count(),
        model.len()
    );
}

#[test]
fn more_entries_than_a_plain_zip_can_count() {
    let space = Space::new();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    (0..65_534).for_each(|index| zip.start_file(index.to_string(), stored).unwrap());
    let path = space.write("a.zip", zip.finish().unwrap().into_inner()).path("a.zip");
    for name in ["one", "two", "three"] {
        Rewrite::new(&Archive::open(&path).unwrap()).put(name, &b"new"[..]).write(&path).unwrap();
    }
    assert_eq!(ZipArchive::new(File::open(&path).unwrap()).unwrap().len(), 65_537);
    assert_eq!(*Archive::open(&path).unwrap().read("one").unwrap().unwrap(), *b"new");
    assert_eq!(space.tool("jar", "--list --file a.zip").succeeds().stdout.lines().count(), 65_537);
}

#[test]
fn a_jar_has_the_given_order_and_time() {
    let space = Space::new();
    let files = [("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\n\r\n"), ("A.txt", "a")];
    let list = |epoch| {
        space.write("a.jar", write_jar(files, epoch).unwrap());
        space.tool("jar", "--list --verbose --file a.jar").env("TZ", "UTC").succeeds().stdout
    };
    assert_eq!(
        list(Some(1_700_000_000)),
        "    25 Tue Nov 14 22:13:20 UTC 2023 META-INF/MANIFEST.MF\n     \
         1 Tue Nov 14 22:13:20 UTC 2023 A.txt\n"
    );
    assert!(list(None).contains("Fri Feb 01 00:00:00 UTC 1980 A.txt"));
    assert!(list(Some(u64::MAX)).contains("2107"));
    assert!(write_jar([("twice", ""), ("twice", "")], None).is_err());
}
