//! Positions in a tensor, as functions of a kernel's coordinates.

/// A kernel's axes. It makes a rows × columns result; a reduction also runs along `DEPTH`; and the input gradient of a
/// strided convolution may have a `PLANE` for each position within the stride, as a split fold has for each of its parts.
pub const PLANE: usize = 0;
pub const ROW: usize = 1;
pub const COLUMN: usize = 2;
pub const DEPTH: usize = 3;

/// The term `(coordinate[axis] / unit % size) * stride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digit {
    pub axis: usize,
    pub unit: usize,
    pub size: usize,
    pub stride: isize,
}

impl Digit {
    #[inline(always)]
    pub fn at(&self, coordinate: usize) -> isize {
        // Most digits are a whole axis, and division is slow.
        let value =
            if self.unit == 1 && coordinate < self.size { coordinate } else { coordinate / self.unit % self.size };
        value as isize * self.stride
    }
}

/// A sum of digits, kept in one canonical form so that equal indices compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index {
    pub offset: isize,
    pub digits: Vec<Digit>,
}

impl Index {
    fn new(offset: isize, unordered: Vec<Digit>) -> Self {
        let mut digits: Vec<Digit> = Vec::new();
        for digit in unordered.into_iter().filter(|digit| digit.size > 1 && digit.stride != 0) {
            digits.insert(digits.partition_point(|other| *other < digit), digit);
        }
        digits.dedup_by(|high, low| {
            let continues = high.axis == low.axis
                && high.unit == low.unit * low.size
                && high.stride == low.stride * low.size as isize;
            if continues {
                low.size *= high.size;
            }
            continues
        });
        Self { offset, digits }
    }

    pub fn constant(offset: isize) -> Self {
        Self { offset, digits: Vec::new() }
    }

    /// The coordinates that an axis has when it is read as a row-major array of these sizes.
    pub fn unravel<const N: usize>(axis: usize, sizes: [usize; N]) -> [Self; N] {
        std::array::from_fn(|i| {
            Self::new(0, vec![Digit { axis, unit: sizes[i + 1..].iter().product(), size: sizes[i], stride: 1 }])
        })
    }

    pub fn axis(axis: usize, size: usize) -> Self {
        Self::new(0, vec![Digit { axis, unit: 1, size, stride: 1 }])
    }

    /// The position of a kernel's own element.
    pub fn identity(rows: usize, columns: usize) -> Self {
        Self::axis(ROW, rows).times(columns as isize).plus(&Self::axis(COLUMN, columns))
    }

    /// The row-major position of `coordinates` in an array of `shape`.
    pub fn ravel(coordinates: &[Self], shape: &[usize]) -> Self {
        let step = |sum: Self, (coordinate, &size): (&Self, &usize)| sum.times(size as isize).plus(coordinate);
        coordinates.iter().zip(shape).fold(Self::default(), step)
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(self.offset + other.offset, [&self.digits[..], &other.digits[..]].concat())
    }

    pub fn shifted(&self, by: isize) -> Self {
        Self { offset: self.offset + by, digits: self.digits.clone() }
    }

    pub fn times(&self, factor: isize) -> Self {
        let digits = self.digits.iter().map(|&digit| Digit { stride: digit.stride * factor, ..digit });
        Self::new(self.offset * factor, digits.collect())
    }

    /// The least and the greatest value.
    pub fn range(&self) -> (isize, isize) {
        self.digits.iter().fold((self.offset, self.offset), |(least, greatest), digit| {
            let reach = (digit.size as isize - 1) * digit.stride;
            (least + reach.min(0), greatest + reach.max(0))
        })
    }

    /// Quotient and remainder, where both are sums of digits.
    pub fn divide(&self, divisor: usize) -> Option<(Self, Self)> {
        let by = divisor as isize;
        let (mut high, mut low) = (Vec::new(), Vec::new());
        for &digit in &self.digits {
            let low_size = (by / digit.stride).unsigned_abs();
            if digit.stride % by == 0 {
                high.push(Digit { stride: digit.stride / by, ..digit });
            } else if digit.stride > 0 && by % digit.stride == 0 && digit.size % low_size == 0 {
                low.push(Digit { size: low_size, ..digit });
                high.push(Digit { unit: digit.unit * low_size, size: digit.size / low_size, stride: 1, ..digit });
            } else {
                low.push(digit);
            }
        }
        let remainder = Self::new(self.offset.rem_euclid(by), low);
        let (least, greatest) = remainder.range();
        (least >= 0 && greatest < by).then(|| (Self::new(self.offset.div_euclid(by), high), remainder))
    }

    /// The coordinates of this position in a row-major array of `shape`, where they are sums of digits.
    pub fn coordinates(&self, shape: &[usize]) -> Option<Vec<Self>> {
        let mut rest = self.clone();
        let mut coordinates = vec![Self::default(); shape.len()];
        for (coordinate, &size) in coordinates.iter_mut().zip(shape).rev() {
            (rest, *coordinate) = rest.divide(size)?;
        }
        Some(coordinates)
    }

    /// With `axis` cut short to `extent`, and the number of whole extents counted along `outer`.
    pub fn carried(&self, axis: usize, extent: usize, outer: usize) -> Option<Self> {
        let mut digits = Vec::new();
        for &digit in &self.digits {
            let low = extent / digit.unit;
            if digit.axis != axis || extent.is_multiple_of(digit.unit * digit.size) {
                digits.push(digit);
            } else if digit.unit.is_multiple_of(extent) {
                digits.push(Digit { axis: outer, unit: digit.unit / extent, ..digit });
            } else if extent.is_multiple_of(digit.unit) && digit.size.is_multiple_of(low) {
                digits.push(Digit { size: low, ..digit });
                digits.push(Digit {
                    axis: outer,
                    unit: 1,
                    size: digit.size / low,
                    stride: digit.stride * low as isize,
                });
            } else {
                return None;
            }
        }
        Some(Self::new(self.offset, digits))
    }

    pub fn on(&self, axis: usize) -> impl Iterator<Item = &Digit> {
        self.digits.iter().filter(move |digit| digit.axis == axis)
    }

    pub fn uses(&self, axis: usize) -> bool {
        self.on(axis).next().is_some()
    }

    /// What one coordinate adds to the index.
    pub fn part(&self, axis: usize, coordinate: usize) -> isize {
        self.on(axis).map(|digit| digit.at(coordinate)).sum()
    }

    /// What the first step along an axis adds.
    pub fn stride(&self, axis: usize) -> isize {
        self.part(axis, 1)
    }

    /// The stride, if every step along an axis of this extent adds the same.
    pub fn even_stride(&self, axis: usize, extent: usize) -> Option<isize> {
        self.on(axis).next().map_or(Some(0), |digit| (digit.size == extent).then_some(digit.stride))
    }
}
