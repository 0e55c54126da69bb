//! Packs a program's steps into dispatches, each with a shader of its own.

use std::collections::BTreeSet;

use super::expression::word;
use super::kernel::function;
use super::template::fill;
use super::tiling::{Tiling, Tuning};
use crate::compile::index::ROW;
use crate::compile::program::{Chain, Kernel, Stage, Step};

/// WebGPU's default limits.
pub const MOST_BANKS: usize = 8;
const MOST_GROUPS: usize = 65_535;

pub struct Dispatch {
    pub source: String,
    /// In binding order.
    pub banks: Vec<usize>,
    pub grid: [u32; 2],
}

pub fn dispatches(step: &Step, tuning: &Tuning) -> Vec<Dispatch> {
    let Step::Stage(stage) = step else {
        let mut shader = Shader::new(*tuning);
        let body = shader.solo(step);
        shader.add_part(1, &body);
        return vec![shader.finish()];
    };
    let mut shaders = Vec::new();
    for chain in &stage.chains {
        with_room(&mut shaders, chain.phases.iter().flatten(), *tuning).add_chain(chain);
    }
    for kernel in &stage.kernels {
        with_room(&mut shaders, [kernel].into_iter(), tuning.fitted(kernel)).add_kernel(kernel);
    }
    shaders.into_iter().map(Shader::finish).collect()
}

/// The last shader if it can take these kernels too, or else a new one.
fn with_room<'s, 'k>(
    shaders: &'s mut Vec<Shader>,
    kernels: impl Iterator<Item = &'k Kernel>,
    tuning: Tuning,
) -> &'s mut Shader {
    let has_room = shaders.last().is_some_and(|last| {
        let mut banks = last.banks.clone();
        banks.extend(kernels.flat_map(|kernel| &kernel.tensors).map(|span| span.bank));
        tuning.packing && tuning.quads == last.tuning.quads && banks.len() <= MOST_BANKS
    });
    if !has_room {
        shaders.push(Shader::new(tuning));
    }
    shaders.last_mut().expect("there is always a shader")
}

struct Shader {
    tuning: Tuning,
    functions: Vec<String>,
    body: String,
    banks: BTreeSet<usize>,
    scratch: usize,
    groups: usize,
}

impl Shader {
    fn new(tuning: Tuning) -> Self {
        Self { tuning, functions: Vec::new(), body: String::new(), banks: BTreeSet::new(), scratch: 0, groups: 0 }
    }

    fn declare(&mut self, kernel: &Kernel, tiling: &Tiling) -> String {
        let name = format!("kernel_{}", self.functions.len());
        let function = function(&name, kernel, tiling);
        self.functions.push(function.code);
        self.scratch = self.scratch.max(function.scratch);
        self.banks.extend(kernel.tensors.iter().map(|span| span.bank));
        name
    }

    /// Gives the next `groups` workgroups to `code`, which sees them numbered from 0 in `part`.
    fn add_part(&mut self, groups: usize, code: &str) {
        let (first, end) = (self.groups, self.groups + groups);
        self.body += &format!("if (group < {end}u) {{\nlet part = group - {first}u;\n{code}return;\n}}\n");
        self.groups = end;
    }

    fn add_kernel(&mut self, kernel: &Kernel) {
        let tiling = Tiling::spread(kernel, &self.tuning);
        let name = self.declare(kernel, &tiling);
        self.add_part(tiling.groups(), &format!("{name}(0u, part, local);\n"));
    }

    fn add_chain(&mut self, chain: &Chain) {
        let band = self.tuning.band.min(chain.samples);
        let phases = chain.phases.iter().map(|phase| self.phase(phase.iter(), |rows| rows / chain.samples * band));
        let code: String = phases.collect();
        self.add_part(chain.samples.div_ceil(band), &code);
    }

    /// One workgroup runs its band of each kernel, then waits until all its threads can see the results.
    fn phase<'k>(&mut self, kernels: impl Iterator<Item = &'k Kernel>, band_rows: impl Fn(usize) -> usize) -> String {
        let call = |kernel: &Kernel| {
            let tiling = Tiling::banded(kernel, &self.tuning, band_rows(kernel.extents()[ROW]));
            let (name, groups) = (self.declare(kernel, &tiling), tiling.groups());
            let release_scratch = if tiling.lanes > 1 { "workgroupBarrier();" } else { "" };
            format!("for (var g = 0u; g < {groups}u; g++) {{ {name}(part, g, local); {release_scratch} }}\n")
        };
        kernels.map(call).collect::<String>() + "storageBarrier();\n"
    }

    /// A whole step inside one workgroup, where a barrier does what would otherwise take a dispatch.
    fn solo(&mut self, step: &Step) -> String {
        match step {
            Step::Stage(Stage { kernels, chains }) => {
                let phases = chains.iter().flat_map(|chain| &chain.phases).chain([kernels]);
                phases.filter(|phase| !phase.is_empty()).map(|phase| self.phase(phase.iter(), |rows| rows)).collect()
            }
            Step::Repeat { times, until, body } => {
                let mut code: String = body.iter().map(|step| self.solo(step)).collect();
                if let Some(until) = until {
                    self.banks.insert(until.bank);
                    // A barrier may only follow a branch that the compiler knows all threads take alike.
                    code += &format!(
                        "if (local == 0u) {{ finished = {}; }}\n",
                        word(until.bank, &format!("{}u", until.offset), self.tuning.quads)
                    );
                    code += "if (workgroupUniformLoad(&finished) != 0u) { break; }\n";
                }
                format!("for (var turn = 0u; turn < {times}u; turn++) {{\n{code}}}\n")
            }
        }
    }

    fn finish(self) -> Dispatch {
        let (element, words) = if self.tuning.quads { ("array<u32, 4>", 4) } else { ("u32", 1) };
        let bind = |(binding, bank): (usize, &usize)| {
            format!(
                "@group(0) @binding({binding}) var<storage, read_write> bank_{bank}: array<{element}, WORDS_{bank} / {words}>;\n"
            )
        };
        let mut declarations: String = self.banks.iter().enumerate().map(bind).collect();
        declarations += &format!("var<workgroup> scratch: array<vec4f, {}>;\n", self.scratch.max(1));
        declarations += "var<workgroup> finished: u32;\n";
        declarations += include_str!("../../shaders/functions.wgsl");
        declarations.extend(self.functions);
        let height = self.groups.div_ceil(MOST_GROUPS);
        let width = self.groups.div_ceil(height);
        let source = fill!(
            "dispatch.wgsl",
            DECLARATIONS = declarations,
            WORKGROUP = self.tuning.workgroup,
            GRID_WIDTH = width,
            BODY = self.body,
        );
        Dispatch { source, banks: self.banks.into_iter().collect(), grid: [width as u32, height as u32] }
    }
}
