//! Each refusal here must come before the work that it spares, which shows in what was allocated and what was read.

use std::cell::Cell;
use std::ops::Range;

use saddle_gan::read::{GivenFile, Picture, Platform, Refusal};

use super::fuzz::largest_allocation;
use super::*;

/// Files of any size and number that are all `head` and then `unit` over and over, and decode to a colour picture.
struct Endless<'a> {
    head: &'a [u8],
    unit: &'a [u8],
    bytes_read: Cell<u64>,
}

impl Platform for Endless<'_> {
    async fn read(&self, _: usize, range: Range<u64>) -> std::io::Result<Vec<u8>> {
        self.bytes_read.set(self.bytes_read.get() + range.end - range.start);
        let byte =
            |at: usize| self.head.get(at).unwrap_or_else(|| &self.unit[(at - self.head.len()) % self.unit.len()]);
        Ok(range.map(|at| *byte(at as usize)).collect())
    }

    async fn decode(&self, _: &[u8]) -> Option<Picture<'static>> {
        Some(Picture { size: [218, 178], channels: 3, bytes: [1, 2, 3].repeat(218 * 178).into() })
    }

    fn progress(&self, share: f64) {
        assert!((0.0..=1.0).contains(&share));
    }
}

#[test]
fn a_set_past_the_limit_is_refused_at_once_and_its_first_samples_can_be_taken() {
    let picture = png(1, 1, |_, _| [0; 4]);
    let (array, table) = (idx(8, &[1_000_000, 32, 32], &[]), npy("<f4", false, &[100_000_000, 2], &[]));
    // Extension, files, the size of each, head, unit, and the samples that fit.
    type Case<'a> = (&'a str, usize, u64, &'a [u8], &'a [u8], usize);
    let cases: [Case; 6] = [
        ("jpg", 202_599, picture.len() as u64, &picture, b" ", 43_690),
        ("", 99, 41 << 20, b"", b"The quick brown fox , it is said , jumps over the lazy dog .\n", 1 << 24),
        ("csv", 1, 5 << 30, b"x,y\n", b"0.5,1.5\n", 1 << 26),
        ("bin", 20, 30_730_000, b"", &[1], 174_762),
        ("idx", 1, 16 + 1_024_000_000, &array, &[1], 1 << 19),
        ("npy", 1, table.len() as u64 + 800_000_000, &table, &[0], 1 << 26),
    ];
    for (extension, count, size, head, unit, most) in cases {
        let files: Vec<_> = (0..count).map(|at| GivenFile { name: format!("set/{at}.{extension}"), size }).collect();
        let platform = Endless { head, unit, bytes_read: Cell::new(0) };
        let read = |options: Options| pollster::block_on(saddle_gan::read::read(&platform, &files, &options));
        let Refusal { error, fits } = read(Options::default()).map(|reading| reading.report).unwrap_err();
        assert!(error.to_string().contains("Set limit") && fits == Some(most), "{extension}: {error}");
        assert!(platform.bytes_read.get() < 16 << 20, "{extension}");
        assert_eq!(read(first(10)).unwrap().samples.shape[0], 10, "{extension}");
    }
}

#[test]
fn bombs_are_refused_before_they_are_unpacked() {
    let repeated = |unit: &[u8]| gzip(unit.repeat((4 << 20) / unit.len())).repeat(1000);
    let mut boastful = zip(&[("a.csv", "1,2\n".into())]);
    let directory = boastful.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    boastful[directory + 24..][..4].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    let mut modest = zip(&[("a.csv", "1,2\n".repeat(1 << 20).into())]);
    let directory = modest.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    modest[directory + 24..][..4].copy_from_slice(&100u32.to_le_bytes());
    let mut vast = png(1, 1, |_, _| [0; 4]);
    vast[16..24].copy_from_slice(&[60_000u32.to_be_bytes(); 2].concat());
    let cases = [
        ("a.csv.gz", repeated(b"1.5,2\n"), "limit"),
        ("a.txt.gz", repeated(b"a"), "limit"),
        ("a.bin.gz", repeated(&[0]), "times its size"),
        ("a.png.gz", repeated(&[0]), "times its size"),
        ("a.zip", boastful, "unpacks to 3,814 MiB"),
        ("a.zip", modest, "damaged"),
        ("a.png", vast, "million pixels"),
        ("a.csv", "7".repeat(5 << 20).into(), "longer than 2 MiB"),
        ("a.csv", "1,".repeat(500_000).into(), "65,536 columns"),
        ("a.npy", npy("<f4", false, &[1, 1_000_000_000], &[]), "at most 64 MiB"),
        ("a.idx", gzip(idx(8, &[u32::MAX, 28, 28], &varied(100_000))), "Set limit"),
        ("a.idx", gzip(idx(8, &[600_000, 28, 28], &varied(100_000))), "cut short"),
    ];
    for (name, file, cause) in cases {
        let largest = largest_allocation(|| assert_refused(read(name, file), &[name, cause]));
        assert!(largest <= 32 << 20, "{name} took {largest} bytes");
    }
    // Blank images pack as tightly as a bomb, but say how many they are.
    assert_eq!(
        read("a.idx.gz", gzip(idx(8, &[20_000, 28, 28], &vec![0; 20_000 * 784]))).unwrap().samples.shape[0],
        20_000
    );
}

#[test]
fn options_out_of_range_are_refused_by_name() {
    let plain = Options::default;
    let cases = [
        ("limit:", first(0)),
        ("size:", Options { size: Some([8, 1_000_000_000]), ..plain() }),
        ("channels:", Options { channels: Some(2), ..plain() }),
        ("length:", Options { length: Some(257), ..plain() }),
        ("decimal:", Options { decimal: Some(';'), ..plain() }),
        ("columns:", Options { columns: Some(vec![]), ..plain() }),
    ];
    for (field, options) in cases {
        assert_refused(read_with("a.csv", "1,2\n", &options), &[field]);
    }
    assert_refused(read_paths(&[fixture("absent.csv")], &plain()), &["absent.csv"]);
}

#[test]
fn gzipped_images_are_unpacked_one_at_a_time() {
    #[derive(Default)]
    struct Gzipped(Vec<u8>, std::cell::RefCell<String>);

    impl Platform for Gzipped {
        async fn read(&self, _: usize, range: Range<u64>) -> std::io::Result<Vec<u8>> {
            self.1.borrow_mut().extend((range.end == self.0.len() as u64).then_some('u'));
            Ok(self.0[range.start as usize..range.end as usize].to_vec())
        }

        async fn decode(&self, _: &[u8]) -> Option<Picture<'static>> {
            self.1.borrow_mut().push('d');
            Some(Picture { size: [8, 8], channels: 1, bytes: vec![0; 64].into() })
        }

        fn progress(&self, _: f64) {}
    }

    let platform = Gzipped(gzip([png(8, 8, |_, _| [0; 4]), varied(200_000)].concat()), Default::default());
    let files = [1, 2, 3].map(|number| GivenFile { name: format!("{number}.png.gz"), size: platform.0.len() as u64 });
    let reading = pollster::block_on(saddle_gan::read::read(&platform, &files, &Options::default())).unwrap();
    // Each is unpacked and then decoded: once to plan the set, and once to fill it.
    assert_eq!((reading.samples.shape[0], platform.1.take()), (3, "ud".repeat(6)));
}
