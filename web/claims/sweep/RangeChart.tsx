import { useRef } from "preact/hooks";
import { formatValue } from "../../common/format.ts";
import { runColour } from "../../ui/theme.ts";
import "../../style/chart.css";
import { useWidth } from "../../ui/hooks.ts";
import type { RangeSeries } from "./series.ts";

const HEIGHT = 214;
const MARGIN = { top: 10, right: 8, bottom: 38, left: 50 };
const LABEL_WIDTH = 44;
/** There are four colours, so each further four series get another dash. */
const DASHES = ["", "7 4", "2 3", "7 3 2 3"];

export interface RangeChartProps {
  title: string;
  xName: string;
  /** Spaced evenly, whatever their values. */
  x: number[];
  series: RangeSeries[];
}

/** Round numbers that cover the values and zero. */
function ticksFor(values: number[]): number[] {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (high - low || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(2, Math.ceil(high / step) - first + 1) }, (_, i) => (first + i) * step);
}

/** Medians joined by a line, each with a bar from the least to the greatest. */
export function RangeChart({ title, xName, x, series }: RangeChartProps) {
  const holder = useRef<HTMLDivElement>(null);
  const width = Math.max(useWidth(holder), 120);
  const ticks = ticksFor(series.flatMap(({ spreads }) => spreads.flatMap((s) => (s ? [s.least, s.most] : []))));
  const [floor, right] = [HEIGHT - MARGIN.bottom, width - MARGIN.right];
  const slot = (right - MARGIN.left) / x.length;
  const across = (i: number): number => MARGIN.left + (i + 0.5) * slot;
  const down = (value: number): number =>
    floor - ((floor - MARGIN.top) * (value - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);
  const stroke = (k: number) => ({ stroke: `var(--${runColour(k)})`, "stroke-dasharray": DASHES[k >> 2] });

  const draw = ({ label, spreads }: RangeSeries, k: number) => {
    const aside = (k - (series.length - 1) / 2) * Math.min(7, slot / (2 * series.length));
    const points = spreads.map((spread, i) => spread && { ...spread, left: across(i) + aside });
    const path = points.map((p, i) => (p ? `${points[i - 1] ? "L" : "M"}${p.left} ${down(p.median)}` : "")).join("");
    return (
      <g key={label} class="series" style={{ color: `var(--${runColour(k)})` }}>
        <path d={path} {...stroke(k)} />
        {points.map(
          (p) =>
            p && (
              <g key={p.left}>
                <path d={`M${p.left - 3} ${down(p.least)}h6m-3 0V${down(p.most)}m-3 0h6`} stroke="currentColor" />
                <circle cx={p.left} cy={down(p.median)} r="3" />
              </g>
            ),
        )}
      </g>
    );
  };

  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <strong>{title}</strong>
      </figcaption>
      <ul class="legend keys">
        {series.map(({ label }, k) => (
          <li key={label}>
            <svg width="20" height="8" aria-hidden="true">
              <path d="M0 4h20" stroke-width="2" {...stroke(k)} />
            </svg>{" "}
            {label}
          </li>
        ))}
      </ul>
      <div ref={holder} class="plot">
        <svg class="ranges" width={width} height={HEIGHT} role="img" aria-label={`${title}, by ${xName}`}>
          {ticks.map((tick) => (
            <g key={tick}>
              <path class="rule" d={`M${MARGIN.left} ${down(tick)}H${right}`} />
              <text x={MARGIN.left - 6} y={down(tick) + 4} text-anchor="end">
                {formatValue(tick)}
              </text>
            </g>
          ))}
          {x.map(
            (value, i) =>
              i % Math.ceil(LABEL_WIDTH / slot) === 0 && (
                <text key={value} x={across(i)} y={floor + 16} text-anchor="middle">
                  {formatValue(value)}
                </text>
              ),
          )}
          <text x={(MARGIN.left + right) / 2} y={HEIGHT - 5} text-anchor="middle">
            {xName}
          </text>
          {series.map(draw)}
        </svg>
      </div>
    </figure>
  );
}
