import type { DataReading, ReadOptions, ReadReport } from "../../lib/read.ts";
import { NumberField, Select } from "../../ui/fields.tsx";
import type { Failure } from "./worker.ts";

const MOST_LISTED_COLUMNS = 1000;
const AUTOMATIC: [string, string] = ["", "Automatic"];
const KINDS: [string, string][] = [
  ["points", "Points"],
  ["images", "Images"],
  ["text", "Lines of text"],
  ["density", "A picture's density"],
];

interface Props {
  options: ReadOptions;
  reading?: DataReading;
  failure?: Failure;
  onChange: (changes: ReadOptions) => void;
}

/** Nothing for an empty field. What is not a whole number becomes 0, which the reader refuses with the range. */
function count(text: string): number | undefined {
  const digits = text.replace(/[\s,]/g, "");
  return digits === "" ? undefined : /^\d{1,9}$/.test(digits) ? Number(digits) : 0;
}

function size(text: string): ReadOptions["size"] {
  const [height, width = height] = text.split(/[x×*]/i).map(count);
  return text === "" ? undefined : [height ?? 0, width ?? 0];
}

function Columns({ report, options, onChange }: { report: ReadReport } & Pick<Props, "options" | "onChange">) {
  const chosen = new Set(options.columns ?? report.chosen.map((at) => report.columns[at].name));
  const toggle = (toggled: string): void => {
    const names = report.columns.map(({ name }) => name);
    onChange({ columns: names.filter((name) => chosen.has(name) !== (name === toggled)) });
  };
  return (
    <fieldset class="import-columns">
      <legend>Columns</legend>
      {report.columns.slice(0, MOST_LISTED_COLUMNS).map(({ name, is_numeric }) => (
        <label key={name}>
          <input type="checkbox" checked={chosen.has(name)} disabled={!is_numeric} onChange={() => toggle(name)} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}

/** The options that bear on what was read. If nothing was, those that the failure may call for. */
export function Choices({ options, reading, failure, onChange }: Props) {
  const kind = options.kind ?? reading?.report.kind;
  const shape = reading?.report.kind === kind ? reading?.shape : undefined;
  const isFor = (wanted: typeof kind, hint: RegExp): boolean =>
    kind ? kind === wanted : hint.test(failure?.message ?? "");
  return (
    <>
      {kind === "points" && reading?.report.kind === kind && (
        <Columns report={reading.report} options={options} onChange={onChange} />
      )}
      <div class="import-choices">
        <Select
          label="Read as"
          value={kind ?? ""}
          options={kind ? KINDS : [AUTOMATIC, ...KINDS]}
          onChange={(chosen) => onChange({ kind: chosen as typeof kind, columns: undefined })}
        />
        {isFor("points", /decimal/) && (
          <>
            <Select
              label="First row"
              value={String(options.header ?? "")}
              options={[AUTOMATIC, ["true", "Names"], ["false", "Data"]]}
              onChange={(has) => onChange({ header: has ? has === "true" : undefined, columns: undefined })}
            />
            <Select
              label="Decimal mark"
              value={options.decimal ?? ""}
              options={[AUTOMATIC, [".", "Point: 1.5"], [",", "Comma: 1,5"]]}
              onChange={(mark) => onChange({ decimal: mark || undefined, columns: undefined })}
            />
          </>
        )}
        {isFor("images", /images, more than|^size/) && (
          <>
            <NumberField
              label="Size"
              help="Height×width, or one side."
              value={[options.size ?? shape?.slice(1, 3) ?? []].flat().join("×")}
              onCommit={(text) => onChange({ size: size(text) })}
            />
            <Select
              label="Colour"
              value={String(options.channels ?? shape?.[3] ?? "")}
              options={[AUTOMATIC, ["1", "Grey"], ["3", "Colour"]]}
              onChange={(channels) => onChange({ channels: count(channels) })}
            />
          </>
        )}
        {isFor("text", /lines, more than|of text, and|^length/) && (
          <NumberField
            label="Line length"
            value={String(options.length ?? shape?.[1] ?? "")}
            onCommit={(text) => onChange({ length: count(text) })}
          />
        )}
        <NumberField
          label="Limit"
          help="Takes only the first so many."
          value={String(options.limit ?? "")}
          onCommit={(text) => onChange({ limit: count(text) })}
        />
      </div>
    </>
  );
}
