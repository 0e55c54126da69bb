//! An array's rows in turn, each with its last index varying fastest.

use super::header::{HEAD_BYTES, Header};
use crate::data::MOST_DATA_BYTES;
use crate::error::Result;
use crate::read::files::{Entry, Input, Platform, Stream};

/// An array in Fortran order has to be held whole to be turned round.
const MOST_FORTRAN_BYTES: u64 = 2 * MOST_DATA_BYTES as u64;
const PIECE: u64 = 1 << 20;

pub struct Rows<'a, P> {
    stream: Stream<'a, P>,
    pub header: Header,
    /// How many rows have been given.
    pub done: u64,
    /// For Fortran order: the whole array, and room for one row.
    columns: Vec<u8>,
    row: Vec<u8>,
}

/// For each position in C order, the position in Fortran order.
fn fortran_positions(shape: &[usize]) -> impl Iterator<Item = usize> {
    (0..shape.iter().product()).map(move |mut rest: usize| {
        shape.iter().rev().fold(0, |position, &side| {
            let index = rest % side;
            rest /= side;
            position * side + index
        })
    })
}

impl<'a, P: Platform> Rows<'a, P> {
    pub async fn open(input: &'a Input<'a, P>, entry: &'a Entry) -> Result<Self> {
        let mut stream = Stream::open(input, entry).await?;
        let size = stream.size();
        let header = Header::parse(stream.fill(HEAD_BYTES).await?, size, &entry.extension());
        let header = header.map_err(|reason| entry.fault(reason))?;
        stream.consume(header.bytes);
        stream.promise(header.file_bytes().unwrap_or(0));
        Ok(Self { stream, header, done: 0, columns: Vec::new(), row: Vec::new() })
    }

    async fn load_columns(&mut self, rows: u64) -> Result<()> {
        let bytes = rows * self.header.row_bytes() as u64;
        if bytes > MOST_FORTRAN_BYTES {
            let reason = format!("is in Fortran order and over {} MiB: save it in C order", MOST_FORTRAN_BYTES >> 20);
            return Err(self.stream.entry.fault(reason));
        }
        while (self.columns.len() as u64) < bytes {
            let piece = self.stream.take(PIECE.min(bytes - self.columns.len() as u64) as usize).await?;
            if piece.is_empty() {
                return Err(self.stream.cut_short());
            }
            self.columns.extend_from_slice(piece);
        }
        Ok(())
    }

    async fn next_fortran(&mut self, rows: u64) -> Result<&[u8]> {
        self.load_columns(rows).await?;
        let (bytes, row) = (self.header.element.bytes, self.done as usize - 1);
        self.row.clear();
        for column in fortran_positions(&self.header.shape) {
            self.row.extend_from_slice(&self.columns[(column * rows as usize + row) * bytes..][..bytes]);
        }
        Ok(&self.row)
    }

    /// The bytes of the next row's numbers.
    pub async fn next(&mut self) -> Result<Option<&[u8]>> {
        let (bytes, entry) = (self.header.row_bytes(), self.stream.entry);
        if self.header.rows.is_none_or(|rows| rows == self.done) {
            // Reading to the end is also what checks a packed file's checksum.
            match (self.stream.fill(1).await?.is_empty(), self.header.rows) {
                (true, _) => return Ok(None),
                (false, Some(_)) => return Err(entry.fault("is longer than its header says")),
                (false, None) => {}
            }
        }
        self.done += 1;
        if let (true, Some(rows)) = (self.header.is_fortran, self.header.rows) {
            return self.next_fortran(rows).await.map(Some);
        }
        match self.stream.take(bytes).await? {
            row if row.len() == bytes => Ok(Some(&row[self.header.label_bytes..])),
            _ => Err(entry.fault(format!("is cut short inside sample {}", self.done))),
        }
    }
}
