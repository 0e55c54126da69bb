//! Formulas as WGSL. Equal expressions are written once, and those that a loop does not change stand before it.
//! Writing a formula for each element of a tile therefore shares its loads, which is all that register tiling is.

use std::collections::HashMap;

use crate::compile::index::{Digit, Index};
use crate::compile::program::{Access, Instruction};
use crate::graph::{Binary, Integer, Unary};
use crate::memory::Span;

#[derive(Clone, Default)]
pub struct Value {
    pub code: String,
    pub in_loop: bool,
    is_float: bool,
    /// For a coordinate: the multiple of four at or below it, if that is known, and how far past it this is.
    pub quad: Option<(Box<Value>, usize)>,
}

impl Value {
    pub fn integer(code: impl Into<String>, in_loop: bool) -> Self {
        Self { code: code.into(), in_loop, is_float: false, quad: None }
    }

    pub fn float(code: impl Into<String>) -> Self {
        Self { code: code.into(), in_loop: true, is_float: true, quad: None }
    }

    pub fn as_float(&self) -> String {
        if self.is_float { self.code.clone() } else { format!("bitcast<f32>({})", self.code) }
    }

    pub fn as_integer(&self) -> String {
        if self.is_float { format!("bitcast<u32>({})", self.code) } else { self.code.clone() }
    }
}

/// A kernel's coordinates on its four axes.
pub type Point = [Value; 4];

pub fn binary(op: Binary, a: &Value, b: &Value) -> String {
    let ((x, y), (i, j)) = ((a.as_float(), b.as_float()), (a.as_integer(), b.as_integer()));
    match op {
        Binary::Add => format!("{x} + {y}"),
        Binary::Sub => format!("{x} - {y}"),
        Binary::Mul => format!("{x} * {y}"),
        Binary::Div => format!("{x} / {y}"),
        Binary::Max => format!("max({x}, {y})"),
        Binary::Min => format!("min({x}, {y})"),
        Binary::Greater => format!("f32({x} > {y})"),
        Binary::Gate(leak) => format!("{y} * select({:e}f, 1.0, {x} > 0.0)", f32::from_bits(leak)),
        Binary::Integer(Integer::Add) => format!("{i} + {j}"),
        Binary::Integer(Integer::Mul) => format!("{i} * {j}"),
        Binary::Integer(Integer::Rem) => format!("{i} % {j}"),
        Binary::Integer(Integer::And) => format!("{i} & {j}"),
        Binary::Integer(Integer::ShiftRight) => format!("{i} >> {j}"),
        Binary::Integer(Integer::Hash) => format!("hash({i}, {j})"),
    }
}

fn unary(op: Unary, a: &Value) -> String {
    let function = match op {
        Unary::Copy => return a.as_integer(),
        Unary::ToFloat => return format!("f32(i32({}))", a.as_integer()),
        Unary::ToInteger => return format!("u32(i32({}))", a.as_float()),
        Unary::Sqrt => "sqrt",
        Unary::Exp => "safe_exp",
        Unary::Log => "log",
        Unary::Tanh => "safe_tanh",
        Unary::Sigmoid => "sigmoid",
        Unary::Softplus => "softplus",
        Unary::Cos => "cos",
        Unary::Floor => "floor",
    };
    format!("{function}({})", a.as_float())
}

/// `x / divisor` for x below `limit`, as a multiplication and a shift where that is exact. Software adapters divide
/// one lane at a time.
pub fn quotient(x: &str, divisor: usize, limit: usize) -> String {
    let (divisor, limit) = (divisor as u64, limit as u64);
    let exact = |shift: u32| {
        let factor = (1u64 << shift).div_ceil(divisor);
        (factor * limit <= 1 << 32 && (factor * divisor - (1 << shift)) * limit < 1 << shift).then_some((factor, shift))
    };
    match (0..32).find_map(exact) {
        Some((1, 0)) => x.into(),
        Some((1, shift)) => format!("({x} >> {shift}u)"),
        Some((factor, shift)) => format!("(({x} * {factor}u) >> {shift}u)"),
        None => format!("({x} / {divisor}u)"),
    }
}

/// One word of a bank.
pub fn word(bank: usize, position: &str, quads: bool) -> String {
    if quads {
        format!("bank_{bank}[({position}) >> 2u][({position}) & 3u]")
    } else {
        format!("bank_{bank}[{position}]")
    }
}

/// Whether each aligned four along an axis is one quad of its bank, and is in bounds or out of them as a whole.
pub fn is_quad_along(axis: usize, access: &Access) -> bool {
    let is_run = |digit: &Digit| (digit.axis, digit.unit, digit.stride, digit.size % 4) == (axis, 1, 1, 0);
    let is_coarse = |digit: &Digit| digit.axis != axis || digit.unit.is_multiple_of(4);
    let Index { offset, digits } = &access.index;
    offset % 4 == 0
        && digits.iter().any(is_run)
        && digits.iter().all(|digit| is_run(digit) || (digit.stride % 4 == 0 && is_coarse(digit)))
        && access.bounds.iter().flat_map(|(coordinate, _)| &coordinate.digits).all(is_coarse)
}

pub struct Writer<'a> {
    prefix: &'static str,
    tensors: &'a [Span],
    extents: [usize; 4],
    quads: bool,
    names: HashMap<String, Value>,
    count: usize,
    pub hoisted: String,
    pub body: String,
}

impl<'a> Writer<'a> {
    pub fn new(prefix: &'static str, tensors: &'a [Span], extents: [usize; 4], quads: bool) -> Self {
        Self {
            prefix,
            tensors,
            extents,
            quads,
            names: HashMap::new(),
            count: 0,
            hoisted: String::new(),
            body: String::new(),
        }
    }

