//! One kernel as a WGSL function `(band, group, local)`, from the template that its tiling calls for.

use super::expression::{Point, Value, Writer, binary, quotient, word};
use super::template::fill;
use super::tiling::{Tiling, reads_along_depth};
use crate::compile::index::{DEPTH, Index, ROW};
use crate::compile::program::{Fold, Kernel, Store};
use crate::memory::Span;

pub struct Function {
    pub code: String,
    /// The workgroup memory that it needs, in `vec4f`s.
    pub scratch: usize,
}

pub fn function(name: &str, kernel: &Kernel, tiling: &Tiling) -> Function {
    let source = Source { name, kernel, tiling };
    match (&kernel.fold, tiling.block) {
        (Some(fold), Some(block)) => source.staged(fold, block),
        (Some(fold), None) if tiling.lanes > 1 => source.lanes(fold),
        _ => source.tile(),
    }
}

pub(super) fn total(row: usize, column: usize) -> String {
    format!("total_{row}_{column}")
}

pub(super) fn point(row: &Value, column: &Value, depth: &Value) -> Point {
    [Value::integer("plane", false), row.clone(), column.clone(), depth.clone()]
}

/// A tile may hang over the edge. It then repeats the last row or column, which is not stored again.
pub(super) fn clamped(writer: &mut Writer, first: &str, offset: usize, extent: usize) -> Value {
    writer.bind(format!("min({first} + {offset}u, {}u)", extent - 1), false, false)
}

pub(super) struct Source<'a> {
    pub name: &'a str,
    pub kernel: &'a Kernel,
    pub tiling: &'a Tiling,
}

