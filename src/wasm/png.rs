//! PNGs are decoded here: for the small ones that data sets are made of, asking the browser costs many times more.

use std::io::Cursor;

use png::{Decoder, Reader, Transformations};

use crate::read::Picture;

pub struct Png<'a>(Reader<Cursor<&'a [u8]>>);

impl<'a> Png<'a> {
    /// One with EXIF may need turning, and is left to the browser.
    pub fn open(file: &'a [u8]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        decoder.read_info().ok().filter(|reader| reader.info().exif_metadata.is_none()).map(Self)
    }

    pub fn decode(mut self) -> Option<Picture<'static>> {
        let size = [self.0.info().height as usize, self.0.info().width as usize];
        Picture::is_within_limit(size[0], size[1]).then_some(())?;
        let mut bytes = vec![0; self.0.output_buffer_size()?];
        let (channels, bytes) = match self.0.next_frame(&mut bytes).ok()?.color_type.samples() {
            2 => (4, bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()),
            channels => (channels, bytes),
        };
        Some(Picture { size, channels, bytes: bytes.into() })
    }
}
