import { Canvas } from "../plot/Canvas.tsx";
import { Chart } from "../plot/Chart.tsx";
import { paintPoints } from "../plot/paint-plane.ts";
import { Swatch } from "../ui/fields.tsx";
import { colour } from "../ui/theme.ts";
import type { Evidence } from "./claim.ts";
import { Prose } from "./Prose.tsx";
import { RangeChart } from "./sweep/RangeChart.tsx";

export function EvidenceView({ charts = [], ranges = [], pictures = [], facts }: Evidence) {
  return (
    <>
      <div class="figures">
        {charts.map((chart) => (
          <Chart key={chart.title} height={200} {...chart} />
        ))}
        {ranges.map((range) => (
          <RangeChart key={range.title} {...range} />
        ))}
        {pictures.map(({ title, real, samples }) => (
          <figure key={title} class="chart">
            <figcaption>
              <strong>{title}</strong>
            </figcaption>
            <p class="legend cluster">
              <Swatch colour="real" /> real <Swatch colour="generated" /> generated
            </p>
            <Canvas
              role="img"
              aria-label={`${title}: real and generated samples`}
              inputs={[samples]}
              paint={(pen, side) => {
                paintPoints(pen, side, real, colour("real", 0.5));
                paintPoints(pen, side, samples, colour("generated", 0.6));
              }}
            />
          </figure>
        ))}
      </div>
      <dl class="facts">
        {facts.map(([label, figure]) => (
          <div key={label}>
            <dt>
              <Prose>{label}</Prose>
            </dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
