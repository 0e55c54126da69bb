//! The header of the IDX format, as MNIST has it.

/// The size along each dimension and the bytes after the header, unless the file ends inside that.
pub fn split_idx(file: &[u8]) -> Option<(Vec<u64>, &[u8])> {
    let (&[.., rank], rest) = file.split_first_chunk::<4>()?;
    let (sizes, body) = rest.split_at_checked(4 * usize::from(rank))?;
    Some((sizes.as_chunks().0.iter().map(|&size| u32::from_be_bytes(size).into()).collect(), body))
}
