//! A file's bytes in order, out of its zip and gunzipped.
//!
//! The decoders are synchronous and the platform is not, so they read from a feed that would block when it runs dry,
//! and are asked again once it has been filled.

use std::cell::RefCell;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::ops::Range;
use std::rc::Rc;

use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};

use super::archive::Packed;
use super::{Entry, Input, Platform};
use crate::data::MOST_DATA_BYTES;
use crate::error::{Error, Result};

/// How many times larger than its packed form a large file may be. Deflate reaches 1,032 on nothing but repeats.
pub const MOST_GROWTH: u64 = 400;
/// A file that unpacks to no more than this may be packed as tightly as it likes.
const HARMLESS_BYTES: u64 = 8 << 20;
const SMALL_PIECE: usize = 64 << 10;
const LARGE_PIECE: usize = 1 << 20;
/// Decoders read this little ahead, so that what they have taken is close to what they have used.
const READ_AHEAD: usize = 4096;
const ZIP_HEADER_BYTES: usize = 30;
const CUT_SHORT: &str = "is cut short or damaged";

#[derive(Default)]
struct Fetched {
    bytes: Cursor<Vec<u8>>,
    is_last: bool,
    taken: u64,
}

#[derive(Clone, Default)]
struct Feed(Rc<RefCell<Fetched>>);

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut fetched = self.0.borrow_mut();
        let count = fetched.bytes.read(buffer)?;
        fetched.taken += count as u64;
        if count == 0 && !fetched.is_last { Err(ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}

/// Fails unless it gives what a zip's directory promised.
struct Checked {
    reader: CrcReader<Box<dyn Read>>,
    rest: u64,
    crc: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.rest = self.rest.checked_sub(count as u64).ok_or(ErrorKind::InvalidData)?;
        let is_wrong = count == 0 && (self.rest > 0 || self.reader.crc().sum() != self.crc);
        if is_wrong { Err(ErrorKind::InvalidData.into()) } else { Ok(count) }
    }
}

pub struct Stream<'a, P> {
    input: &'a Input<'a, P>,
    pub entry: &'a Entry,
    unfetched: Range<u64>,
    feed: Feed,
    reader: Box<dyn Read>,
    is_gzipped: bool,
    has_ended: bool,
    /// What the reader has given, of which the part from `at` on has not been consumed.
    buffer: Vec<u8>,
    at: usize,
    given: u64,
    harmless: u64,
}

impl<'a, P: Platform> Stream<'a, P> {
    pub async fn open(input: &'a Input<'a, P>, entry: &'a Entry) -> Result<Self> {
        let feed = Feed::default();
        let mut stream = Self {
            input,
            entry,
            unfetched: 0..entry.size,
            reader: Box::new(feed.clone()),
            feed,
            is_gzipped: false,
            has_ended: false,
            buffer: Vec::new(),
            at: 0,
            given: 0,
            harmless: HARMLESS_BYTES,
        };
        if let Some(packed) = &entry.packed {
            stream.unpack(packed).await?;
        }
        if stream.fill(3).await?.starts_with(&[0x1f, 0x8b, 8]) {
            let rest = std::mem::replace(&mut stream.reader, Box::new(io::empty()));
            let whole = Cursor::new(std::mem::take(&mut stream.buffer)).chain(rest);
            stream.reader = Box::new(MultiGzDecoder::new(BufReader::with_capacity(READ_AHEAD, whole)));
            (stream.is_gzipped, stream.has_ended, stream.given) = (true, false, 0);
        }
        Ok(stream)
    }

    async fn fetch(&self, range: Range<u64>) -> Result<Vec<u8>> {
        // Large pieces come from the platform even so, as waiting for it is what lets a page go on.
        let tail = self.entry.packed.as_ref().and_then(|packed| packed.tail.as_ref()?.get(&range));
        match tail.filter(|bytes| bytes.len() <= 2 * SMALL_PIECE) {
            Some(bytes) => Ok(bytes.to_vec()),
            None if range.is_empty() => Ok(Vec::new()),
            None => (self.input.platform.read(self.entry.file, range).await)
                .map_err(|error| self.entry.fault(format!("cannot be read: {error}"))),
        }
    }