impl Source<'_> {
    fn tile(&self) -> Function {
        let code = fill!(
            "tile.wgsl",
            NAME = self.name,
            WORKGROUP = self.tiling.workgroup,
            ITEMS = self.tiling.items(),
            PLACE = self.place(),
            FOLD = self.kernel.fold.as_ref().map_or(String::new(), |fold| self.fold(fold, "0u")),
            FINISH = self.finish(),
        );
        Function { code, scratch: 0 }
    }

    fn lanes(&self, fold: &Fold) -> Function {
        let Tiling { workgroup, lanes, tile, .. } = *self.tiling;
        let (slots, mut totals) = (workgroup / lanes, self.elements().map(|(i, j)| total(i, j)).collect::<Vec<_>>());
        totals.resize(totals.len().next_multiple_of(4), "0.0".into());
        let quads = totals.len() / 4;
        let share = |(n, quad): (usize, &[String])| format!("scratch[parts + {n}u] = vec4f({});\n", quad.join(", "));
        let (slot, lane) = match reads_along_depth(self.kernel) {
            true => (format!("local / {lanes}u"), format!("local % {lanes}u")),
            false => (format!("local % {slots}u"), format!("local / {slots}u")),
        };
        let mut writer = self.epilogue_writer();
        let epilogue = self.epilogue(&mut writer, &[(Value::integer("column", false), "total".into(), None)]);
        let code = fill!(
            "lanes.wgsl",
            NAME = self.name,
            WORKGROUP = workgroup,
            ITEMS = self.tiling.items(),
            SLOTS = slots,
            LANES = lanes,
            SLOT = slot,
            LANE = lane,
            QUADS = quads,
            TILE = tile[0] * tile[1],
            TILE_COLUMNS = tile[1],
            COLUMN_STEP = self.column_step(),
            COLUMNS = self.kernel.columns,
            PLACE = self.place(),
            FOLD = self.fold(fold, "lane"),
            SHARE = totals.chunks(4).enumerate().map(share).collect::<String>(),
            START = format!("{:e}f", fold.reduction.start()),
            COMBINE = binary(fold.reduction.step(), &Value::float("total"), &Value::float("part")),
            EPILOGUE = writer.hoisted + &epilogue,
        );
        Function { code, scratch: workgroup * quads }
    }

    pub fn elements(&self) -> impl Iterator<Item = (usize, usize)> {
        let [rows, columns] = self.tiling.tile;
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }

    /// Unless a thread reads four at once, a tile's columns lie apart, so that neighbouring threads read neighbours.
    fn column_step(&self) -> usize {
        if self.tiling.block.is_some() || self.tiling.quads { 1 } else { self.tiling.tiles[1] }
    }

    /// Where tile number `item` lies.
    fn place(&self) -> String {
        let Tiling { band_rows, tile, tiles: [row_tiles, column_tiles], .. } = *self.tiling;
        let limit = self.tiling.groups() * self.tiling.workgroup;
        format!(
            "let tile_row = {};
            let plane = {};
            let first_row = band * {band_rows}u + (tile_row - plane * {row_tiles}u) * {}u;
            let first_column = (item - tile_row * {column_tiles}u) * {}u;
            let row_end = min((band + 1u) * {band_rows}u, {}u);",
            quotient("item", column_tiles, limit),
            quotient("item", row_tiles * column_tiles, limit),
            tile[0],
            if self.tiling.quads { tile[1] } else { 1 },
            self.kernel.extents()[ROW],
        )
    }

    /// The tile's rows (side 0) or columns (side 1).
    fn coordinates(&self, writer: &mut Writer, side: usize) -> Vec<Value> {
        let (first, step, extent) =
            [("first_row", 1, self.kernel.extents()[ROW]), ("first_column", self.column_step(), self.kernel.columns)]
                [side];
        let sizes = [self.tiling.tile[side], extent, [self.tiling.band_rows, 0][side]];
        let coordinate = |number: usize| {
            let mut coordinate = clamped(writer, first, number * step, extent);
            if self.tiling.quads && sizes.iter().all(|size| size.is_multiple_of(4)) {
                coordinate.quad = Some((clamped(writer, first, number / 4 * 4, extent - 3).into(), number % 4));
            }
            coordinate
        };
        (0..self.tiling.tile[side]).map(coordinate).collect()
    }

    pub fn totals(&self, fold: &Fold) -> String {
        self.elements().map(|(i, j)| format!("var {} = {:e}f;\n", total(i, j), fold.reduction.start())).collect()
    }

    /// The loop along the depth, from step `lane`.
    fn fold(&self, fold: &Fold, lane: &str) -> String {
        let (Tiling { lanes, unroll, quads, .. }, depth) = (*self.tiling, fold.extents[DEPTH]);
        let mut writer = Writer::new("f", &self.kernel.tensors, fold.extents, self.tiling.quads);
        let [rows, columns] = [0, 1].map(|side| self.coordinates(&mut writer, side));
        let mut write_loop = |unroll: usize| {
            let step = |turn: usize| {
                let mut step = writer.bind(format!("k + {}u", turn * lanes), true, false);
                step.quad = (quads && lanes == 1 && unroll == 4).then(|| (Value::integer("k", true).into(), turn));
                step
            };
            let steps: Vec<Value> = (0..unroll).map(step).collect();
            // An element takes all its steps at once, so that its sum stays in a register even where the tile cannot.
            for (i, j) in self.elements() {
                let mut sum = Value::float(total(i, j));
                for step in &steps {
                    let values = writer.formula(&fold.formula, &point(&rows[i], &columns[j], step), "");
                    for &term in &fold.terms {
                        sum = writer.bind(binary(fold.reduction.step(), &sum, &values[term]), true, true);
                    }
                }
                writer.body += &format!("{} = {};\n", total(i, j), sum.code);
            }
            let body = writer.take_body();
            format!("for (; k < {}u; k += {}u) {{\n{body}}}\n", depth - (unroll - 1) * lanes, unroll * lanes)
        };
        let mut loops = write_loop(unroll);
        if unroll > 1 && depth % (unroll * lanes) != 0 {
            loops += &write_loop(1);
        }
        format!("{}{}var k = {lane};\n{loops}", self.totals(fold), writer.hoisted)
    }

    fn epilogue_writer(&self) -> Writer<'_> {
        Writer::new("e", &self.kernel.tensors, [1, self.kernel.rows, self.kernel.columns, 1], self.tiling.quads)
    }

    pub fn finish(&self) -> String {
        let ([tile_rows, tile_columns], width) = (self.tiling.tile, self.kernel.columns);
        let (mut writer, step) = (self.epilogue_writer(), self.column_step());
        let column = |(j, column): (usize, Value)| {
            let reach = if step == 1 { self.tiling.tiles[1] * tile_columns } else { (j + 1) * step };
            let may_overhang = self.tiling.block.is_some() || reach > width;
            (column, format!("picked_{j}"), may_overhang.then(|| format!("first_column + {}u < {width}u", j * step)))
        };
        let columns: Vec<_> = self.coordinates(&mut writer, 1).into_iter().enumerate().map(column).collect();
        let epilogue = self.epilogue(&mut writer, &columns);
        let each_column = |line: &dyn Fn(usize) -> String| (0..tile_columns).map(line).collect::<String>();
        let case =
            |i: usize| format!("case {i}u: {{\n{}}}\n", each_column(&|j| format!("picked_{j} = {};\n", total(i, j))));
        let pick = self.kernel.fold.as_ref().map_or(String::new(), |_| {
            let first = each_column(&|j| format!("var picked_{j} = {};\n", total(0, j)));
            format!("{first}switch turn {{\n{}default: {{}}\n}}", (1..tile_rows).map(case).collect::<String>())
        });
        fill!("finish.wgsl", HOISTED = writer.hoisted, TILE_ROWS = tile_rows, PICK = pick, EPILOGUE = epilogue)
    }

    /// Computes and stores some columns of `row`: each with its total, and the condition on which it exists.
    fn epilogue(&self, writer: &mut Writer, columns: &[(Value, String, Option<String>)]) -> String {
        let (kernel, none) = (self.kernel, Value::default());
        let (mut row, mut opening) = (Value::integer("row", true), "{".to_string());
        if let Some(fold) = &kernel.fold {
            let (mut mapper, at) = (Writer::new("r", &[], fold.extents, false), point(&row, &none, &none));
            row = Value::integer(mapper.index(&fold.result_row.index, 0, &at).code, true);
            let condition =
                mapper.inside(&fold.result_row, &at).map_or(String::new(), |inside| format!("if ({})", inside.code));
            opening = format!("{}{}{condition} {{", mapper.hoisted, mapper.body);
        }
        let values: Vec<Vec<Value>> = columns
            .iter()
            .map(|(column, total, _)| writer.formula(&kernel.epilogue, &point(&row, column, &none), total))
            .collect();
        let mut stores = String::new();
        for (j, (column, _, exists)) in columns.iter().enumerate() {
            let store_line = |store: &Store| {
                let (Span { bank, offset, .. }, value) =
                    (kernel.tensors[store.tensor], |j: usize| values[j][store.value].as_integer());
                let (identity, at) = (Index::identity(kernel.rows, kernel.columns), point(&row, column, &none));
                match (&column.quad, store.offset) {
                    (Some((_, 0)), None) => {
                        let quad = writer.quad_index(&identity, offset, &at).code;
                        format!("bank_{bank}[{quad}] = array({});\n", [j, j + 1, j + 2, j + 3].map(value).join(", "))
                    }
                    (Some(_), None) => String::new(),
                    (_, by) => {
                        let by = by.map_or(String::new(), |by| format!(" + {}", values[j][by].as_integer()));
                        let position = writer.index(&identity, offset, &at).code + &by;
                        format!("{} = {};\n", word(bank, &position, self.tiling.quads), value(j))
                    }
                }
            };
            let lines: String = kernel.stores.iter().map(store_line).collect();
            stores += &exists
                .as_ref()
                .filter(|_| !lines.is_empty())
                .map_or(lines.clone(), |exists| format!("if ({exists}) {{\n{lines}}}\n"));
        }
        format!("{opening}\n{}{stores}}}", writer.take_body())
    }
}
