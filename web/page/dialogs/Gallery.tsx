import { trainedUrls } from "virtual:data-urls";
import { shownPresets } from "../../state/catalogue.ts";
import type { Lab } from "../../state/lab.ts";
import { LESSONS } from "../../state/lessons.ts";
import { describeData } from "../../state/own-data.ts";
import { DEFAULT_VIEW } from "../../state/view.ts";
import { Dialog } from "../../ui/Dialog.tsx";
import type { DialogProps } from "./props.ts";

/** A plain link, which keeps the chosen back end. */
function linkProps({ view }: Lab, fragment: string, onClose: () => void) {
  const href = view.backend === DEFAULT_VIEW.backend ? `#${fragment}` : `#${fragment}&backend=${view.backend}`;
  return { href, onClick: onClose };
}

export function Gallery({ lab, onClose }: DialogProps) {
  const presets = shownPresets();
  const papers = presets.filter(({ name }) => name.endsWith("-paper"));
  return (
    <Dialog title="Gallery" wide onClose={onClose}>
      <ul class="cards">
        {presets
          .filter(({ featured }) => featured)
          .map(({ name, title, note }) => (
            <li key={name}>
              <a {...linkProps(lab, `preset=${name}`, onClose)}>
                <img src={`./thumbnails/${name}.webp`} alt="" width="240" height="240" />
                <strong>{title}</strong>
                <small>{note}</small>
              </a>
              {name in trainedUrls && (
                <a class="trained" {...linkProps(lab, `trained=${name}`, onClose)}>
                  Open trained<span class="unseen">: {title}</span>
                </a>
              )}
            </li>
          ))}
      </ul>
      <h3>The First Order GAN paper's experiments</h3>
      <small>
        You bring the data. The paper's nets need a large GPU; the small ones give a first result soon. Each says what
        memory and time it will take before it starts.
      </small>
      <ul class="choices papers">
        {papers
          .flatMap((paper) => [paper, ...presets.filter(({ name }) => name === paper.name.replace(/paper$/, "small"))])
          .map(({ name, title, experiment }) => (
            <li key={name}>
              <a {...linkProps(lab, `preset=${name}`, onClose)}>
                <strong>{title}</strong>
                <small>On {describeData(experiment)}</small>
              </a>
            </li>
          ))}
      </ul>
    </Dialog>
  );
}

export function Lessons({ lab, onClose }: DialogProps) {
  return (
    <Dialog title="Lessons" onClose={onClose}>
      <ol class="choices">
        {Object.entries(LESSONS).map(([name, { title, claim }], index) => (
          <li key={name}>
            <a {...linkProps(lab, `lesson=${name}`, onClose)}>
              <strong>
                {index + 1}. {title}
              </strong>
              <small>{claim}</small>
            </a>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
