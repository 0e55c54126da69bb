import { useMemo, useState } from "preact/hooks";
import { type Outcome, type planSweep, reportSweep } from "../../../pkg/extras.js";
import { writeLink } from "../../../pkg/saddle.js";
import { formatSetting, formatValue } from "../../common/format.ts";
import { download } from "../../export/download.ts";
import { Select } from "../../ui/fields.tsx";
import { RangeChart } from "./RangeChart.tsx";
import { rangeSeries, spreadOf } from "./series.ts";

export interface Results {
  plan: ReturnType<typeof planSweep>;
  outcomes: Outcome[];
}

const TITLES: Record<string, string> = {
  tv: "Total variation",
  sliced_w1: "Sliced Wasserstein distance",
  modes: "Modes found",
  value: "Φ",
  gradient_squared: "‖∇Φ‖²",
  weight_travel: "‖θ − θ₀‖ / √m",
};

const titleOf = (score: string): string =>
  TITLES[score] ?? score[0].toUpperCase() + score.slice(1).replaceAll("_", " ");

export function SweepResults({ plan, outcomes }: Results) {
  const { axes } = plan.sweep;
  const { cells, csv } = useMemo(() => reportSweep(plan.link, outcomes), [plan, outcomes]);
  const [chosen, choose] = useState("tv");
  const scores = [...new Set(cells.flatMap(({ spreads }) => spreads.map(([name]) => name)))];
  const score = scores.includes(chosen) ? chosen : scores[0];
  const diverged = cells.reduce((sum, cell) => sum + cell.diverged, 0);
  return (
    <>
      <div class="job">
        {score && (
          <Select label="Score" value={score} options={scores.map((name) => [name, titleOf(name)])} onChange={choose} />
        )}
        <button type="button" onClick={() => download(new Blob([csv], { type: "text/csv" }), "saddle-sweep")}>
          Export as CSV
        </button>
      </div>
      {score && (
        <RangeChart
          title={titleOf(score)}
          xName={axes[0].setting}
          x={axes[0].values}
          series={rangeSeries(axes, cells, score)}
        />
      )}
      <table>
        <caption>
          {outcomes.length} of {plan.runs.length} runs ended, and {diverged} diverged. Medians and ranges leave out
          diverged runs. A row's link opens its first seed in the laboratory.
        </caption>
        <thead>
          <tr>
            {[axes.map(({ setting }) => setting).join(", "), "Median", "Range", "Runs", "Diverged"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cells.map((cell, i) => {
            const spread = spreadOf(cell, score);
            return (
              <tr key={i}>
                <th scope="row">
                  <a href={`./#${writeLink(plan.runs[i])}`} target="_blank" rel="noreferrer">
                    {cell.values.map(formatSetting).join(", ")}
                  </a>
                </th>
                <td>{formatValue(spread?.median)}</td>
                <td>{spread ? `${formatValue(spread.least)} to ${formatValue(spread.most)}` : "–"}</td>
                <td>{cell.runs}</td>
                <td class={cell.diverged > 0 ? "unsound" : undefined}>{cell.diverged}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
