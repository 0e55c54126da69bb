import type { ComponentChildren } from "preact";
import type { Lab } from "../state/lab.ts";
import type { Panel } from "../state/view.ts";
import { useSignal } from "../ui/hooks.ts";
import { Layers } from "./Layers.tsx";
import { Notices } from "./Notices.tsx";
import { usePart, useUnderWay } from "./parts.ts";
import { Scrubber } from "./Scrubber.tsx";
import { Stage } from "./Stage.tsx";
import { Transport } from "./Transport.tsx";

interface Props {
  lab: Lab;
  /** What the whole page adds: to the controls, above the columns, and as a last column. */
  control?: ComponentChildren;
  banner?: ComponentChildren;
  column?: ComponentChildren;
}

/** The panels that the view asks for. The page and an embedded figure both show these. */
export function Panels({ lab, control, banner, column }: Props) {
  useSignal(lab.changed);
  const { embed } = lab.view;
  const shows = (panel: Panel): boolean => embed?.includes(panel) ?? true;
  const question = embed && lab.opener.question;
  // Several figures on one page must not repeat its landmarks.
  const role = embed && "group";

  const hasRuns = useUnderWay(lab) && lab.records.length > 0;
  const diagram = usePart(lab, () => import("./Diagram.tsx"), shows("diagram") && hasRuns);
  const curves = usePart(lab, () => import("./curves/Curves.tsx"), shows("curves") && hasRuns);
  const slow = usePart(lab, () => import("./SlowMotion.tsx"), lab.phase !== undefined);
  const asking = usePart(lab, () => import("./dialogs/Question.tsx"), question !== undefined);

  return (
    <>
      {shows("controls") && <Transport lab={lab}>{control}</Transport>}
      {banner}
      <div class="columns">
        {shows("samples") && (
          <section class="viewing" aria-label="Samples" role={role}>
            {shows("layers") && <Layers lab={lab} />}
            <Stage lab={lab} />
            {lab.phase && slow ? <slow.SlowMotion lab={lab} /> : shows("timeline") && <Scrubber lab={lab} />}
          </section>
        )}
        {(shows("diagram") || shows("curves")) && (
          <section class="readings" aria-label="Model and curves" role={role}>
            {shows("diagram") && diagram && <diagram.Diagram lab={lab} />}
            {shows("curves") && curves && (diagram || !shows("diagram")) && <curves.Curves lab={lab} />}
          </section>
        )}
        {column}
      </div>
      <Notices lab={lab}>{question && asking && <asking.QuestionCard lab={lab} question={question} />}</Notices>
    </>
  );
}