    fn supply(&mut self, bytes: Vec<u8>) {
        self.unfetched.start += bytes.len() as u64;
        self.input.advance(bytes.len() as u64);
        let mut fetched = self.feed.0.borrow_mut();
        (fetched.bytes, fetched.is_last) = (Cursor::new(bytes), self.unfetched.is_empty());
    }

    /// Finds the file behind its header in the zip. One read is enough for both, if the file is small.
    async fn unpack(&mut self, packed: &Packed) -> Result<()> {
        let Range { start, end } = packed.within;
        let head = self.fetch(start..end.min(start + 512 + packed.size.min(SMALL_PIECE as u64))).await?;
        let Some([b'P', b'K', 3, 4, .., a, b, c, d]) = head.first_chunk::<ZIP_HEADER_BYTES>().copied() else {
            return Err(self.cut_short());
        };
        let skipped =
            ZIP_HEADER_BYTES + usize::from(u16::from_le_bytes([a, b])) + usize::from(u16::from_le_bytes([c, d]));
        self.unfetched = start + skipped as u64..start + skipped as u64 + packed.size;
        if self.unfetched.end > end {
            return Err(self.cut_short());
        }
        let first = head.get(skipped..).unwrap_or_default();
        self.supply(first[..packed.size.min(first.len() as u64) as usize].to_vec());
        let feed = self.feed.clone();
        let reader: Box<dyn Read> = match packed.is_deflated {
            true => Box::new(DeflateDecoder::new(BufReader::with_capacity(READ_AHEAD, feed))),
            false => Box::new(feed),
        };
        self.reader = Box::new(Checked { reader: CrcReader::new(reader), rest: self.entry.size, crc: packed.crc });
        Ok(())
    }

    pub fn cut_short(&self) -> Error {
        self.entry.fault(CUT_SHORT)
    }

    /// Unless it is gzipped, when only reading it tells.
    pub fn size(&self) -> Option<u64> {
        (!self.is_gzipped).then_some(self.entry.size)
    }

    /// How many times larger it is than `entry.size`, judging by what has been read.
    pub fn growth(&self) -> f64 {
        if self.is_gzipped { self.given as f64 / self.feed.0.borrow().taken.max(1) as f64 } else { 1.0 }
    }

    /// For a file whose header gives its size: a set of blank images is no bomb, if it fits.
    pub fn promise(&mut self, bytes: u64) {
        if bytes <= MOST_DATA_BYTES as u64 {
            self.harmless = bytes + HARMLESS_BYTES;
        }
    }

    /// The next bytes: at least `count`, unless the file ends first.
    pub async fn fill(&mut self, count: usize) -> Result<&[u8]> {
        if self.buffer.len() - self.at < count {
            self.buffer.drain(..self.at);
            self.at = 0;
        }
        while self.buffer.len() - self.at < count && !self.has_ended {
            let before = self.buffer.len();
            // The rest of a small file, or for a large one a piece that grows with what has been read.
            let piece =
                (count - before).max(self.given.min(LARGE_PIECE as u64) as usize).clamp(READ_AHEAD, LARGE_PIECE);
            let outcome = self.reader.by_ref().take(piece as u64).read_to_end(&mut self.buffer);
            self.given += (self.buffer.len() - before) as u64;
            match outcome {
                Ok(read) => self.has_ended = read < piece,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let Range { start, end } = self.unfetched;
                    let bytes = self.fetch(start..end.min(start + piece.max(SMALL_PIECE) as u64)).await?;
                    self.supply(bytes);
                }
                Err(_) => return Err(self.cut_short()),
            }
            if self.given > self.harmless.max(MOST_GROWTH * self.feed.0.borrow().taken) {
                return Err(self.entry.fault(format!("unpacks to more than {MOST_GROWTH} times its size, the limit")));
            }
        }
        Ok(&self.buffer[self.at..])
    }

    pub fn consume(&mut self, count: usize) {
        self.at += count;
    }

    /// The next `count` bytes, or fewer if the file ends first.
    pub async fn take(&mut self, count: usize) -> Result<&[u8]> {
        let count = self.fill(count).await?.len().min(count);
        self.consume(count);
        Ok(&self.buffer[self.at - count..self.at])
    }
}
