import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import "../style/chart.css";
import { formatValue } from "../common/format.ts";
import { useSignal, useWidth } from "../ui/hooks.ts";
import { themeChanged } from "../ui/theme.ts";
import { type ChartProps, type Line, type Mark, nearestIndex, plotOptions, type Range } from "./chart-options.ts";
import { useTurn } from "./turns.ts";

export type { ChartProps, Line, Mark, Range };

/** Lines with a legend that reads their values under the pointer, or else their last. */
export function Chart(props: ChartProps) {
  const { title, help, xName, lines, marks = [], logX = false, logY = false, height = 116 } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<{ design: string; chart: uPlot }>(null);
  const latest = useRef(props);
  latest.current = props;
  const width = useWidth(holder);
  const theme = useSignal(themeChanged);
  const [hovered, setHovered] = useState<number>();

  const design = JSON.stringify([lines.map(({ colour, dash }) => [colour, dash]), width, height, logX, logY, theme]);
  const draw = (): void => {
    const data = aligned(latest.current);
    if (plot.current?.design === design) {
      plot.current.chart.setData(data);
    } else if (holder.current && width > 0) {
      plot.current?.chart.destroy();
      const options = { ...plotOptions(() => latest.current, setHovered), width, height };
      plot.current = { design, chart: new uPlot(options, data, holder.current) };
    }
  };
  useTurn(holder, draw, [design, lines, marks.length]);
  useLayoutEffect(
    () => () => {
      plot.current?.chart.destroy();
      plot.current = null;
    },
    [],
  );

  const [first] = lines;
  return (
    <figure class="chart" aria-label={title}>
      <figcaption>
        <strong title={help}>{title}</strong>
        {hovered !== undefined && first && (
          <span data-testid="hovered">
            {xName} {Number(first.x[nearestIndex(first.x, hovered)]?.toFixed(2) ?? 0)}
          </span>
        )}
      </figcaption>
      <ul class="legend">
        {lines.map(({ label, colour, dash, x, y }) => (
          <li key={label}>
            <span class={dash ? "stroke dashed" : "stroke"} style={{ color: `var(--${colour})` }} />
            {label} <b>{formatValue(y[hovered === undefined ? y.length - 1 : nearestIndex(x, hovered)])}</b>
          </li>
        ))}
      </ul>
      <div ref={holder} class="plot" style={{ height: `${height}px` }} />
    </figure>
  );
}

/** The lines over one x axis, without the points that the scales cannot show. */
function aligned({ lines, logX, logY }: ChartProps): uPlot.AlignedData {
  const drawable = ({ x, y }: Line): uPlot.AlignedData => {
    const kept = x.map((_, i) => i).filter((i) => !logX || x[i] > 0);
    return [kept.map((i) => x[i]), kept.map((i) => (Number.isFinite(y[i]) && (!logY || y[i] > 0) ? y[i] : null))];
  };
  return lines.length > 0 ? uPlot.join(lines.map(drawable)) : [[]];
}
