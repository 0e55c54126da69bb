import { rest } from "../common/rest.ts";
import type { Lab } from "../state/lab.ts";
import { stageFigure } from "./figures.ts";

const FRAME_MS = 40;
/** The last frame is shown this many times, so that it can be seen. */
const CLOSING_FRAMES = 12;

/** Plays the timeline into the browser's recorder, in real time and in the format it prefers. */
export async function recordVideo(lab: Lab): Promise<Blob> {
  await lab.pause();
  const frames = lab.records.find((record) => record.step === lab.step)?.timeline.frames ?? [];
  const steps = [...frames.map(({ step }) => step), ...Array<number>(CLOSING_FRAMES).fill(lab.step)];
  const screen = stageFigure(lab, 0, 1);
  const stream = screen.captureStream();
  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: 8e6 });
  const recorded = new Promise<Blob>((resolve, reject) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
    recorder.onerror = () => reject(new Error("the browser could not record it"));
  });
  recorder.start();
  for (const step of steps) {
    screen.getContext("2d")?.drawImage(stageFigure(lab, step, 1), 0, 0);
    await rest(FRAME_MS);
  }
  recorder.stop();
  for (const track of stream.getTracks()) track.stop();
  return recorded;
}
