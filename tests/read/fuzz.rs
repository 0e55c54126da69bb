//! Whatever the bytes, a reader gives an error or valid samples, and never panics or allocates much.
//! `SADDLE_EFFORT` multiplies the number of cases.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use saddle_gan::data::{Dataset, Supplied};
use saddle_gan::read::Kind;

use super::*;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watched;

// SAFETY: every call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

pub fn largest_allocation(work: impl FnOnce()) -> usize {
    LARGEST.set(0);
    work();
    LARGEST.get()
}

fn property<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let effort: u32 = std::env::var("SADDLE_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let config =
        Config { cases: cases * effort, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn options() -> impl Strategy<Value = Options> {
    let kind = weighted(0.2, select(vec![Kind::Points, Kind::Images, Kind::Text, Kind::Density]));
    let table =
        (weighted(0.1, vec("[1-3xy]", 1..3)), weighted(0.2, any::<bool>()), weighted(0.2, select(vec!['.', ','])));
    let shape = (weighted(0.3, [1..9usize, 1..9]), weighted(0.2, select(vec![1, 3])), weighted(0.2, 1..9usize));
    (kind, weighted(0.3, 1..5usize), table, shape).prop_map(|(kind, limit, table, shape)| {
        let ((columns, header, decimal), (size, channels, length)) = (table, shape);
        Options { kind, limit, columns, header, decimal, size, channels, length }
    })
}

fn check(name: &str, file: &[u8], options: &Options, most_bytes: usize) {
    let largest = largest_allocation(|| match read_with(name, file, options) {
        Ok(Reading { samples, report, .. }) => {
            assert!(samples.shape[0] <= options.limit.unwrap_or(usize::MAX) && !report.to_string().contains('\u{1b}'));
            let data = samples.data().unwrap();
            data.validate().unwrap();
            Dataset::new(&data, Supplied::Own(samples), 0).unwrap();
        }
        Err(error) => assert!(!error.to_string().contains('\u{1b}')),
    });
    assert!(largest <= most_bytes, "it took {largest} bytes");
}

/// Some bytes overwritten, mostly near the ends where the headers are, and perhaps the end cut off.
fn damaged(files: Vec<File<'static>>) -> impl Strategy<Value = File<'static>> {
    let byte = prop_oneof![any::<u8>(), select(b"\0\x01\x7f\xff9,()'".to_vec())];
    let edits = vec((0..3, any::<Index>(), byte), 0..5);
    (select(files), edits, weighted(0.2, any::<Index>()), 0..4).prop_map(|((name, mut file), edits, cut, packing)| {
        for (place, index, byte) in edits {
            let near = index.index(file.len().min(100));
            let at = [near, file.len() - 1 - near, index.index(file.len())][place as usize];
            file[at] = byte;
        }
        file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
        (name, if packing == 0 { gzip(file) } else { file })
    })
}

#[test]
fn damaged_arrays_and_archives() {
    let mut files = vec![
        ("a.idx", idx(8, &[3, 4, 4], &varied(48))),
        ("a.bin", idx(13, &[3, 2], &varied(24))),
        ("a.npy", npy("<f4", false, &[2, 3, 2, 2], &varied(96))),
        ("a.npy", npy(">i2", true, &[4, 3], &varied(24))),
        ("a.npy", npy("<f2", true, &[2, 2, 2, 4], &varied(64))),
        ("a.bin", varied(2 * 3073)),
        ("a.npz", std::fs::read(fixture("numpy/labelled.npz")).unwrap()),
        ("a.zip", zip(&[("a.csv", "x,y\n1,2\n".into()), ("b.csv", "y,x\n3,4\n".into())])),
    ];
    files.extend([("a.zip", zip(&[files[0].clone(), ("b.idx.gz", gzip(&files[0].1))])), ("a.gz", gzip(&files[2].1))]);
    property(2000, (damaged(files), options()), |((name, file), options)| check(name, &file, &options, 16 << 20));
}

#[test]
fn damaged_pictures() {
    let names = ["alpha.png", "grey-16.png", "palette.gif", "rgb.bmp", "rgb.webp", "turned-3.jpg", "grey.jpg"];
    let files = names.map(|name| (name, std::fs::read(fixture("pictures").join(name)).unwrap()));
    // A changed header can make a valid picture as large as the limit allows, so those are left to the decoders' tests.
    let is_small =
        |(_, file): &File| imagesize::blob_size(file).map_or(true, |size| size.width.max(size.height) < 1000);
    let cases = (damaged(files.into()).prop_filter("large", is_small), options());
    property(300, cases, |((name, file), options)| check(name, &file, &options, 512 << 20));
}

#[test]
fn text_of_any_shape() {
    let piece = prop_oneof![
        8 => "-?[0-9]{1,4}",
        8 => select(vec![",", ",", ";", "\t", " ", "\n", "\n", "\r\n", "\r", ".", "\"", "|"]).prop_map(String::from),
        2 => select(vec!["x", "y", "id", "#", "e", "NaN", "(", "%", "\u{1b}", "9223372036854775807"]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    let cases = (select(vec!["a.csv", "a.txt", "a"]), vec(piece, 0..40), options());
    property(3000, cases, |(name, pieces, options)| check(name, pieces.concat().as_bytes(), &options, 16 << 20));
}

#[test]
fn any_table_reads_back_in_any_dialect() {
    let dialect = select(vec![(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), (" ", "."), ("|", ".")]);
    let rows = (2..5usize).prop_flat_map(|width| vec(vec(-200_000..200_000i32, width), 2..12));
    let habits = (any::<[bool; 5]>(), select(vec!["\n", "\r\n", "\n\n"]));
    property(1000, (dialect, rows, habits), |((delimiter, mark), rows, (habits, line_end))| {
        let [has_title, has_header, has_labels, has_quotes, has_bom] = habits;
        let line = |label: &str, cells: Vec<String>| {
            let cells = has_labels.then(|| label.to_string()).into_iter().chain(cells);
            cells.map(|cell| if has_quotes { format!("\"{cell}\"") } else { cell }).collect::<Vec<_>>().join(delimiter)
        };
        let spell = |hundredths: &i32| format!("{:.2}", f64::from(*hundredths) / 100.0).replace('.', mark);
        let title = has_title.then(|| "Results".to_string());
        let header = has_header.then(|| line("name", (0..rows[0].len()).map(|at| format!("v{at}")).collect()));
        let body = rows.iter().map(|row| line("cat", row.iter().map(spell).collect()));
        let text = title.into_iter().chain(header).chain(body).collect::<Vec<_>>().join(line_end);
        let reading = read("a.csv", format!("{}{text}", if has_bom { "\u{feff}" } else { "" })).unwrap();
        let expected: Vec<f32> = rows.concat().iter().map(|&value| (f64::from(value) / 100.0) as f32).collect();
        assert_eq!((reading.samples.shape[0], numbers(&reading)), (rows.len(), &expected[..]), "{text:?}");
    });
}
