import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { formatBytes } from "../common/units.ts";
import { dataTitle } from "../state/catalogue.ts";
import type { Lab } from "../state/lab.ts";
import type { Notice, Topic } from "../state/notices.ts";
import { useSignal } from "../ui/hooks.ts";
import { Icon } from "../ui/Icon.tsx";
import { webGpuAdvice } from "./advice.ts";

const HINT_MS = 12_000;

export function Notices({ lab, children }: { lab: Lab; children: ComponentChildren }) {
  useSignal(lab.notices.changed);
  return (
    <div class="notices">
      {children}
      <Download lab={lab} />
      {[...lab.notices.shown].map(([topic, notice]) => (
        <Card key={topic} topic={topic} notice={notice} onDismiss={() => lab.notices.clear(topic)} />
      ))}
    </div>
  );
}

function Card({ topic, notice, onDismiss }: { topic: Topic; notice: Notice; onDismiss: () => void }) {
  const isHint = topic === "hint";
  const offers = notice.offers ?? [];
  useEffect(() => {
    if (!isHint) return;
    const timer = setTimeout(onDismiss, HINT_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class={isHint ? "alert calm" : "alert"}>
      <p role={isHint ? "status" : "alert"}>
        {notice.text}
        {notice.text.startsWith("backend: WebGPU") && <span>{webGpuAdvice()}</span>}
      </p>
      {offers.length > 0 && (
        <div class="offers">
          {offers.map(({ label, take }) => (
            <button key={label} type="button" onClick={take}>
              {label}
            </button>
          ))}
        </div>
      )}
      <button type="button" class="quiet square" aria-label="Dismiss" onClick={onDismiss}>
        <Icon name="close" />
      </button>
    </div>
  );
}

function Download({ lab }: { lab: Lab }) {
  useSignal(lab.progressed);
  const { progress } = lab.opener;
  if (!progress) return null;
  const { loaded, total } = progress;
  if (total > 0 && loaded === total) return null;
  const label = `Loading ${dataTitle(lab.experiments[lab.selected])}`;
  return (
    <div class="alert calm">
      <p>{label}</p>
      {total > 0 ? <progress aria-label={label} value={loaded} max={total} /> : <progress aria-label={label} />}
      {(total || loaded) > 0 && <small>{formatBytes(total || loaded)}</small>}
    </div>
  );
}
