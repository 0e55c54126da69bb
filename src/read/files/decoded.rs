//! A file's text a piece at a time, with every line ending in "\n".

use encoding_rs::{Decoder, UTF_8};

use super::{Entry, Input, Platform, Stream};
use crate::error::Result;

const PIECE: usize = 256 << 10;

pub struct Decoded<'a, P> {
    pub stream: Stream<'a, P>,
    decoder: Decoder,
    /// The last character so far, before line ends were changed.
    last: Option<char>,
    pub has_ended: bool,
    /// Whether some bytes were not UTF-8, and became U+FFFD.
    pub has_errors: bool,
}

impl<'a, P: Platform> Decoded<'a, P> {
    pub async fn open(input: &'a Input<'a, P>, entry: &'a Entry) -> Result<Self> {
        let stream = Stream::open(input, entry).await?;
        Ok(Self { stream, decoder: UTF_8.new_decoder(), last: None, has_ended: false, has_errors: false })
    }

    /// The next piece, which may end inside a line. It may be asked for until `has_ended`.
    pub async fn next(&mut self) -> Result<String> {
        let bytes = self.stream.take(PIECE).await?;
        self.has_ended = bytes.len() < PIECE;
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).expect("it is short"));
        self.has_errors |= self.decoder.decode_to_string(bytes, &mut text, self.has_ended).2;
        if text.contains('\0') {
            return Err(self.stream.entry.fault("is not plain text: save it as UTF-8 text or CSV"));
        }
        let splits_a_line_end = self.last == Some('\r') && text.starts_with('\n');
        self.last = text.chars().next_back().or(self.last);
        if splits_a_line_end {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if self.has_ended && !matches!(self.last, Some('\n' | '\r')) {
            text.push('\n');
        }
        Ok(text)
    }

    /// About how much text all these files hold, if they are packed like this one.
    pub fn bytes_of(&self, entries: &[Entry]) -> u64 {
        (self.stream.growth() * entries.iter().map(|entry| entry.size as f64).sum::<f64>()) as u64
    }
}
