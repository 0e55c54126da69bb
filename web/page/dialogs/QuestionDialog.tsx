import { randomId } from "../../common/random-id.ts";
import { dataTitle, presetOf } from "../../state/catalogue.ts";
import { hasShapeOf, nameData, onData } from "../../state/own-data.ts";
import type { KeptData } from "../../state/sitting.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import { usePart } from "../parts.ts";
import type { DialogProps } from "./props.ts";
import { Forecast, Need, StartButton } from "./Question.tsx";

export function QuestionDialog({ lab, dropped, onClose }: DialogProps) {
  const { question } = lab.opener;
  const importing = usePart(lab, () => import("../import/Import.tsx"), question?.needed !== undefined);
  if (!question) return null;
  const { arrival, needed } = question;
  const { sitting } = arrival;

  const decline = (): void => {
    onClose();
    lab.decline();
  };
  const use = (data: KeptData): void => {
    const { samples } = data;
    const setup = { ...sitting.setup, experiments: sitting.setup.experiments.map((one) => onData(one, samples)) };
    onClose();
    void lab.opener.open({
      sitting: { ...sitting, setup, data },
      entry: arrival.entry ?? "replace",
      // Data of another shape has another cost than the one that was shown.
      vet: !(needed && hasShapeOf(needed, samples)),
    });
  };
  const given = lab.opener.data;
  const title = presetOf(sitting.setup.experiments[0])?.title ?? (needed ? "This run needs your data" : "A heavy run");

  return (
    <Dialog title={title} onClose={decline}>
      {needed && <Need needed={needed} />}
      <Forecast key={sitting.id} lab={lab} question={question} />
      {needed && given && hasShapeOf(needed, given.samples) && (
        <button type="button" class="link" onClick={() => lab.attempt(() => use(given))}>
          Use {dataTitle(nameData(given.samples))}, which is already loaded
        </button>
      )}
      {needed ? (
        importing && (
          <importing.Import
            key={sitting.id}
            files={dropped}
            needed={needed}
            onUse={(samples) => use({ id: randomId(), samples })}
          />
        )
      ) : (
        <div class="dialog-foot">
          <button type="button" onClick={decline}>
            Not now
          </button>
          <StartButton lab={lab} question={question} />
        </div>
      )}
    </Dialog>
  );
}
