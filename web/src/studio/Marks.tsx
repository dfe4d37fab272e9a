// Marks the result files that a class has sent, by playing each again under this project.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { toBase64 } from "../engine/bytes";
import { messageOf } from "../engine/client";
import type { Marks as ClassMarks, PackedFile } from "../engine/protocol";
import { Dialog } from "../parts/Dialog";
import { download, fileName } from "../parts/download";
import { Icon } from "../parts/Icon";
import { FileButton } from "./FileButton";
import { read } from "./importing";
import type { Project } from "./project";

export function Marks({
  project,
  onClose,
}: {
  project: Project;
  onClose: () => void;
}): JSX.Element {
  const [marks, setMarks] = useState<ClassMarks>();
  const [status, setStatus] = useState("");
  const name = fileName(project.lastLoaded?.title ?? "", "marks");
  const mark = async (files: File[]): Promise<void> => {
    setMarks(undefined);
    setStatus("Marking…");
    try {
      const packed = files.map(
        async (file): Promise<PackedFile> => [file.name, toBase64(await read(file))],
      );
      const [papers, scene] = [await Promise.all(packed), project.scene.value?.path ?? ""];
      setMarks(await project.tools().call("mark", { scene, papers }));
      setStatus("");
    } catch (error) {
      setStatus(`They could not be marked: ${messageOf(error)}`);
    }
  };
  return (
    <Dialog title="Mark a class" onClose={onClose}>
      <p>
        Choose all the result files that your learners have sent. Each is played again under this
        project.
      </p>
      <FileButton accept=".json" multiple onFiles={mark}>
        Choose result files
      </FileButton>
      <p role="status">{status}</p>
      {marks && (
        <>
          <table>
            <thead>
              <tr>
                <th>Learner</th>
                <th>Score</th>
                <th>Notes</th>
              </tr>
            </thead>
            <tbody>
              {marks.learners.map((learner, index) => (
                <tr key={index}>
                  <td>
                    <bdi>{learner.name}</bdi>
                  </td>
                  <td>{learner.score === null ? "–" : `${learner.score}%`}</td>
                  <td>{learner.notes.join("; ")}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <div class="row">
            <button
              type="button"
              class="primary"
              onClick={() => download(`${name}.html`, marks.page, "text/html")}
            >
              <Icon name="download" />
              Report with charts
            </button>
            <button type="button" onClick={() => download(`${name}.csv`, marks.table, "text/csv")}>
              <Icon name="download" />
              Spreadsheet
            </button>
          </div>
        </>
      )}
    </Dialog>
  );
}
