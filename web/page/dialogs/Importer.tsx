import type { ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../lib/errors.ts";
import type { OwnData } from "../../lib/trainer.ts";
import { Import } from "../import/Import.tsx";

/** Data that was read well may still not fit the run. The dialog then stays open, and says why. */
export function Importer({ onUse, ...props }: ComponentProps<typeof Import>) {
  const [error, setError] = useState<string>();
  const use = (samples: OwnData): void => {
    try {
      onUse(samples);
    } catch (thrown) {
      setError(messageOf(thrown));
    }
  };
  return (
    <>
      <Import {...props} onUse={use} />
      {error && <p role="alert">{error}</p>}
    </>
  );
}
