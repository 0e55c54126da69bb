import { layersOnOffer } from "../plot/tiles.ts";
import type { Lab } from "../state/lab.ts";
import { LAYERS, toggled } from "../state/view.ts";
import { Toggle } from "../ui/fields.tsx";
import { ColumnPicker } from "./ColumnPicker.tsx";

export function Layers({ lab }: { lab: Lab }) {
  return (
    <fieldset class="layers" aria-label="Layers" disabled={lab.phase !== undefined}>
      {layersOnOffer(lab.records).map((layer) => (
        <Toggle
          key={layer}
          label={LAYERS[layer]}
          swatch={layer === "real" || layer === "generated" ? layer : undefined}
          on={lab.layers.includes(layer)}
          onToggle={() => lab.setView({ layers: toggled(lab.view.layers, layer) })}
        />
      ))}
      <ColumnPicker lab={lab} />
    </fieldset>
  );
}
