//! Orders kernels into as few stages as their dependencies allow.

use super::fuse::{Fusion, Group};
use super::index::{COLUMN, DEPTH, Index, PLANE, ROW};
use super::program::Access;
use super::split::Splitting;

/// What a back end wants of a schedule.
#[derive(Clone, Copy, Debug)]
pub enum Schedule {
    /// One kernel a stage, each soon after its inputs, while they are still in cache.
    Serial,
    /// Few stages. Kernels with at most `chain_work` terms a sample may be chained.
    Parallel { chain_work: usize, splitting: Option<Splitting> },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub stage: usize,
    /// The position in a chain, for a kernel that is in one.
    pub phase: Option<usize>,
}

/// Every group, after its sources.
fn depth_first(fusion: &Fusion) -> Vec<usize> {
    fn visit(fusion: &Fusion, group: usize, order: &mut Vec<usize>) {
        if !order.contains(&group) {
            fusion.sources(&fusion.groups[group]).into_iter().for_each(|source| visit(fusion, source, order));
            order.push(group);
        }
    }
    let mut order = Vec::new();
    (0..fusion.groups.len()).for_each(|group| visit(fusion, group, &mut order));
    order
}

fn can_chain(group: &Group, chain_work: usize) -> bool {
    let terms = group.fold.as_ref().map_or(Some(group.columns), |fold| {
        (fold.extents[PLANE] == 1).then(|| fold.extents[COLUMN].saturating_mul(fold.extents[DEPTH]))
    });
    let is_light = terms.is_some_and(|terms| terms.saturating_mul(group.rows / group.samples) <= chain_work);
    is_light && group.samples > 1 && group.rows.is_multiple_of(group.samples) && group.waits_for.is_empty()
}

/// Whether each of the group's samples reads only the same sample of a tensor of this size.
fn is_local(group: &Group, size: usize, access: Option<&Access>) -> bool {
    let [sample, _] = Index::unravel(ROW, [group.samples, group.rows / group.samples]);
    access.and_then(|access| access.index.divide(size / group.samples)).is_some_and(|(read, _)| read == sample)
}

pub fn schedule(fusion: &Fusion, schedule: Schedule) -> Vec<Slot> {
    let groups = &fusion.groups;
    let mut slots = vec![Slot::default(); groups.len()];
    for (position, current) in depth_first(fusion).into_iter().enumerate() {
        let Schedule::Parallel { chain_work, .. } = schedule else {
            slots[current].stage = position;
            continue;
        };
        let (group, sources) = (&groups[current], fusion.sources(&groups[current]));
        let chains_to = |source: usize| {
            let mut read = group.reads().filter(|&(tensor, _)| fusion.maker[tensor] == Some(source));
            can_chain(group, chain_work)
                && can_chain(&groups[source], chain_work)
                && groups[source].samples == group.samples
                && read.all(|(tensor, access)| is_local(group, fusion.sizes[tensor], access))
        };
        let stage = sources.iter().map(|&s| slots[s].stage + usize::from(!chains_to(s))).max().unwrap_or(0);
        slots[current].stage = stage;
        for source in sources {
            if slots[source].stage == stage {
                let phase = *slots[source].phase.get_or_insert(0) + 1;
                slots[current].phase = slots[current].phase.max(Some(phase));
            }
        }
    }
    slots
}
