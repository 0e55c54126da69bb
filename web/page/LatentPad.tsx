import type { TargetedPointerEvent } from "preact";
import { formatOn } from "../plot/ticks.ts";
import { type Axis, MESH_SIDE, type RunInfo } from "../worker/protocol.ts";

const LAST = MESH_SIDE - 1;
const CENTRE = (MESH_SIDE ** 2 - 1) / 2;
const KEYS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface Props {
  info: RunInfo;
  mesh: Float32Array;
  node: number | undefined;
  onPick: (node: number | undefined) => void;
}

const clamp = (index: number): number => Math.max(0, Math.min(LAST, Math.round(index)));
const nodeAt = (column: number, row: number): number => clamp(row) * MESH_SIDE + clamp(column);
const pair = (values: Float32Array, axes?: Axis[]): string =>
  `(${Array.from(values, (value, i) => (axes ? formatOn(value, axes[i].unit / 100) : value.toFixed(2))).join(", ")})`;

/** The latent square. Pointing at a place in it marks where the generator sends that latent. */
export function LatentPad({ info, mesh, node, onPick }: Props) {
  const { dim } = info.experiment.latent;
  const [column, row] = [(node ?? CENTRE) % MESH_SIDE, Math.floor((node ?? CENTRE) / MESH_SIDE)];
  const point = ({ currentTarget, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void => {
    const box = currentTarget.getBoundingClientRect();
    onPick(nodeAt((LAST * (clientX - box.left)) / box.width, (LAST * (box.bottom - clientY)) / box.height));
  };
  const steer = (event: KeyboardEvent): void => {
    const move = KEYS[event.key];
    if (!move) return;
    event.preventDefault();
    onPick(nodeAt(column + move[0], row + move[1]));
  };
  return (
    <div class="latent-pad">
      <output data-testid="latent">
        {node === undefined
          ? "Latent z: point at it"
          : `${pair(info.meshLatents.subarray(node * dim, node * dim + Math.min(dim, 2)))} → ${pair(mesh.subarray(2 * node, 2 * node + 2), info.axes)}`}
      </output>
      <button
        type="button"
        aria-label="Latent space: point, or use the arrow keys"
        onPointerDown={point}
        onPointerMove={point}
        onKeyDown={steer}
      >
        {node !== undefined && (
          <span class="spot" style={{ left: `${(100 * column) / LAST}%`, bottom: `${(100 * row) / LAST}%` }} />
        )}
      </button>
    </div>
  );
}
