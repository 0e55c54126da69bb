import { linesIn } from "./paint-text.ts";
import type { Scene } from "./scene.ts";

/** A scene of text, in as many columns as fit. */
export function Lines({ scene, label }: { scene: Scene; label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <ul class="lines" aria-label={label} tabIndex={0} style={{ "--length": scene.space.shape[0] }}>
      {linesIn(scene).map(([line, partner], place) => (
        <li key={place}>
          <span>{line}</span>
          {partner !== undefined && <span class="partner">{partner}</span>}
        </li>
      ))}
    </ul>
  );
}
