import { Canvas } from "./Canvas.tsx";
import { paintScene } from "./paint.ts";
import type { Scene } from "./scene.ts";

/** A scatter of points, a pair of densities or a sheet of images, by the scene's space. */
export function Picture({ scene, label }: { scene: Scene; label: string }) {
  const frame = scene.frames.at(-1);
  return (
    <Canvas
      role="img"
      aria-label={label}
      paint={(pen, side) => paintScene(pen, side, scene)}
      inputs={[
        scene.real,
        frame?.samples,
        frame?.critic,
        scene.layers.join(),
        scene.meshNode,
        scene.firstColumn,
        scene.partners,
      ]}
    />
  );
}
