//! Tells what a file holds, from its name where that is enough and otherwise from its first bytes.

use super::{Entry, Input, Platform, Stream};
use crate::error::Error;
use crate::read::arrays;
use crate::read::options::ReadAs;

const IMAGES: [&str; 12] = ["png", "jpg", "jpeg", "jfif", "gif", "webp", "bmp", "avif", "heic", "heif", "tif", "tiff"];
/// What comes with data sets, and is not data.
const DOCUMENTS: [&str; 14] =
    ["md", "html", "htm", "json", "xml", "yaml", "yml", "pdf", "py", "ipynb", "svg", "docx", "rtf", "log"];
const SNIFFED_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Image,
    /// IDX, .npy or CIFAR.
    Array,
    Table,
    /// Lines, or a table by another name.
    Text,
    Zip,
    Hidden,
    Other(&'static str),
}

impl Format {
    /// For a file of this format when the samples come from others.
    pub fn why_unused(self, kind: Option<ReadAs>) -> &'static str {
        match (self, kind) {
            (Self::Other(reason), _) => reason,
            (Self::Hidden, _) => "is a hidden or system file",
            (Self::Zip, _) => "is a zip inside a zip: unpack it first",
            (_, None) => "is not in the format of the rest",
            (_, Some(ReadAs::Points)) => "is not a table or an array, as points must be",
            (_, Some(ReadAs::Images)) => "is not an image or an array of them",
            (_, Some(ReadAs::Density)) => "is not a picture",
            (_, Some(ReadAs::Text)) => "is not plain text",
        }
    }
}

pub fn is_image_name(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| IMAGES.iter().any(|known| known.eq_ignore_ascii_case(last)))
}

fn by_content(head: &[u8], extension: &str) -> Format {
    let is_text = !head.contains(&0) || encoding_rs::Encoding::for_bom(head).is_some();
    match head {
        _ if head.get(257..262) == Some(b"ustar") => Format::Other("is a tar archive: unpack it first"),
        _ if extension == "bin" || arrays::has_header(head) => Format::Array,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Format::Zip,
        [0x80, 2..=5, ..] => Format::Other("is a Python pickle: bring CIFAR's binary version, or save it as .npy"),
        [b'P', b'A', b'R', b'1', ..] | [0x89, b'H', b'D', b'F', ..] => {
            Format::Other("is Parquet or HDF5: save it as .npy or CSV")
        }
        _ if is_text => Format::Text,
        _ if imagesize::image_type(head).is_ok() => Format::Image,
        _ => Format::Other("is not a table, an image, text, or an IDX, CIFAR or .npy file"),
    }
}

/// A file that comes alone is read even if its name is that of a hidden file or a document.
pub async fn of(input: &Input<'_, impl Platform>, entry: &Entry, is_alone: bool) -> Format {
    let extension = entry.extension();
    let name = entry.name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_about_data = ["readme", "license", "licence", "copying"].iter().any(|start| name.starts_with(start));
    match &*extension {
        _ if !is_alone && entry.is_hidden() => Format::Hidden,
        known if IMAGES.contains(&known) => Format::Image,
        _ if entry.size == 0 && !matches!(&*extension, "bin" | "npy") => Format::Other("is empty"),
        "csv" | "tsv" => Format::Table,
        "npy" => Format::Array,
        "zip" | "npz" => Format::Zip,
        "xlsx" | "xls" | "ods" | "numbers" => Format::Other("is a spreadsheet: save it as CSV"),
        "tar" | "tgz" | "7z" | "rar" | "bz2" | "xz" => Format::Other("is an archive other than a zip: unpack it first"),
        "pdf" | "docx" | "rtf" => Format::Other("is a document: save it as plain text"),
        known if !is_alone && (is_about_data || DOCUMENTS.contains(&known)) => Format::Other("is a document or code"),
        "txt" => Format::Text,
        _ => {
            let sniff =
                async { Ok(by_content(Stream::open(input, entry).await?.fill(SNIFFED_BYTES).await?, &extension)) };
            sniff.await.unwrap_or_else(|_: Error| {
                // An array's reader refuses it, where passing it over would silently shrink the data set.
                let is_array = extension == "bin" || name.contains("idx");
                if is_array { Format::Array } else { Format::Other("is damaged, cut short or cannot be opened") }
            })
        }
    }
}
