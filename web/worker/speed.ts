// How fast this device trains convolutional nets, which are most of any heavy run.

import { type Backend, estimate, type Request, Trainer } from "../lib/trainer.ts";

const SMALL: Request = { preset: "bench-image-conv" };
const LARGE: Request = { preset: "cifar10-paper", data: { noise: [32, 32, 3] } };
const MEASURED_MS = 400;

export interface DeviceSpeed {
  flopsPerSecond: number;
  backend: "webgpu" | "cpu";
}

/** A small net leaves a real GPU mostly idle, so a device that is quick enough is also given a large one. */
export async function measureSpeed(backend: Backend): Promise<DeviceSpeed> {
  const speed = await timeSteps(SMALL, backend);
  const isQuick = (1000 * estimate(LARGE).flops) / speed.flopsPerSecond < MEASURED_MS;
  return isQuick ? timeSteps(LARGE, backend) : speed;
}

async function timeSteps(request: Request, backend: Backend): Promise<DeviceSpeed> {
  const trainer = await Trainer.create(request, { backend });
  try {
    // The first step compiles the kernels.
    await trainer.step(1);
    for (let steps = 1; ; steps *= 2) {
      const started = performance.now();
      await trainer.step(steps);
      const ms = performance.now() - started;
      if (ms > MEASURED_MS / 2)
        return { flopsPerSecond: (1000 * steps * trainer.cost.flops) / ms, backend: trainer.backend };
    }
  } finally {
    trainer.destroy();
  }
}
