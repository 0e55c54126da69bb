//! Files and folders on a disk, and images decoded by the `image` crate.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{GivenFile, Options, Picture, Platform, Reading};
use crate::error::{Error, Result};

#[derive(Default)]
struct Disk {
    paths: Vec<PathBuf>,
    files: Vec<GivenFile>,
    /// Links can lead to a folder twice, or round in a circle.
    folders: HashSet<PathBuf>,
}

impl Disk {
    fn add(&mut self, path: &Path, name: String) -> Result<()> {
        let fault = |error: io::Error| Error::invalid(path.display().to_string(), error);
        let metadata = fs::metadata(path).ok();
        if metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
            if self.folders.insert(path.canonicalize().map_err(fault)?) {
                for child in fs::read_dir(path).map_err(fault)? {
                    let child = child.map_err(fault)?;
                    self.add(&child.path(), format!("{name}/{}", child.file_name().display()))?;
                }
            }
        } else {
            // A pipe or a broken link counts as empty, and so is never opened.
            let size = metadata.filter(fs::Metadata::is_file).map_or(0, |metadata| metadata.len());
            self.paths.push(path.into());
            self.files.push(GivenFile { name, size });
        }
        Ok(())
    }
}

impl Platform for Disk {
    async fn read(&self, file: usize, range: Range<u64>) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.paths[file])?, vec![0; (range.end - range.start) as usize]);
        file.seek(SeekFrom::Start(range.start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    async fn decode(&self, file: &[u8]) -> Option<Picture<'static>> {
        let mut decoder = ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?.into_decoder().ok()?;
        // The header that was checked is not the only place where a damaged file gives a size.
        Picture::is_within_limit(decoder.dimensions().1 as usize, decoder.dimensions().0 as usize).then_some(())?;
        let orientation = decoder.orientation().ok()?;
        let mut image = DynamicImage::from_decoder(decoder).ok()?;
        image.apply_orientation(orientation);
        let size = [image.height() as usize, image.width() as usize];
        Some(Picture { size, channels: 4, bytes: image.into_rgba8().into_raw().into() })
    }

    fn progress(&self, _share: f64) {}
}

/// Reads files, zips and everything inside folders.
pub fn read_paths(paths: &[PathBuf], options: &Options) -> Result<Reading> {
    let mut disk = Disk::default();
    for path in paths {
        let fault = |reason: String| Error::invalid(path.display().to_string(), reason);
        let metadata = fs::metadata(path).map_err(|error| fault(error.to_string()))?;
        if !metadata.is_file() && !metadata.is_dir() {
            return Err(fault("is not a file or a folder".into()));
        }
        let whole = path.canonicalize().map_err(|error| fault(error.to_string()))?;
        let before = disk.files.len();
        disk.add(path, path.file_name().or(whole.file_name()).unwrap_or_default().display().to_string())?;
        if disk.files.len() == before && paths.len() == 1 {
            return Err(fault("is an empty folder".into()));
        }
    }
    pollster::block_on(super::read(&disk, &disk.files, options)).map_err(|refusal| refusal.error)
}
