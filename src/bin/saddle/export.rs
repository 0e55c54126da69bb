//! Samples in the formats that other programs read.

use std::io::{self, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use saddle_gan::data::to_grey;

const NPY_ALIGNMENT: usize = 64;
/// By the number of channels, from 1.
pub const COLOURS: [ExtendedColorType; 4] =
    [ExtendedColorType::L8, ExtendedColorType::La8, ExtendedColorType::Rgb8, ExtendedColorType::Rgba8];

/// A spreadsheet would run a cell that starts like a formula.
pub fn text_cell(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// Quoted, so that a spreadsheet that splits at semicolons or tabs sees no other cells than these.
pub fn csv_text_row(cells: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| text_cell(&cell)))?;
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

pub fn csv_number_row(numbers: &[f32], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(","))
}

/// Of format 1.0, for f32s in two or more dimensions.
pub fn npy_header(shape: &[usize], out: &mut dyn Write) -> io::Result<()> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let sizes = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let text = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({sizes})}}");
    let before = START.len() + size_of::<u16>();
    let length = (before + text.len() + 1).next_multiple_of(NPY_ALIGNMENT) - before;
    out.write_all(&[START, &(length as u16).to_le_bytes(), format!("{text:<0$}\n", length - 1).as_bytes()].concat())
}

/// Images side by side in a near square, with a black line between them.
pub fn png(images: &[f32], [height, width, channels]: [usize; 3], out: &mut dyn Write) -> io::Result<()> {
    let count = images.len() / (height * width * channels);
    let across = (count as f64).sqrt().ceil() as usize;
    let (all_width, all_height) = (across * (width + 1) - 1, count.div_ceil(across) * (height + 1) - 1);
    let mut pixels = vec![0; all_height * all_width * channels];
    for (number, line) in images.chunks(width * channels).enumerate() {
        let (image, y) = (number / height, number % height);
        let (top, left) = (image / across * (height + 1), image % across * (width + 1));
        let target = &mut pixels[((top + y) * all_width + left) * channels..];
        target.iter_mut().zip(line).for_each(|(pixel, &value)| *pixel = to_grey(value));
    }
    let encoder = PngEncoder::new(out);
    encoder.write_image(&pixels, all_width as u32, all_height as u32, COLOURS[channels - 1]).map_err(io::Error::other)
}
