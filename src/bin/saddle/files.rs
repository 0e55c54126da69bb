//! Files that appear whole or not at all, and replace another only when asked to.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use saddle_gan::error::{Error, Result};
use tempfile::NamedTempFile;

pub fn failed(path: &Path, reason: impl ToString) -> Error {
    Error::invalid(path.display().to_string(), reason)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| failed(path, error))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

pub fn check_free(path: &Path, force: bool) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) if !force => Err(failed(path, "already exists. Choose another name, or replace it with --force")),
        _ => Ok(()),
    }
}

/// The file that writing to `path` would replace: a link is followed, and a device or a pipe is left as it is.
pub fn replaced_by(path: &Path) -> Result<PathBuf> {
    match path.metadata() {
        Ok(about) if !about.is_file() => Err(failed(path, "is not a plain file, and cannot be replaced by one")),
        Ok(_) if path.is_symlink() => path.canonicalize().map_err(|error| failed(path, error)),
        _ => Ok(path.into()),
    }
}

/// A file that is still being written, in the folder where it will be.
pub struct Draft {
    pub file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let create = || {
            fs::create_dir_all(folder)?;
            // By default a temporary file is private, and this one is to be like any other.
            tempfile::Builder::new().prefix(".saddle-").make_in(folder, |path| fs::File::create_new(path))
        };
        Ok(Self { file: create().map_err(|error| failed(path, error))?, path: path.into() })
    }

    pub fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self::new(path)?;
        draft.file.write_all(bytes).map_err(|error| failed(path, error)).map(|()| draft)
    }

    fn sync(&self) -> Result<()> {
        self.file.as_file().sync_all().map_err(|error| failed(&self.path, error))
    }

    pub fn replace(self) -> Result<()> {
        self.sync()?;
        self.file.persist(&self.path).map(drop).map_err(|error| failed(&self.path, error.error))
    }

    /// Hands the draft back if that name is taken.
    fn try_name(self, name: &Path) -> Result<Option<Self>> {
        let is_taken = |error: &io::Error| error.kind() == ErrorKind::AlreadyExists;
        match self.file.persist_noclobber(name) {
            Ok(_) => Ok(None),
            Err(refusal) if is_taken(&refusal.error) => Ok(Some(Self { file: refusal.file, path: self.path })),
            Err(refusal) => Err(failed(name, refusal.error)),
        }
    }

    /// Leaves a file of the same name as it is.
    pub fn keep_if_first(self) -> Result<()> {
        let path = self.path.clone();
        self.sync().and_then(|()| self.try_name(&path)).map(drop)
    }

    /// Under the first free name of `run.csv`, `run-2.csv`, and so on.
    pub fn keep_numbered(mut self) -> Result<PathBuf> {
        self.sync()?;
        let (mut name, mut number) = (self.path.clone(), 1);
        while let Some(draft) = self.try_name(&name)? {
            (self, number) = (draft, number + 1);
            let mut numbered = self.path.file_stem().unwrap_or_default().to_owned();
            numbered.push(format!("-{number}"));
            name = self.path.with_file_name(numbered);
            if let Some(extension) = self.path.extension() {
                name.as_mut_os_string().extend([".".as_ref(), extension]);
            }
        }
        Ok(name)
    }
}
