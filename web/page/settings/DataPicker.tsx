import { DATA_TITLES, type Data, dataName, dataTitle, type NamedData } from "../../state/catalogue.ts";
import type { Lab } from "../../state/lab.ts";
import { nameData } from "../../state/own-data.ts";
import { Select } from "../../ui/fields.tsx";
import { changeData } from "./change-data.ts";

const IMPORT = "import";

/** The bundled sets, the last data that the user gave, and the way to give some. */
export function DataPicker({ lab, onImport }: { lab: Lab; onImport: () => void }) {
  const shown = lab.experiments[lab.selected];
  const given = lab.opener.data ? [nameData(lab.opener.data.samples)] : [];
  const bundled = Object.keys(DATA_TITLES).map((name): NamedData => ({ data: name as Data }));
  const choices = new Map([...bundled, ...given, shown].map((named) => [dataName(named.data), named]));
  const options = [...choices].map(([name, named]): [string, string] => [name, dataTitle(named)]);
  return (
    <Select
      label="Data"
      value={dataName(shown.data)}
      options={[...options, [IMPORT, "Your data…"]]}
      onChange={(name) => {
        const chosen = choices.get(name);
        if (chosen) void lab.attempt(() => changeData(lab, chosen));
        else onImport();
      }}
    />
  );
}
