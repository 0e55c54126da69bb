import uPlot from "uplot";
import { formatValue } from "../common/format.ts";
import { firstAbove } from "../common/search.ts";
import { type ColourName, colour, font } from "../ui/theme.ts";

/** 1, 2 and 5 times each power of ten. */
const TICK_SPACINGS = Array.from({ length: 54 * 3 }, (_, i) => Number(`${[1, 2, 5][i % 3]}e${Math.floor(i / 3) - 14}`));

export type Range = [from: number, to: number];

export interface Line {
  label: string;
  colour: ColourName;
  dash?: number[];
  /** Rising. */
  x: number[];
  y: number[];
}

/** An upright rule, such as a change of setting. */
export interface Mark {
  x: number;
  label: string;
  colour: ColourName;
}

export interface ChartProps {
  title: string;
  help?: string;
  /** What the x axis counts, for the read-out. */
  xName: string;
  lines: Line[];
  marks?: Mark[];
  logX?: boolean;
  logY?: boolean;
  /** By default, the range of the lines. */
  xRange?: Range;
  height?: number;
  /** Gets the range that was dragged over, or nothing on a double click. */
  onZoom?: (range?: Range) => void;
}

export function nearestIndex(rising: number[], x: number): number {
  const after = Math.min(
    rising.length - 1,
    firstAbove(rising.length, (i) => rising[i], x),
  );
  return after > 0 && x - rising[after - 1] < rising[after] - x ? after - 1 : after;
}

/** `props` gives the chart's latest props, since the plot outlives a render. */
export function plotOptions(
  props: () => ChartProps,
  onHover: (x?: number) => void,
): Omit<uPlot.Options, "width" | "height"> {
  const { lines, logX, logY } = props();
  const axis: uPlot.Axis = {
    font: font(11),
    stroke: colour("muted"),
    grid: { stroke: colour("line", 0.7), width: 1 },
    ticks: { show: false },
    gap: 4,
    incrs: TICK_SPACINGS,
    filter: (_, splits) => splits,
    values: (_, splits) => splits.map(formatValue),
  };
  return {
    legend: { show: false },
    padding: [6, 14, 0, 0],
    scales: {
      x: { time: false, distr: logX ? 3 : 1, range: (_, low, high) => props().xRange ?? wholeRange(low, high, logX) },
      y: logY ? { distr: 3, range: (_, low, high) => decades(low, high) } : {},
    },
    axes: [
      { ...axis, size: 20, space: 60, ...(logX && { splits: powersOfTen }) },
      { ...axis, size: 46, space: 24, ...(logY && { splits: powersOfTen }) },
    ],
    series: [
      {},
      ...lines.map(({ colour: name, dash }) => ({
        stroke: colour(name),
        dash: dash?.map((length) => length * uPlot.pxRatio),
        width: dash ? 1.25 : 1.6,
        spanGaps: true,
        // A line through one point would not be seen.
        points: { show: (plot: uPlot) => plot.data[0].length === 1, fill: colour(name) },
      })),
    ],
    cursor: {
      y: false,
      points: { show: false },
      drag: { x: props().onZoom !== undefined, setScale: false },
      bind: {
        dblclick: () => () => {
          props().onZoom?.();
          return null;
        },
      },
    },
    hooks: {
      draw: [(plot) => paintMarks(plot, props().marks ?? [])],
      setCursor: [
        (plot) => {
          const left = plot.cursor.left ?? -1;
          onHover(left < 0 ? undefined : plot.posToVal(left, "x"));
        },
      ],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 4) props().onZoom?.([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
    },
  };
}

function wholeRange(low: number | null, high: number | null, log = false): Range {
  const from = low ?? (log ? 1 : 0);
  return [from, high !== null && high > from ? high : from + 1];
}

function decades(low: number | null, high: number | null): Range {
  if (!low || !high) return [0.1, 1];
  const from = Math.floor(Math.log10(low));
  return [10 ** from, 10 ** Math.max(from + 1, Math.ceil(Math.log10(high)))];
}

/** At most five ticks, however many decades there are. Within one decade, its two ends. */
function powersOfTen(_plot: uPlot, _axis: number, low: number, high: number): number[] {
  const [from, to] = [Math.ceil(Math.log10(low) - 1e-9), Math.floor(Math.log10(high) + 1e-9)];
  if (to < from) return [low, high];
  const stride = Math.ceil((to - from + 1) / 5);
  return Array.from({ length: Math.floor((to - from) / stride) + 1 }, (_, i) => 10 ** (from + i * stride));
}

function paintMarks(plot: uPlot, marks: Mark[]): void {
  const { ctx: pen, bbox } = plot;
  const unit = uPlot.pxRatio;
  pen.save();
  pen.lineWidth = unit;
  pen.font = font(10 * unit);
  pen.textBaseline = "top";
  pen.setLineDash([2 * unit, 2 * unit]);
  marks.forEach(({ x, label, colour: name }, index) => {
    const left = plot.valToPos(x, "x", true);
    if (!(left > bbox.left - 1 && left < bbox.left + bbox.width + 1)) return;
    pen.strokeStyle = pen.fillStyle = colour(name);
    pen.beginPath();
    pen.moveTo(left, bbox.top);
    pen.lineTo(left, bbox.top + bbox.height);
    pen.stroke();
    const flipped = left > bbox.left + 0.75 * bbox.width;
    pen.textAlign = flipped ? "right" : "left";
    pen.fillText(label, left + (flipped ? -3 : 3) * unit, bbox.top + 11 * unit * (index % 4));
  });
  pen.restore();
}
