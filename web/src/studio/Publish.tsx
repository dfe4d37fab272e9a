import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf, packedEngine } from "../engine/client";
import { Dialog } from "../parts/Dialog";
import { download, fileName } from "../parts/download";
import { Icon } from "../parts/Icon";
import { Options } from "./Options";
import type { Project } from "./project";

const FORMATS = [
  [false, "A page", "One file to email, or to put on any web site. It works with no connection."],
  [
    true,
    "A SCORM package",
    "For Moodle, Canvas or another learning platform, which then gets the scores.",
  ],
] as const;

export function Publish({
  project,
  onClose,
}: {
  project: Project;
  onClose: () => void;
}): JSX.Element {
  const [scorm, setScorm] = useState(false);
  const [outcome, setOutcome] = useState("");
  const source = project.source();
  const publish = async (): Promise<void> => {
    if (!source) return;
    setOutcome("Publishing…");
    try {
      const player = JSON.parse(document.getElementById("player")?.textContent ?? "");
      const order = { ...source, scorm, player, engine: packedEngine() };
      const [, bytes] = await project.tools().callForBytes("publish", order);
      const name = `${fileName(project.lastLoaded?.title ?? "")}.${scorm ? "zip" : "html"}`;
      download(name, bytes, scorm ? "application/zip" : "text/html");
      setOutcome(`${name} is among your downloads, ${(bytes.length / 1e6).toFixed(1)} MB.`);
    } catch (error) {
      setOutcome(`It could not be published: ${messageOf(error)}`);
    }
  };
  return (
    <Dialog title="Publish" onClose={onClose}>
      <div class="stack" role="radiogroup" aria-label="What to make">
        {FORMATS.map(([isScorm, title, about]) => (
          <label key={title} class="card check format">
            <input
              type="radio"
              name="format"
              checked={scorm === isScorm}
              onChange={() => setScorm(isScorm)}
            />
            <span>
              <strong>{title}</strong>
              <span class="note">{about}</span>
            </span>
          </label>
        ))}
      </div>
      <Options project={project} />
      {!source && <p class="flaw">The scene has errors. Mend those under Problems first.</p>}
      <button type="button" class="primary" disabled={!source} onClick={publish}>
        <Icon name="download" />
        Download
      </button>
      <p role="status">{outcome}</p>
      <p class="note">
        A published file cannot be edited. To keep your work or to share it, use “Save as zip”.
      </p>
    </Dialog>
  );
}
