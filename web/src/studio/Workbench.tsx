// A project that is open: its files, the editor, and the scene running beside them.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { download, fileName } from "../parts/download";
import { Icon, IconButton } from "../parts/Icon";
import { Player } from "../player/Player";
import { pack } from "./archive";
import { FileList } from "./FileList";
import { Findings } from "./Findings";
import { Guide } from "./Guide";
import { Marks } from "./Marks";
import { OpenFile } from "./OpenFile";
import { Options } from "./Options";
import { Publish } from "./Publish";
import type { Project } from "./project";

/** A narrow screen shows one at a time. */
const PANES = ["Files", "Write", "Try"];

function Preview({ project }: { project: Project }): JSX.Element {
  const [{ visit }, report] = [project, project.report.value];
  const isRunning = visit.setting.value !== null;
  const obstacle = !project.scene.value
    ? "This project has no scene. Add a file called scene.yaml."
    : `The scene has errors${isRunning ? ", so this is its last version without any." : ". It runs once they are mended."}`;
  return (
    <section class="preview" aria-label="The running scene">
      <div class="toolbar">
        <Options project={project} />
        <IconButton icon="again" label="Run it from the start" onClick={() => project.restart()} />
      </div>
      {report && !project.source() && <p class="notice">{obstacle}</p>}
      <div class="frame">
        {(isRunning || !report || project.source()) && <Player visit={visit} isWhole={false} />}
      </div>
    </section>
  );
}

export function Workbench({
  project,
  onLeave,
}: {
  project: Project;
  onLeave: () => void;
}): JSX.Element {
  const [dialog, setDialog] = useState<"help" | "marks" | "publish" | null>(null);
  const [pane, setPane] = useState("Write");
  const [cover, files, close] = [project.cover.value, project.files.value, () => setDialog(null)];
  const path = [cover.file, project.scene.value?.path, ...files.keys()].find(
    (each) => each && files.has(each),
  );
  const save = (): void =>
    download(`${fileName(cover.name)}.zip`, pack(project.files.value, cover), "application/zip");
  useEffect(() => {
    const end = new AbortController();
    const warn = (event: Event): void => void (project.isAtRisk.value && event.preventDefault());
    addEventListener("focus", () => project.catchUp(), end);
    addEventListener("beforeunload", warn, end);
    const unsubscribe = project.wantedSpot.subscribe((spot) => spot && setPane("Write"));
    return () => {
      end.abort();
      unsubscribe();
    };
  }, [project]);
  const leave = (): void => {
    if (
      !project.isAtRisk.value ||
      confirm("This browser has not kept your work. Leave it all the same?")
    )
      onLeave();
  };
  const notice = project.notice.value ?? project.trouble.value;
  return (
    <div class="workbench" data-pane={pane}>
      <header class="top">
        <h1 class="unseen">Folkways Studio</h1>
        <button type="button" class="quiet" onClick={leave}>
          <Icon name="home" />
          Projects
        </button>
        <input
          class="project-name"
          aria-label="The project's name"
          dir="auto"
          maxLength={120}
          value={cover.name}
          onInput={(event) => project.adjust({ name: event.currentTarget.value })}
        />
        <button type="button" class="quiet" onClick={() => setDialog("help")}>
          Help
        </button>
        <button type="button" class="quiet" onClick={() => setDialog("marks")}>
          Mark a class
        </button>
        <button type="button" onClick={save}>
          Save as zip
        </button>
        <button type="button" class="primary" onClick={() => setDialog("publish")}>
          Publish
        </button>
        <div class="panes">
          {PANES.map((name) => (
            <button
              key={name}
              type="button"
              class="quiet"
              aria-pressed={name === pane}
              onClick={() => setPane(name)}
            >
              {name}
            </button>
          ))}
        </div>
      </header>
      <div role="alert">
        {project.isAtRisk.value && (
          <p class="notice">
            This browser cannot keep your work. Save it as a zip before you leave.
          </p>
        )}
        {notice && (
          <div class="notice">
            <p>{notice}</p>
            <IconButton icon="close" label="Close" onClick={() => project.dismiss()} />
          </div>
        )}
      </div>
      <main class="bench">
        <FileList project={project} current={path} />
        <section class="writing" aria-label="The open file">
          {path && <OpenFile project={project} path={path} />}
          <Findings project={project} />
        </section>
        <Preview project={project} />
      </main>
      {dialog === "help" && <Guide onClose={close} />}
      {dialog === "marks" && <Marks project={project} onClose={close} />}
      {dialog === "publish" && <Publish project={project} onClose={close} />}
    </div>
  );
}
