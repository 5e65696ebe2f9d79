//! Packing, listing, extracting and reading the JDK's image.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jimage_overlay::{Image, Mode, Repack, sync_folder};
use test_support::{Run, Space, jdk};

use crate::table::{Goal, Table, medians, peak_heap_mb, time};

pub fn measure(table: &mut Table) {
    let (space, image) = (Space::new(), jdk().join("lib/modules"));
    let base = Image::open(&image).unwrap();
    let (mut overlay, uuid) = (base.overlay("java.base").unwrap(), "java/util/UUID.class");
    overlay.insert(uuid, base.read_stored("java.base", uuid).unwrap().unwrap()).unwrap();
    sync_folder(space.path("overlay"), &overlay).unwrap();

    packing(table, &space, &image);
    listing_and_extracting(table, &space, &image);
    reading(table, &image);
    ten_times_the_entries(table, &space, &image);
}

fn pack(space: &Space, image: &Path) -> Command {
    let mut pack = space.previewgen("pack --module java.base --from overlay --output out --into");
    pack.arg(image);
    pack
}

fn with_image(mut command: Command, image: &Path) -> Command {
    command.arg(image);
    command
}

fn remove_output(space: &Space) {
    space.command("rm").args(["-rf", "out"]).succeeds();
}

/// Times a command that writes `out`, which it does not find there.
fn time_fresh(space: &Space, command: &mut Command) -> Duration {
    remove_output(space);
    time(command)
}

/// Returns the time of `pack`.
fn against_cp(table: &mut Table, job: &str, space: &Space, image: &Path) -> Duration {
    let [ours, copy] = medians(
        11,
        [&mut || time_fresh(space, &mut pack(space, image)), &mut || {
            time_fresh(space, space.command("cp").arg(image).arg("out"))
        }],
    );
    table.row(job, ours, "`cp`", copy, Goal::Within(2.0));
    ours
}

fn packing(table: &mut Table, space: &Space, image: &Path) {
    let ours = against_cp(table, "`pack` into `lib/modules`", space, image);
    let jmods = jdk().join("jmods");
    space.tool("jmod", "extract --dir base").arg(jmods.join("java.base.jmod")).succeeds();
    let replace =
        "rm -r base/classes/META-INF/preview; cp -r overlay base/classes/META-INF/preview";
    space.command("sh").args(["-ec", replace]).succeeds();
    let create = "create --class-path base/classes --libs base/lib --cmds base/bin \
                  --config base/conf out/java.base.jmod";
    let link = "--add-modules ALL-MODULE-PATH --output out/image --module-path";
    let module_path = std::env::join_paths([Path::new("out"), &jmods]).unwrap();
    let [relink] = medians(
        3,
        [&mut || {
            remove_output(space);
            fs::create_dir(space.path("out")).unwrap();
            time(&mut space.tool("jmod", create))
                + time(space.tool("jlink", link).arg(&module_path))
        }],
    );
    table.row("`pack` into `lib/modules`", ours, "`jmod` + `jlink`", relink, Goal::Faster(50.0));
}

fn listing_and_extracting(table: &mut Table, space: &Space, image: &Path) {
    let ours = |action: &str| with_image(space.previewgen(&format!("image {action}")), image);
    let theirs = |action: &str| with_image(space.tool("jimage", action), image);
    let mut heaps = Vec::new();
    for (job, action, rounds, goal) in
        [("`image list`", "list", 9, 15.0), ("`image extract`", "extract --dir out", 5, 2.0)]
    {
        let [our_time, their_time] = medians(
            rounds,
            [&mut || time_fresh(space, &mut ours(action)), &mut || {
                time_fresh(space, &mut theirs(action))
            }],
        );
        table.row(job, our_time, "`jimage`", their_time, Goal::Faster(goal));
        remove_output(space);
        heaps.push(peak_heap_mb(&mut ours(action)));
    }
    remove_output(space);
    let pack = peak_heap_mb(&mut pack(space, image));
    let heaps = format!("{pack}, {} and {} MB", heaps[0], heaps[1]);
    table.figure("heap of `pack`, `image list` and `image extract`", &heaps, "< 64 MB");
}

/// Each reader opens the image, and gets the bytes of 1,000 classes from all over it. Both borrow
/// them from a map, so going through the bytes adds the same page faults to each.
fn reading(table: &mut Table, path: &Path) {
    let image = Image::open(path).unwrap();
    let mut entries = image.view(Mode::Regular).unwrap();
    entries.retain(|entry| entry.name.ends_with(".class"));
    fastrand::Rng::with_seed(1).shuffle(&mut entries);
    entries.truncate(1000);
    let full_names: Vec<_> =
        entries.iter().map(|it| format!("/{}/{}", it.module, it.name)).collect();

    let mut row = |job: &str, consume: fn(&[u8]) -> usize, goal| {
        let mut ours = || {
            let (start, image) = (Instant::now(), Image::open(path).unwrap());
            for entry in &entries {
                let bytes = image.read(&entry.module, &entry.name, Mode::Regular).unwrap();
                black_box(consume(&bytes.unwrap()));
            }
            start.elapsed()
        };
        let mut theirs = || {
            let (start, image) = (Instant::now(), jimage_rs::JImage::open(path).unwrap());
            for name in &full_names {
                black_box(consume(&image.find_resource(name).unwrap().unwrap()));
            }
            start.elapsed()
        };
        let [ours, theirs] = medians(201, [&mut ours, &mut theirs]);
        table.row(job, ours, "jimage-rs", theirs, goal);
    };
    row("open an image, read 1,000 entries", <[u8]>::len, Goal::Faster(2.0));
    let sum = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| byte.wrapping_add(sum)).into();
    row("the same, summing their bytes", sum, Goal::Faster(2.0));
}

fn ten_times_the_entries(table: &mut Table, space: &Space, usual: &Path) {
    let (image, large) = (Image::open(usual).unwrap(), space.path("large"));
    let entries = image.entries().unwrap();
    let contents: Vec<_> = entries.iter().map(|entry| image.content(entry).unwrap()).collect();
    let mut repack = Repack::new(&image).unwrap();
    for copy in 1..10 {
        for (entry, content) in entries.iter().zip(&contents) {
            repack.put(&entry.module, &format!("copy-{copy}/{}", entry.name), content).unwrap();
        }
    }
    repack.write(&large).unwrap();
    // Otherwise the disk would still be busy with it.
    fs::File::open(&large).unwrap().sync_all().unwrap();

    let list = |image: &Path| with_image(space.previewgen("image list"), image);
    let pack = |image: &Path| pack(space, image);
    for (job, command) in [("`pack`", &pack as &dyn Fn(&Path) -> Command), ("`image list`", &list)]
    {
        let [more, less] = medians(
            5,
            [&mut || time_fresh(space, &mut command(&large)), &mut || {
                time_fresh(space, &mut command(usual))
            }],
        );
        let job = format!("{job} with 10× the entries");
        table.row(&job, more, "the JDK's image", less, Goal::Within(10.0));
        let [more, less] = [&large, usual].map(|image| peak_heap_mb(&mut command(image)));
        table.figure(&format!("heap of {job}"), &format!("{more} MB, from {less}"), "≤ 10×");
    }
    against_cp(table, "`pack` with 10× the entries", space, &large);
}
