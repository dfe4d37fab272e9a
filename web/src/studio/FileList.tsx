// The project's files, and adding, renaming and deleting them.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../engine/client";
import { Dialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { FileButton } from "./FileButton";
import { flawIn, isEditable } from "./files";
import { contentsOf, read } from "./importing";
import type { Project } from "./project";

interface NamingProps {
  project: Project;
  /** With none, the file is new. */
  path?: string;
  onClose: () => void;
}

function refusal(project: Project, path: string): string | null {
  const isTaken = [...project.files.value.keys()].some(
    (other) => other.toLowerCase() === path.toLowerCase(),
  );
  return (
    flawIn(path) ??
    (isTaken ? `There is a file called “${path}” already. Rename or delete that first.` : null)
  );
}

export function Naming({ project, path, onClose }: NamingProps): JSX.Element {
  const [name, setName] = useState(path ?? "kb/");
  const [flaw, setFlaw] = useState<string | null>(null);
  const submit = (event: Event): void => {
    event.preventDefault();
    const wanted = name.trim().normalize();
    if (wanted !== path) {
      const isKnown = path !== undefined || isEditable(wanted);
      const why = isKnown ? refusal(project, wanted) : "End its name in .kb, .yaml or .rhai.";
      setFlaw(why);
      if (why) return;
      project.write(wanted, project.files.value.get(path ?? "") ?? "");
      if (path) project.write(path, null);
      project.goTo({ path: wanted });
    }
    onClose();
  };
  return (
    <Dialog title={path ? "Rename this file" : "New file"} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          Name
          <input
            required
            autofocus
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <p class="note">
          A KB counts once the scene names it under “use”, and a script under “scripts”.
        </p>
        <p class="flaw" role="alert">
          {flaw}
        </p>
        <button type="submit" class="primary">
          {path ? "Rename" : "Add"}
        </button>
      </form>
    </Dialog>
  );
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function FileList({
  project,
  current,
}: {
  project: Project;
  current?: string;
}): JSX.Element {
  const [isAdding, setAdding] = useState(false);
  const paths = [...project.files.value.keys()].sort();
  // The scenes come first, since a project starts there.
  const folders = [...new Set(paths.map(folderOf))].sort(
    (one, other) => Number(!/^(scenes\/|$)/.test(one)) - Number(!/^(scenes\/|$)/.test(other)),
  );
  const hasErrors = (path: string): boolean =>
    !!project.report.value?.problems.some(
      (each) => each.path === path && each.severity === "error",
    );
  const upload = async (files: File[]): Promise<void> => {
    for (const file of files) {
      // A picture's path starts at the KB that names it.
      const beside = current?.endsWith(".kb") ? folderOf(current) : "kb/";
      const folder = /\.ya?ml$/i.test(file.name)
        ? ""
        : /\.rhai$/i.test(file.name)
          ? "scripts/"
          : beside;
      const path = folder + file.name.normalize();
      try {
        const why = refusal(project, path);
        if (why) throw new Error(why);
        project.write(path, await contentsOf(project.tools(), path, await read(file)));
        project.goTo({ path });
      } catch (error) {
        project.notice.value = `“${file.name}” was not added. ${messageOf(error)}`;
      }
    }
  };
  return (
    <nav class="files" aria-label="Files">
      <div class="scroller">
        {folders.map((folder) => (
          <div key={folder}>
            {folder && <p class="label">{folder}</p>}
            <ul>
              {paths
                .filter((path) => folderOf(path) === folder)
                .map((path) => (
                  <li key={path}>
                    <button
                      type="button"
                      class="quiet"
                      aria-current={path === current}
                      onClick={() => project.goTo({ path })}
                    >
                      {path.slice(folder.length)}
                      {hasErrors(path) && <span class="dot" role="img" aria-label="has errors" />}
                    </button>
                  </li>
                ))}
            </ul>
          </div>
        ))}
      </div>
      <button type="button" onClick={() => setAdding(true)}>
        <Icon name="plus" />
        New file
      </button>
      <FileButton multiple onFiles={upload}>
        Add from the disk
      </FileButton>
      {isAdding && <Naming project={project} onClose={() => setAdding(false)} />}
    </nav>
  );
}
