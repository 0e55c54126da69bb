//! What the start of an IDX, .npy or CIFAR file says of the rest.

use super::element::Element;
use crate::data::split_idx;
use crate::read::report::printable;

/// Enough for any header of these formats, and for the labels of CIFAR's first twenty images.
pub const HEAD_BYTES: usize = 66 << 10;
const MOST_ROW_BYTES: u64 = 64 << 20;
const NPY: &[u8] = b"\x93NUMPY";
const CIFAR_SHAPE: [usize; 3] = [3, 32, 32];
const CIFAR_PIXELS: usize = 3 * 32 * 32;
const CUT_HEADER: &str = "is cut short inside its header";

pub struct Header {
    pub bytes: usize,
    /// Unknown for gzipped CIFAR, which has no header.
    pub rows: Option<u64>,
    /// Of one row.
    pub shape: Vec<usize>,
    pub element: Element,
    /// Whether the first index varies fastest.
    pub is_fortran: bool,
    /// Before each row.
    pub label_bytes: usize,
}

fn idx_element(head: &[u8]) -> Option<Element> {
    let [0, 0, code, 1..=4, ..] = head else { return None };
    let names = [(8, "u1"), (9, "i1"), (11, ">i2"), (12, ">i4"), (13, ">f4"), (14, ">f8")];
    Element::parse(names.iter().find(|(known, _)| known == code)?.1)
}

pub fn has_header(head: &[u8]) -> bool {
    head.starts_with(NPY) || idx_element(head).is_some()
}

impl Header {
    fn new(bytes: usize, sizes: &[u64], element: Element, is_fortran: bool) -> Result<Self, String> {
        let [rows, shape @ ..] = sizes else { return Err("holds one number, not a list of samples".into()) };
        let row_bytes = shape.iter().try_fold(element.bytes as u64, |bytes, &side| bytes.checked_mul(side));
        match row_bytes.filter(|&row| row <= MOST_ROW_BYTES && row.checked_mul(*rows).is_some_and(|all| all < 1 << 62))
        {
            _ if sizes.contains(&0) => Err("holds an empty array".into()),
            None => Err(format!("has the shape {sizes:?}, and a sample may take at most {} MiB", MOST_ROW_BYTES >> 20)),
            Some(_) => {
                let shape = shape.iter().map(|&side| side as usize).collect();
                Ok(Self { bytes, rows: Some(*rows), shape, element, is_fortran, label_bytes: 0 })
            }
        }
    }

    fn idx(head: &[u8], element: Element) -> Result<Self, String> {
        let (sizes, rest) = split_idx(head).ok_or(CUT_HEADER)?;
        Self::new(head.len() - rest.len(), &sizes, element, false)
    }

    /// The header is a Python dictionary, such as {'descr': '<f4', 'fortran_order': False, 'shape': (5, 2), }.
    fn npy(head: &[u8]) -> Result<Self, String> {
        let (start, length) = match head[NPY.len()..] {
            [1, _, low, high, ..] => (10, usize::from(u16::from_le_bytes([low, high]))),
            [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err(CUT_HEADER.into()),
        };
        let text = String::from_utf8_lossy(head[start..].get(..length).ok_or(CUT_HEADER)?).replace('"', "'");
        let damaged = "has a damaged header";
        let after = |key: &str| Some(text.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start());
        let name = after("'descr'").ok_or(damaged)?.strip_prefix('\'').and_then(|rest| rest.split('\'').next());
        let name = name.ok_or("holds records with named fields: save a plain array of numbers")?;
        let element = Element::parse(name)
            .ok_or_else(|| format!("holds values of type {}, not plain numbers", printable(name, 20)))?;
        let sizes = after("'shape'").and_then(|rest| rest.strip_prefix('(')?.split_once(')')).ok_or(damaged)?.0;
        let sizes = sizes.split(',').map(|size| size.trim().trim_end_matches('L')).filter(|size| !size.is_empty());
        let sizes: Vec<u64> = sizes.take(32).map(str::parse).collect::<Result<_, _>>().map_err(|_| damaged)?;
        Self::new(start + length, &sizes, element, after("'fortran_order'").ok_or(damaged)?.starts_with("True"))
    }

    /// CIFAR-10 has one label before each image. CIFAR-100 has two, of which the first is below 20.
    fn cifar(head: &[u8], size: Option<u64>) -> Result<Self, String> {
        let record = |labels: usize| (labels + CIFAR_PIXELS) as u64;
        let is_whole = |labels: usize| size.is_none_or(|size| size > 0 && size % record(labels) == 0);
        let has_labels =
            |labels: usize| head.iter().step_by(labels + CIFAR_PIXELS).all(|&label| usize::from(label) < 10 * labels);
        let label_bytes = [1, 2].into_iter().find(|&labels| is_whole(labels) && has_labels(labels));
        let label_bytes = (label_bytes.or(is_whole(1).then_some(1)))
            .ok_or("is cut short, or is not in CIFAR's binary format of 3,073 bytes an image")?;
        let (rows, shape) = (size.map(|size| size / record(label_bytes)), CIFAR_SHAPE.into());
        Ok(Self { bytes: 0, rows, shape, element: Element::BYTE, is_fortran: false, label_bytes })
    }

    /// `size` is that of the whole file, if it is known. An error is a reason.
    pub fn parse(head: &[u8], size: Option<u64>, extension: &str) -> Result<Self, String> {
        let size = size.or((head.len() < HEAD_BYTES).then_some(head.len() as u64));
        let header = match idx_element(head) {
            _ if head.starts_with(NPY) => Self::npy(head),
            _ if extension == "npy" => Err("is cut short, or is not a .npy file".into()),
            // A dark CIFAR image can start like IDX, but then its sizes make no sense.
            Some(element) if extension == "bin" => match Self::idx(head, element) {
                Ok(idx) if size.is_none() || idx.file_bytes() == size => Ok(idx),
                idx => Self::cifar(head, size).or(idx),
            },
            Some(element) => Self::idx(head, element),
            None => Self::cifar(head, size),
        }?;
        match (size, header.file_bytes()) {
            (Some(size), Some(promised)) if size < promised => {
                Err(format!("is cut short: it has {size} of the {promised} bytes that its header promises"))
            }
            _ => Ok(header),
        }
    }

    pub fn row_bytes(&self) -> usize {
        self.label_bytes + self.element.bytes * self.shape.iter().product::<usize>()
    }

    pub fn file_bytes(&self) -> Option<u64> {
        Some(self.bytes as u64 + self.rows? * self.row_bytes() as u64)
    }
}
