"""Times the five workloads in PyTorch, eager and as CUDA graphs, beside Saddle's native step on the same GPU."""

import argparse
import json
import math
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

ROOT = Path(__file__).parent.parent
SPECS = json.loads((ROOT / "bench/peers/workloads.json").read_text())
Step = Callable[[], Tensor]


def network(layers: list[dict], shape: list[int], leak: float) -> nn.Module:
    """From flat samples of `shape` to flat outputs."""
    modules: list[nn.Module] = [nn.Unflatten(1, shape)]
    for layer in layers:
        if "dense" in layer:
            out = layer["dense"] if isinstance(layer["dense"], list) else [layer["dense"]]
            modules += [nn.Flatten(), nn.Linear(math.prod(shape), math.prod(out)), nn.Unflatten(1, out)]
        elif "conv" in layer:
            out = [layer["conv"], shape[1] // 2, shape[2] // 2]
            modules.append(nn.Conv2d(shape[0], out[0], 4, 2, 1))
        else:
            out = [layer["deconv"], shape[1] * 2, shape[2] * 2]
            modules.append(nn.ConvTranspose2d(shape[0], out[0], 4, 2, 1))
        modules += {"none": [], "tanh": [nn.Tanh()], None: [nn.LeakyReLU(leak)]}[layer.get("act")]
        shape = out
    return nn.Sequential(*modules, nn.Flatten())


def adversarial(spec: dict, draw_real: Step) -> Step:
    n, loss, adam = spec["batch"], spec["loss"], spec["adam"]
    generator = network(spec["generator"], [spec["latent"]], spec["leak"])
    critic = network(spec["critic"], spec.get("image", [spec["dim"]]), spec["leak"])
    settings = {"lr": adam["lr"], "betas": (adam["beta1"], adam["beta2"]), "eps": adam["eps"]}
    optimizers = {
        net: torch.optim.Adam(net.parameters(), fused=True, capturable=True, **settings) for net in (generator, critic)
    }
    is_fogan = loss["kind"] == "fogan"

    def descend(net: nn.Module, value: Tensor) -> Tensor:
        optimizers[net].zero_grad()
        value.backward(inputs=list(net.parameters()))
        optimizers[net].step()
        return value.detach()

    def mix(real: Tensor, fake: Tensor) -> Tensor:
        return torch.lerp(real, fake, torch.empty(n, 1).uniform_(*loss["mix"]))

    def critic_loss() -> Tensor:
        with torch.no_grad():
            real, fake = draw_real(), generator(torch.randn(n, spec["latent"]))
        mixed = mix(real, fake).requires_grad_()
        at_mixed = critic(mixed)
        slope = torch.autograd.grad(at_mixed.sum(), mixed, create_graph=True)[0].norm(dim=1)
        if not is_fogan:
            at_real, at_fake = critic(torch.cat([real, fake])).chunk(2)
            return (at_fake - at_real).mean() + loss["penalty"] * (slope - 1).square().mean()
        at_real = critic(real)
        with torch.no_grad():
            towards = real[None] - mixed[:, None]
            nearness = (towards.square().sum(2) + spec["distEps"]).rsqrt()
            pull = torch.bmm(((at_real.T - at_mixed) * nearness**3)[:, None], towards)
            target = pull.norm(dim=(1, 2)) / nearness.sum(1)
        lag = (at_mixed - at_real)[:, 0]
        return (lag + loss["pair"] * lag.square() * nearness.diagonal() + loss["penalty"] * (slope - target) ** 2).mean()

    def step() -> Tensor:
        descend(critic, critic_loss())
        fake = generator(torch.randn(n, spec["latent"]))
        return descend(generator, -critic(mix(draw_real(), fake) if is_fogan else fake).mean())

    return step


def wide(spec: dict, draw_real: Step) -> Step:
    n, width = spec["batch"], spec["width"]
    theta = (torch.randn(spec["latent"], width) / math.sqrt(spec["latent"])).requires_grad_()
    signs = torch.randn(width, spec["dim"]).sign() / math.sqrt(width * spec["dim"])
    rates = torch.tensor([-0.5 / h**2 for h in spec["loss"]["bandwidths"]])[:, None, None]
    sides = torch.cat([torch.ones(n), -torch.ones(n)]) / n

    def step() -> Tensor:
        points = torch.cat([torch.tanh(torch.randn(n, spec["latent"]) @ theta) @ signs, draw_real()])
        gram = ((points[None] - points[:, None]).square().sum(2) * rates).exp().sum(0)
        value = sides @ gram @ sides
        (gradient,) = torch.autograd.grad(value, theta)
        theta.detach().sub_(gradient, alpha=spec["loss"]["sgd"])
        return value.detach()

    return step


def build(workload: str) -> Step:
    spec = SPECS["common"] | SPECS["workloads"][workload]
    data = torch.rand(spec["dataRows"], spec["dim"]) * 2 - 1
    return (wide if "width" in spec else adversarial)(spec, lambda: data[torch.randint(len(data), (spec["batch"],))])


def graphed(step: Step) -> Step:
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        value = step()

    def replay() -> Tensor:
        graph.replay()
        return value

    return replay


def rate(step: Step, seconds: float) -> float:
    """The median of three blocks after warm-up, each ending in one read-back."""

    def seconds_of(steps: int) -> float:
        start = time.perf_counter()
        for _ in range(steps):
            value = step()
        assert math.isfinite(value.item())
        return time.perf_counter() - start

    seconds_of(3)
    steps = 1
    while seconds_of(steps) < 0.7 * seconds:
        steps *= 2
    return steps / statistics.median(seconds_of(steps) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", help="examples/bench.rs, already built")
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of one timed block")
    arguments = parser.parse_args()
    saddle = [arguments.binary] if arguments.binary else "cargo run --quiet --release --example bench --".split()
    links = [f"preset=bench-{workload}" for workload in SPECS["workloads"]]
    lines = subprocess.check_output([*saddle, f"--seconds={arguments.seconds}", *links], cwd=ROOT, text=True)

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}, in steps a second")
    print(f"{'workload':12} {'Saddle':>8} {'eager':>8} {'ratio':>6} {'graphs':>8} {'ratio':>6}  Saddle's adapter")
    for workload, line in zip(SPECS["workloads"], map(json.loads, lines.splitlines())):
        # Not `with torch.device`, whose hook would slow every call of the eager step.
        torch.set_default_tensor_type(torch.cuda.FloatTensor)
        eager, graphs = rate(build(workload), arguments.seconds), rate(graphed(build(workload)), arguments.seconds)
        ours = line["steps_per_second"]
        print(f"{workload:12} {ours:8.0f} {eager:8.0f} {ours / eager:6.2f} {graphs:8.0f} {ours / graphs:6.2f} ", line["adapter"])


if __name__ == "__main__":
    main()
