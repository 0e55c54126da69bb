import { formatCount } from "../../common/format.ts";
import type { DataReading } from "../../lib/read.ts";

interface Props {
  reading: DataReading;
  /** The name of the file that a link was made with. */
  expected?: string;
}

/** What was read, and what was left out. */
export function Report({ reading: { source, report }, expected }: Props) {
  return (
    <div class="import-report" role="status">
      <h3>{source}</h3>
      <p>{report.summary}</p>
      <ul>
        {expected && expected !== source && <li>The run was made with “{expected}”, which has another name.</li>}
        {report.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      {report.left_out.map(({ unit, reason, count, names }) => (
        <details key={unit + reason}>
          <summary>
            Left out {formatCount(count)} {count === 1 ? unit : `${unit}s`}: {count > 1 ? "each " : "it "}
            {reason}
          </summary>
          <p>
            {names.join(", ")}
            {count > names.length && ", …"}
          </p>
        </details>
      ))}
    </div>
  );
}
