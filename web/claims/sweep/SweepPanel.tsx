import { useLayoutEffect, useState } from "preact/hooks";
import { planSweep } from "../../../pkg/extras.js";
import type { Backend } from "../../../pkg/saddle.js";
import { messageOf } from "../../lib/errors.ts";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { JobControls } from "../JobControls.tsx";
import { useJob } from "../job.ts";
import { draftOf, FIRST_DRAFT, linkOf } from "./draft.ts";
import { runSweep } from "./run.ts";
import { SweepForm } from "./SweepForm.tsx";
import { type Results, SweepResults } from "./SweepResults.tsx";

/** `opened` is the last sweep's link that the page was sent to. It fills in the form, and starts nothing. */
export function SweepPanel({ backend, opened }: { backend: Backend; opened?: { link: string } }) {
  const job = useJob(backend);
  const [draft, setDraft] = useState(FIRST_DRAFT);
  const [results, setResults] = useState<Results>();
  const [error, setError] = useState<string>();
  const attempt = (action: () => void): void => {
    try {
      action();
      setError(undefined);
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  };
  useLayoutEffect(() => {
    if (opened) attempt(() => setDraft(draftOf(opened.link)));
  }, [opened]);

  const start = (): void => {
    const plan = planSweep(linkOf(draft));
    history.replaceState(null, "", `#${plan.link}`);
    setResults({ plan, outcomes: [] });
    job.start(async (bench) => {
      await runSweep(plan.runs, bench, (outcome) =>
        setResults((sofar) => sofar && { plan, outcomes: [...sofar.outcomes, outcome] }),
      );
    });
  };
  const address = (): string => new URL(`#${planSweep(linkOf(draft)).link}`, location.href).href;
  const explainRefusal = (): void =>
    attempt(() => {
      history.replaceState(null, "", address());
      throw new Error("The browser keeps the clipboard from this page. Copy the link from the address bar.");
    });

  return (
    <>
      <p>
        Train one experiment for each value of one or two settings, over several seeds. Separate values with commas.
        Cancelling keeps the runs that have ended.
      </p>
      <SweepForm draft={draft} onChange={setDraft} />
      <div class="sweep-actions">
        <JobControls job={job} label="Run the sweep" onStart={() => attempt(start)} />
        <CopyButton label="Copy link" text={address} onRefused={explainRefusal} />
      </div>
      {error && <p role="alert">{error}</p>}
      {results && <SweepResults {...results} />}
    </>
  );
}
