//! One image file, checked before the platform decodes it.

use super::picture::{MOST_PIXELS, Picture};
use crate::error::Result;
use crate::read::files::{Entry, Input, Platform, Stream};

const MOST_FILE_BYTES: usize = 256 << 20;

pub struct ImageFile<'a> {
    entry: &'a Entry,
    bytes: Vec<u8>,
    /// By its header.
    pub pixels: usize,
}

/// Decoders fill in the missing part of a file that was cut short, each in its own way.
fn is_whole(file: &[u8]) -> bool {
    match file {
        [0x89, b'P', b'N', b'G', ..] => file.windows(4).rev().any(|name| name == b"IEND"),
        [0xff, 0xd8, after_start @ ..] => {
            // The segments before the scan may hold a thumbnail, with an end of its own.
            let mut rest = after_start;
            while let [0xff, 0xc0..=0xd9 | 0xdb..=0xfe, high, low, ..] = *rest {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
            }
            rest.windows(2).rev().any(|marker| marker == [0xff, 0xd9])
        }
        _ => true,
    }
}

impl<'a> ImageFile<'a> {
    pub async fn load(mut stream: Stream<'a, impl Platform>) -> Result<Self> {
        let entry = stream.entry;
        let too_large = || entry.fault(format!("is larger than {} MiB", MOST_FILE_BYTES >> 20));
        if entry.size > MOST_FILE_BYTES as u64 {
            return Err(too_large());
        }
        let bytes = stream.take(MOST_FILE_BYTES + 1).await?.to_vec();
        match imagesize::blob_size(&bytes) {
            _ if bytes.len() > MOST_FILE_BYTES => Err(too_large()),
            Ok(size) if size.height.saturating_mul(size.width) > MOST_PIXELS => {
                Err(entry.fault(format!("has more than {} million pixels", MOST_PIXELS / 1_000_000)))
            }
            Ok(size) if is_whole(&bytes) => Ok(Self { entry, bytes, pixels: size.height * size.width }),
            _ => Err(entry.fault("is damaged, or is not an image")),
        }
    }

    pub async fn decode(self, platform: &impl Platform) -> Result<Picture<'static>> {
        use imagesize::ImageType::{Heif, Tiff};

        platform.decode(&self.bytes).await.ok_or_else(|| match imagesize::image_type(&self.bytes) {
            Ok(Heif(_) | Tiff) => self.entry.fault("is HEIC, AVIF or TIFF: save it as PNG or JPEG"),
            _ => self.entry.fault("is damaged, or is not an image"),
        })
    }
}

pub async fn decode(input: &Input<'_, impl Platform>, entry: &Entry) -> Result<Picture<'static>> {
    ImageFile::load(Stream::open(input, entry).await?).await?.decode(input.platform).await
}
