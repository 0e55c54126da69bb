// What is said before runs start that are heavy or need the user's data.

import { useEffect, useState } from "preact/hooks";
import { formatCount } from "../../common/format.ts";
import { formatBytes, formatDuration } from "../../common/units.ts";
import { messageOf } from "../../lib/errors.ts";
import type { NamedData } from "../../state/catalogue.ts";
import type { Lab } from "../../state/lab.ts";
import { stopOf } from "../../state/link.ts";
import { describeData } from "../../state/own-data.ts";
import type { Question } from "../../state/question.ts";
import { savedStep } from "../../state/sitting.ts";
import type { DeviceSpeed } from "../../worker/speed.ts";

interface Props {
  lab: Lab;
  question: Question;
}

export function Need({ needed }: { needed: NamedData }) {
  const what = describeData(needed);
  return (
    <p data-testid="need">
      {needed.source === undefined ? (
        `This run trains on data that you bring: ${what}.`
      ) : (
        <>
          This run needs <b>{needed.source}</b> ({what}), which does not come with it.
        </>
      )}
    </p>
  );
}

export function Forecast({ lab, question: { arrival, cost } }: Props) {
  const { setup } = arrival.sitting;
  const [speed, setSpeed] = useState<DeviceSpeed | Error>();
  useEffect(() => {
    lab.engine
      .callLong(({ session }) => session.measureSpeed(setup.view.backend))
      .then(setSpeed, (error) => setSpeed(new Error(messageOf(error))));
  }, [setup.view.backend]);

  const steps = Math.max(1, stopOf(setup) - savedStep(arrival.sitting));
  const time = (): string => {
    if (!speed) return "Measuring this device's speed…";
    if (speed instanceof Error) return `This device's speed could not be measured: ${speed.message}.`;
    const seconds = cost.flops / speed.flopsPerSecond;
    const pace = seconds < 1 ? `${Math.round(1 / seconds)} a second` : `${formatDuration(seconds)} each`;
    const device = speed.backend === "cpu" ? "CPU" : "GPU";
    return `On this ${device}, its ${formatCount(steps)} steps will take about ${formatDuration(steps * seconds)}, at ${pace}.`;
  };
  return (
    <p data-testid="forecast" aria-live="polite">
      It needs {formatBytes(cost.bytes)} of memory, besides its data. {time()}
    </p>
  );
}

export function StartButton({ lab, question }: Props) {
  return (
    <button type="button" class="primary" onClick={() => lab.opener.open({ ...question.arrival, vet: false })}>
      Start
    </button>
  );
}

/** For an embedded figure, in which a dialog would take the reader's focus. */
export function QuestionCard(props: Props) {
  const { needed } = props.question;
  return (
    <div class="alert calm">
      {needed ? <Need needed={needed} /> : <Forecast {...props} />}
      {!needed && <StartButton {...props} />}
    </div>
  );
}
