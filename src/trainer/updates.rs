//! The two programs of training: the critic's update and the generator's.

use super::history::{History, Origin};
use super::model::Model;
use crate::compile::Goals;
use crate::compile::program::Program;
use crate::device::Device;
use crate::graph::{Graph, Key, Tensor};
use crate::objectives::Losses;
use crate::random::Purpose;

pub fn generator_key<'g>(model: &Model, graph: &'g Graph) -> Key<'g> {
    model.key(graph, Purpose::GeneratorBatches).at(model.step(graph))
}

pub fn critic_loss<'g>(losses: &Losses<'g>) -> Tensor<'g> {
    losses.critic.iter().fold(losses.generator.graph.scalar(0.0), |sum, &(_, term)| sum + term)
}

/// The critic's update and the generator's.
pub fn compile(model: &Model, history: &mut History, device: &mut Device) -> [Program; 2] {
    [critic_update(model, history, device), generator_update(model, history, device)]
}

/// Empty for the kernel oracle, which is a formula.
fn critic_update(model: &Model, history: &mut History, device: &mut Device) -> Program {
    let (graph, mut goals) = (&Graph::default(), Goals::default());
    let (step, mut program) = (model.step(graph), Program::default());
    if let Some(critic) = &model.critic {
        let losses = model.losses(model.key(graph, Purpose::CriticBatches).at(graph.state(&critic.updates)), None);
        critic.descend(graph, critic_loss(&losses), model.rate(graph, critic), &mut goals);
        history.record(&losses.critic, Origin::CriticLoss, step, &mut goals, &mut device.memory);
        history.record(&losses.critic_reports, Origin::Critic, step, &mut goals, &mut device.memory);
    }
    if let Some(oracle) = &model.oracle {
        let gamma = model.knob(graph, "objective.gamma");
        program = oracle.solve(model.samples(generator_key(model, graph))[1], gamma, device);
        history.record(&oracle.reports(gamma), Origin::Critic, step, &mut goals, &mut device.memory);
    }
    program.steps.extend(device.compile(graph, &goals).steps);
    program
}

fn generator_update(model: &Model, history: &mut History, device: &mut Device) -> Program {
    let (graph, mut goals) = (&Graph::default(), Goals::default());
    let losses = model.losses(generator_key(model, graph), model.oracle.as_ref());
    model.generator.descend(graph, losses.descend, model.rate(graph, &model.generator), &mut goals);
    let reports = [vec![("generator_loss", losses.generator)], losses.generator_reports].concat();
    history.record(&reports, Origin::Generator, model.step(graph), &mut goals, &mut device.memory);
    device.compile(graph, &goals)
}
