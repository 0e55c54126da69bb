import { useState } from "preact/hooks";
import { Lines } from "../plot/Lines.tsx";
import { Picture } from "../plot/Picture.tsx";
import { tilesAt } from "../plot/tiles.ts";
import type { Lab } from "../state/lab.ts";
import { Swatch } from "../ui/fields.tsx";
import { useSignal } from "../ui/hooks.ts";
import { runColour } from "../ui/theme.ts";
import { LatentPad } from "./LatentPad.tsx";

export function Stage({ lab }: { lab: Lab }) {
  useSignal(lab.progressed);
  const [meshNode, setMeshNode] = useState<number>();
  const tiles = tilesAt(lab, lab.shownStep);
  return (
    <div class="stage">
      <div class="tiles" data-count={tiles.length} data-kind={tiles[0]?.scene.space.kind}>
        {tiles.map(({ title, note, help, scene, run }) => {
          const frame = scene.frames.at(-1);
          const record = run === undefined ? undefined : lab.records[run];
          const Samples = scene.space.kind === "text" ? Lines : Picture;
          return (
            <figure key={run ?? title} class="tile" data-testid="tile">
              <figcaption>
                {run !== undefined && lab.records.length > 1 && <Swatch colour={runColour(run)} />}
                <strong title={help ?? title}>{title}</strong>
                <span class="note" data-testid={record ? "summary" : "note"}>
                  {note}
                </span>
              </figcaption>
              <Samples scene={{ ...scene, meshNode }} label={`${title}, at step ${frame?.step ?? 0}`} />
              {record && run === lab.selected && frame?.mesh && !lab.phase && scene.layers.includes("mesh") && (
                <LatentPad info={record.info} mesh={frame.mesh} node={meshNode} onPick={setMeshNode} />
              )}
            </figure>
          );
        })}
      </div>
      {lab.opening && <p class="loading">Starting…</p>}
    </div>
  );
}