    /// Ends a loop body. The next one can still use what was hoisted.
    pub fn take_body(&mut self) -> String {
        self.names.retain(|_, value| !value.in_loop);
        std::mem::take(&mut self.body)
    }

    pub fn bind(&mut self, code: String, in_loop: bool, is_float: bool) -> Value {
        let declare = |code: &String| {
            self.count += 1;
            let name = format!("{}_{}", self.prefix, self.count);
            *(if in_loop { &mut self.body } else { &mut self.hoisted }) += &format!("let {name} = {code};\n");
            Value { code: name, in_loop, is_float, quad: None }
        };
        self.names.entry(code).or_insert_with_key(declare).clone()
    }

    /// Casts once for all uses, as drivers take time to compile each cast.
    fn float(&mut self, value: &Value) -> Value {
        if value.is_float { value.clone() } else { self.bind(value.as_float(), value.in_loop, true) }
    }

    fn digit(&mut self, digit: &Digit, point: &Point) -> Value {
        let (coordinate, extent) = (&point[digit.axis], self.extents[digit.axis]);
        let mut code = quotient(&coordinate.code, digit.unit, extent);
        if digit.unit * digit.size < extent {
            code =
                format!("({code} - {} * {}u)", quotient(&coordinate.code, digit.unit * digit.size, extent), digit.size);
        }
        let value = self.bind(code, coordinate.in_loop, false);
        match digit.stride {
            1 => value,
            // Negative strides wrap around, and so does their sum.
            stride => self.bind(format!("{} * {}u", value.code, stride as u32), value.in_loop, false),
        }
    }

    fn sum(&mut self, terms: Vec<Value>) -> Option<Value> {
        terms.into_iter().reduce(|a, b| self.bind(format!("{} + {}", a.code, b.code), a.in_loop || b.in_loop, false))
    }

    /// One addition inside the loop for each index: the fixed part and the moving part are summed apart.
    pub fn index(&mut self, index: &Index, base: usize, point: &Point) -> Value {
        let (moving, mut fixed): (Vec<Value>, Vec<Value>) =
            index.digits.iter().map(|digit| self.digit(digit, point)).partition(|value| value.in_loop);
        fixed.push(self.bind(format!("{}u", (base as isize + index.offset) as u32), false, false));
        let parts = [fixed, moving].into_iter().filter_map(|terms| self.sum(terms)).collect();
        self.sum(parts).unwrap_or_default()
    }

    /// Whether the access is in bounds, if it can fail to be.
    pub fn inside(&mut self, access: &Access, point: &Point) -> Option<Value> {
        let checks: Vec<Value> = access
            .bounds
            .iter()
            .map(|(coordinate, limit)| {
                let coordinate = self.index(coordinate, 0, point);
                self.bind(format!("{} < {limit}u", coordinate.code), coordinate.in_loop, false)
            })
            .collect();
        checks.into_iter().reduce(|a, b| self.bind(format!("{} & {}", a.code, b.code), a.in_loop || b.in_loop, false))
    }

    /// The number of the quad that a position lies in. Software adapters shift one lane at a time, so the index is
    /// divided here rather than its value there.
    pub fn quad_index(&mut self, index: &Index, base: usize, point: &Point) -> Value {
        self.index(&index.divide(4).expect("the index runs along quads").0, base / 4, point)
    }

    pub fn load(&mut self, tensor: usize, access: &Access, point: &Point) -> Value {
        let (Span { bank, offset, .. }, mut point) = (self.tensors[tensor], point.clone());
        let along =
            (0..4).find_map(|axis| Some((axis, point[axis].quad.clone().filter(|_| is_quad_along(axis, access))?)));
        let mut at = match &along {
            Some((axis, (first, _))) => {
                point[*axis] = (**first).clone();
                self.quad_index(&access.index, offset, &point)
            }
            None => self.index(&access.index, offset, &point),
        };
        let inside = self.inside(access, &point);
        if let Some(inside) = &inside {
            at = self.bind(format!("select(0u, {}, {})", at.code, inside.code), at.in_loop || inside.in_loop, false);
        }
        let code = match along {
            Some((_, (_, part))) => {
                format!("{}[{part}]", self.bind(format!("bank_{bank}[{}]", at.code), at.in_loop, false).code)
            }
            None => word(bank, &at.code, self.quads),
        };
        let code = inside.map_or(code.clone(), |inside| format!("select(0u, {code}, {})", inside.code));
        self.bind(code, at.in_loop, false)
    }

    /// The value of each instruction at one point.
    pub fn formula(&mut self, formula: &[Instruction], point: &Point, total: &str) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::new();
        for instruction in formula {
            values.push(match *instruction {
                Instruction::Constant(bits) => self.bind(format!("{bits}u"), false, false),
                Instruction::Position(ref index) => self.index(index, 0, point),
                Instruction::Load { tensor, ref access } => self.load(tensor, access, point),
                Instruction::Lookup { tensor, position } => {
                    let (Span { bank, offset, len }, position) = (self.tensors[tensor], &values[position]);
                    let code =
                        word(bank, &format!("{offset}u + min({}, {}u)", position.as_integer(), len - 1), self.quads);
                    self.bind(code, position.in_loop, false)
                }
                Instruction::Unary(op, a) => {
                    let is_float = !matches!(op, Unary::Copy | Unary::ToInteger);
                    self.bind(unary(op, &values[a]), values[a].in_loop, is_float)
                }
                Instruction::Binary(op, a, b) => {
                    let is_float = !matches!(op, Binary::Integer(_));
                    let [a, b] = [a, b].map(|at| if is_float { self.float(&values[at]) } else { values[at].clone() });
                    self.bind(binary(op, &a, &b), a.in_loop || b.in_loop, is_float)
                }
                Instruction::Total => Value::float(total),
            });
        }
        values
    }
}
