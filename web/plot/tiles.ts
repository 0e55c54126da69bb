// The pictures on the stage, shared by the screen and the exports.

import { runLetter } from "../state/experiments.ts";
import type { Lab } from "../state/lab.ts";
import type { RunRecord } from "../state/run-record.ts";
import type { LayerName } from "../state/view.ts";
import { hasExactCritic } from "../worker/protocol.ts";
import { hiddenNote, nearnessNote, scoreNote } from "./notes.ts";
import type { Scene } from "./scene.ts";

export interface Tile {
  title: string;
  note: string;
  /** What the picture shows, where its title does not say. */
  help?: string;
  scene: Scene;
  /** The index of the run whose samples these are; absent on a companion picture. */
  run?: number;
}

const NEAREST_HELP = {
  images:
    "Under each sample is the nearest image of the whole training set. Samples much nearer to those than training images are to each other (both are medians) have been memorised.",
  text: "Under each line is the nearest of the whole training set. The counts are of samples that are training lines, and of training lines that occur twice.",
};

export function layersOnOffer(records: RunRecord[]): LayerName[] {
  if (records.length === 0) return [];
  const { kind, shape, experiment } = records[0].info;
  if (kind !== "points") return ["dataset", "interpolation", "nearest"];
  if (shape[0] > 2) return ["real", "generated"];
  const layers: LayerName[] =
    shape[0] === 1
      ? ["real", "generated", "critic"]
      : ["real", "generated", "density", "critic", "arrows", "mesh", "trails"];
  return records.length === 1 && hasExactCritic(experiment) ? [...layers, "exact"] : layers;
}

export function tilesAt(lab: Lab, step: number): Tile[] {
  const { records, layers, titles, firstColumn } = lab;
  const tiles = records.map((record, run): Tile => {
    const { info, timeline } = record;
    const title = records.length > 1 ? `${runLetter(run)} · ${titles[run] ?? ""}` : titles[0];
    const scene = { space: info, real: info.real, frames: timeline.upTo(step), layers, firstColumn };
    const notes = [hiddenNote(info, scene.frames.at(-1)), scoreNote(record, step)];
    return { title, run, note: notes.filter(Boolean).join(" · "), scene };
  });
  const selected = tiles[lab.selected] ?? tiles[0];
  if (!selected) return tiles;
  const prefix = records.length > 1 ? `${runLetter(selected.run ?? 0)} · ` : "";
  const shown = layersOnOffer(records).filter((layer) => layers.includes(layer));
  return [...tiles, ...shown.flatMap((layer) => companion(layer, selected.scene, prefix) ?? [])];
}

/** The picture of a layer that has one to itself. It is empty at steps when the layer was off. */
function companion(layer: LayerName, scene: Scene, prefix: string): Tile | undefined {
  const { kind } = scene.space;
  const frame = scene.frames.at(-1);
  const showing = (samples?: Float32Array, critic?: Float32Array): Scene => ({
    ...scene,
    frames: frame && samples ? [{ step: frame.step, samples, critic }] : [],
  });
  if (layer === "exact") {
    const layers: LayerName[] = [...scene.layers, "critic"];
    const title = "Exact critic of the samples";
    return { title, note: "", scene: { ...showing(frame?.samples, frame?.exact), layers } };
  }
  if (kind === "points") return undefined;
  if (layer === "dataset") {
    return { title: kind === "text" ? "Real lines" : "Real images", note: "", scene: showing(scene.real) };
  }
  if (layer === "interpolation") {
    const help = "A path through latent space, in reading order.";
    return { title: `${prefix}Interpolation`, note: "", help, scene: showing(frame?.interpolation) };
  }
  const nearest = frame?.nearest;
  return {
    title: `${prefix}Nearest training ${kind === "text" ? "lines" : "images"}`,
    note: nearest ? nearnessNote(scene.space, nearest) : "",
    help: NEAREST_HELP[kind],
    scene: { ...showing(nearest && frame.samples), partners: nearest?.samples },
  };
}
