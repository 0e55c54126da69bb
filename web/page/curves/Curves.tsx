import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { settings } from "../../../pkg/saddle.js";
import { formatSetting } from "../../common/format.ts";
import { Chart, type Mark, type Range } from "../../plot/Chart.tsx";
import { settingEdits } from "../../state/experiments.ts";
import type { Lab } from "../../state/lab.ts";
import { Toggle } from "../../ui/fields.tsx";
import { useSignal } from "../../ui/hooks.ts";
import { runColour } from "../../ui/theme.ts";
import { chartsFor } from "./charts.ts";
import { type Axes, linesOf, xOf } from "./lines.ts";

const REDRAW_MS = 200;

export function Curves({ lab }: { lab: Lab }) {
  useSignal(lab.progressed, REDRAW_MS);
  const [axes, setAxes] = useState<Axes>({ against: "steps", logX: false, logY: false, smoothing: 0.3 });
  const [unfolded, setUnfolded] = useState(false);
  const change = (some: Partial<Axes>): void => setAxes((old) => ({ ...old, ...some }));
  const { records, experiments } = lab;
  useLayoutEffect(() => change({ zoom: undefined }), [records]);

  const known = useMemo(() => experiments.map((experiment) => settings(experiment)), [experiments]);
  const marks = records.slice(0, experiments.length).flatMap((record, run) =>
    settingEdits(experiments[run])
      .filter(({ step }) => step <= record.step)
      .map(({ step, setting, value }): Mark => {
        const found = known[run].find(({ path }) => path === setting);
        const label = `${found?.symbol || found?.label} = ${formatSetting(value)}`;
        return { x: xOf(record, step, axes), label, colour: runColour(run) };
      }),
  );
  if (lab.scrubbed !== undefined && axes.against === "steps") marks.push({ x: lab.scrubbed, label: "", colour: "ink" });

  const bySteps = axes.against === "steps";
  const end = Math.max(bySteps ? 10 : 0.1, ...records.map((record) => xOf(record, record.step, axes)));
  const rangeFor = (log: boolean): Range => {
    const [from, to] = axes.zoom ?? [0, end];
    return [log ? Math.max(from, Math.min(bySteps ? 1 : 0.01, to / 10)) : from, to];
  };
  const zoomIn = (): void => {
    const [from, to] = rangeFor(false);
    change({ zoom: [(from + to) / 2, to] });
  };
  // Which charts there are is known only with the first scores; waiting for them keeps the layout still.
  const charts = records.some((record) => record.scores.length > 0 || record.error) ? chartsFor(records) : [];

  return (
    <>
      <div class="chart-tools">
        <Toggle
          label="Seconds"
          on={!bySteps}
          onToggle={() => change({ against: bySteps ? "seconds" : "steps", zoom: undefined })}
        />
        <Toggle label="Log x" on={axes.logX} onToggle={() => change({ logX: !axes.logX })} />
        <Toggle label="Log y" on={axes.logY} onToggle={() => change({ logY: !axes.logY })} />
        <Toggle
          label="Zoom"
          on={axes.zoom !== undefined}
          onToggle={() => (axes.zoom ? change({ zoom: undefined }) : zoomIn())}
        />
        <label class="smoothing">
          Smooth
          <input
            type="range"
            min="0"
            max="1"
            step="0.05"
            value={axes.smoothing}
            onInput={(event) => change({ smoothing: event.currentTarget.valueAsNumber })}
          />
        </label>
      </div>
      <div class={unfolded ? "charts" : "charts folded"}>
        {charts.map((spec) => {
          const own = spec.againstInverse ? { ...axes, logX: true, logY: true } : axes;
          return (
            <Chart
              key={spec.title}
              title={spec.title}
              help={spec.help}
              xName={bySteps ? "step" : "second"}
              lines={linesOf(spec, records, own)}
              marks={marks}
              logX={own.logX}
              logY={own.logY}
              xRange={rangeFor(own.logX)}
              onZoom={(zoom) => change({ zoom })}
            />
          );
        })}
      </div>
      <button type="button" class="link unfold" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
        {unfolded ? "Fewer curves" : "All curves"}
      </button>
    </>
  );
}
