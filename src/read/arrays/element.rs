//! The types of number that arrays hold.

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    pub class: Class,
    pub bytes: usize,
    is_big_endian: bool,
}

fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let size = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

impl Element {
    pub const BYTE: Self = Self { class: Class::Unsigned, bytes: 1, is_big_endian: false };

    /// From NumPy's spelling, such as "<f4".
    pub fn parse(name: &str) -> Option<Self> {
        let (class, bytes) = match *name.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            [b'b', b'1'] => (Class::Bool, b'1'),
            [b'u', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Class::Unsigned, bytes),
            [b'i', bytes @ (b'1' | b'2' | b'4' | b'8')] => (Class::Signed, bytes),
            [b'f', bytes @ (b'2' | b'4' | b'8')] => (Class::Float, bytes),
            _ => return None,
        };
        Some(Self { class, bytes: usize::from(bytes - b'0'), is_big_endian: name.starts_with('>') && bytes > b'1' })
    }

    fn value<const BYTES: usize>(self, bytes: &[u8; BYTES]) -> f64 {
        let (mut word, spare) = ([0; 8], 64 - 8 * BYTES);
        word[..BYTES].copy_from_slice(bytes);
        let bits = if self.is_big_endian { u64::from_be_bytes(word) >> spare } else { u64::from_le_bytes(word) };
        match (self.class, BYTES) {
            (Class::Bool | Class::Unsigned, _) => bits as f64,
            (Class::Signed, _) => ((bits << spare) as i64 >> spare) as f64,
            (Class::Float, 2) => from_half(bits as u16),
            (Class::Float, 4) => f32::from_bits(bits as u32).into(),
            (Class::Float, _) => f64::from_bits(bits),
        }
    }

    /// Replaces `values` by the numbers in `bytes`.
    pub fn decode(self, bytes: &[u8], values: &mut Vec<f32>) {
        values.clear();
        match self.bytes {
            1 => values.extend(bytes.as_chunks::<1>().0.iter().map(|bytes| self.value(bytes) as f32)),
            2 => values.extend(bytes.as_chunks::<2>().0.iter().map(|bytes| self.value(bytes) as f32)),
            4 => values.extend(bytes.as_chunks::<4>().0.iter().map(|bytes| self.value(bytes) as f32)),
            _ => values.extend(bytes.as_chunks::<8>().0.iter().map(|bytes| self.value(bytes) as f32)),
        }
    }
}
