//! Lists a zip from the directory at its end, without reading the rest.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::rc::Rc;

use zip::{CompressionMethod, ZipArchive};

use super::stream::MOST_GROWTH;
use super::{Entry, Platform};
use crate::error::Result;
use crate::read::report::with_commas;

/// Room for about half a million files.
const MOST_DIRECTORY_BYTES: u64 = 64 << 20;
const MOST_UNPACKED_BYTES: u64 = 64 << 30;
/// A zip that unpacks to no more than this may be packed as tightly as it likes.
const HARMLESS_BYTES: u64 = 256 << 20;

/// The end of a zip, which is all of a small one.
pub struct Tail {
    start: u64,
    bytes: Vec<u8>,
}

impl Tail {
    pub fn get(&self, range: &Range<u64>) -> Option<&[u8]> {
        let offset = |at: u64| usize::try_from(at.checked_sub(self.start)?).ok();
        self.bytes.get(offset(range.start)?..offset(range.end)?)
    }
}

/// Where a file is in its zip, and how it is packed.
pub struct Packed {
    /// From its header to the end of the zip.
    pub within: Range<u64>,
    pub size: u64,
    pub is_deflated: bool,
    pub crc: u32,
    pub tail: Option<Rc<Tail>>,
}

/// The whole zip as the `zip` crate expects it, of which only the tail can be read.
struct TailReader<'a> {
    tail: &'a Tail,
    at: u64,
    has_missed: &'a Cell<bool>,
}

impl TailReader<'_> {
    fn end(&self) -> u64 {
        self.tail.start + self.tail.bytes.len() as u64
    }
}

impl Read for TailReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = self.tail.get(&(self.at.min(self.end())..self.end()));
        self.has_missed.set(self.has_missed.get() || rest.is_none());
        let count = rest.ok_or(io::ErrorKind::InvalidInput)?.read(buffer)?;
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for TailReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.end().checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

/// A zip that `is_alone` keeps its tail in memory, which spares a read for each small file there.
pub async fn entries(platform: &impl Platform, zip: &Entry, is_alone: bool) -> Result<Vec<Entry>> {
    let start = zip.size.saturating_sub(MOST_DIRECTORY_BYTES);
    let bytes = platform.read(zip.file, start..zip.size).await.map_err(|error| zip.fault(error))?;
    let (tail, has_missed) = (Rc::new(Tail { start, bytes }), Cell::new(false));
    let damaged = || zip.fault("is cut short or damaged, or is not a zip");
    let archive = ZipArchive::new(TailReader { tail: &tail, at: 0, has_missed: &has_missed }).map_err(|_| {
        let most = MOST_DIRECTORY_BYTES >> 20;
        let too_long = format!("has too many files: a zip's list of them may take at most {most} MiB");
        if has_missed.get() { zip.fault(too_long) } else { damaged() }
    })?;

    let (mut entries, mut packed_bytes, mut unpacked_bytes) = (Vec::new(), 0u64, 0u64);
    for index in 0..archive.len() {
        let file = archive.by_index_data(index).map_err(|_| damaged())?;
        let name = format!("{}/{}", zip.name, file.name().map_err(|_| damaged())?.replace('\\', "/"));
        if name.ends_with('/') {
            continue;
        }
        let is_deflated = file.compression() == CompressionMethod::Deflated;
        if file.encrypted() || !(is_deflated || file.compression() == CompressionMethod::Stored) {
            return Err(zip.fault("has a password, or a compression other than Deflate: unpack it first"));
        }
        let (within, size) = (file.header_start().min(zip.size)..zip.size, file.compressed_size());
        packed_bytes = packed_bytes.saturating_add(size);
        unpacked_bytes = unpacked_bytes.saturating_add(file.size());
        let packed = Packed { within, size, is_deflated, crc: file.crc32(), tail: is_alone.then(|| tail.clone()) };
        entries.push(Entry { name, size: file.size(), file: zip.file, packed: Some(packed) });
    }
    let most = zip.size.saturating_mul(MOST_GROWTH).clamp(HARMLESS_BYTES, MOST_UNPACKED_BYTES);
    if unpacked_bytes > most {
        let [held, most] = [unpacked_bytes, most].map(|bytes| with_commas((bytes >> 20).min(u32::MAX.into()) as usize));
        return Err(zip.fault(format!("unpacks to {held} MiB, and the limit for a zip of its size is {most}")));
    }
    // Files that share their bytes are the other way to make a small zip huge.
    if packed_bytes > zip.size { Err(damaged()) } else { Ok(entries) }
}
