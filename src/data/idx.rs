//! Reads bytes in the IDX format, as MNIST has them.

use crate::error::{Error, Result};

/// The size along each of two to four dimensions, and the bytes.
pub fn read_idx<'a>(name: &str, file: &'a [u8]) -> Result<(Vec<usize>, &'a [u8])> {
    let refuse = |reason: &str| Error::invalid(name, reason);
    let [0, 0, 8, rank @ 2..=4, rest @ ..] = file else {
        return Err(refuse("is not an IDX file of bytes in two to four dimensions"));
    };
    let (header, bytes) = rest.split_at_checked(4 * usize::from(*rank)).ok_or(refuse("ends inside its header"))?;
    let sizes: Vec<usize> = header.as_chunks().0.iter().map(|&size| u32::from_be_bytes(size) as usize).collect();
    match sizes.iter().try_fold(1usize, |count, &size| count.checked_mul(size)) {
        Some(count) if count == bytes.len() && count > 0 => Ok((sizes, bytes)),
        _ => Err(refuse(&format!("holds {} bytes, but its header promises {sizes:?}", bytes.len()))),
    }
}
