// The file that is open: its editor, or for a picture or a recording, a look at it.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../engine/client";
import { Dialog } from "../parts/Dialog";
import { IconButton } from "../parts/Icon";
import { Editor } from "./Editor";
import { Naming } from "./FileList";
import { isEditable } from "./files";
import type { Project } from "./project";

interface Props {
  project: Project;
  path: string;
}

function Attachment({ project, path }: Props): JSX.Element {
  const [medium, name] = [project.visit.media.find(path), path.split("/").pop()];
  const unreadable =
    "This file is not UTF-8, so it cannot be edited here. Save it as UTF-8, and add it again.";
  return (
    <div class="attachment stack">
      {medium?.isPicture && <img src={medium.url} alt={name} />}
      {/* biome-ignore lint/a11y/useMediaCaption: its words are the line that names it */}
      {medium && !medium.isPicture && <audio controls src={medium.url} aria-label={name} />}
      <p class="note">
        {medium &&
          `To use it, write  with "${name}"  after a line's words, in a KB in the same folder.`}
        {!medium &&
          (isEditable(path) ? unreadable : "This file is kept with the project as it is.")}
      </p>
    </div>
  );
}

export function OpenFile({ project, path }: Props): JSX.Element {
  const [dialog, setDialog] = useState<"rename" | "delete" | null>(null);
  const [contents, close] = [project.files.value.get(path), () => setDialog(null)];
  const tidy = async (): Promise<void> => {
    try {
      const text = await project.tools().call("format", { path });
      if (project.files.value.get(path) === contents) project.write(path, text);
    } catch (error) {
      project.notice.value = `It cannot be tidied yet: ${messageOf(error)}`;
    }
  };
  const remove = (): void => {
    project.write(path, null);
    close();
  };
  return (
    <>
      <div class="toolbar">
        <h2>{path}</h2>
        {/\.kb$/i.test(path) && (
          <button type="button" class="quiet" onClick={tidy}>
            Tidy
          </button>
        )}
        <IconButton icon="pencil" label="Rename this file" onClick={() => setDialog("rename")} />
        <IconButton icon="trash" label="Delete this file" onClick={() => setDialog("delete")} />
      </div>
      {typeof contents === "string" ? (
        <Editor project={project} path={path} text={contents} />
      ) : (
        <Attachment project={project} path={path} />
      )}
      {dialog === "rename" && <Naming project={project} path={path} onClose={close} />}
      {dialog === "delete" && (
        <Dialog title={`Delete ${path}?`} onClose={close}>
          <p>This cannot be undone.</p>
          <button type="button" class="primary" onClick={remove}>
            Delete it
          </button>
        </Dialog>
      )}
    </>
  );
}
