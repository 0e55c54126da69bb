//! The readers, on files as people bring them.
#![cfg(not(target_arch = "wasm32"))]

mod arrays;
mod fuzz;
mod images;
mod limits;
mod tables;
mod text;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use saddle_gan::data::Values;
use saddle_gan::error::Result;
use saddle_gan::read::{Options, Reading, read_paths};
use zip::write::SimpleFileOptions;

type File<'a> = (&'a str, Vec<u8>);

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/read").join(name)
}

/// Reads a folder called "set" that holds these files.
fn read_folder(files: &[File], options: &Options) -> Result<Reading> {
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = root.path().join("set").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    read_paths(&[root.path().join("set")], options)
}

fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Result<Reading> {
    let root = tempfile::tempdir().unwrap();
    std::fs::write(root.path().join(name), bytes).unwrap();
    read_paths(&[root.path().join(name)], options)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Reading> {
    read_with(name, bytes, &Options::default())
}

fn first(limit: usize) -> Options {
    Options { limit: Some(limit), ..Options::default() }
}

#[track_caller]
fn assert_refused(outcome: Result<Reading>, words: &[&str]) {
    let message = outcome.map(|reading| reading.report).expect_err("it should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should say {words:?}");
}

fn numbers(reading: &Reading) -> &[f32] {
    let Values::Numbers(numbers) = &reading.samples.values else { panic!("not numbers: {}", reading.report) };
    numbers
}

fn pixels(reading: &Reading) -> &[u8] {
    let Values::Pixels(pixels) = &reading.samples.values else { panic!("not pixels: {}", reading.report) };
    pixels
}

/// Everything that was left out, by name.
fn left_out(reading: &Reading) -> Vec<&str> {
    let mut names: Vec<&str> =
        reading.report.left_out.iter().flat_map(|group| &group.names).map(|name| &**name).collect();
    names.sort();
    names
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Every other file is stored without compression.
fn zip(files: &[File]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let methods = [zip::CompressionMethod::Deflated, zip::CompressionMethod::Stored];
    for ((name, bytes), &method) in files.iter().zip(methods.iter().cycle()) {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn png(height: u32, width: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(width, height, |x, y| pixel(y, x).into());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn idx(code: u8, sizes: &[u32], body: &[u8]) -> Vec<u8> {
    let sizes = sizes.iter().flat_map(|size| size.to_be_bytes());
    [0, 0, code, sizes.clone().count() as u8 / 4].into_iter().chain(sizes).chain(body.iter().copied()).collect()
}

fn npy(element: &str, is_fortran: bool, shape: &[usize], body: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{element}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat()
}

/// Bytes with no short period.
fn varied(count: usize) -> Vec<u8> {
    (0..count as u32).map(|at| saddle_gan::graph::hash(7, at) as u8).collect()
}
