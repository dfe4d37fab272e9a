// The sentences that have been met, to hear again or to take away as flashcards.

import type { JSX } from "preact";
import type { Debrief } from "../engine/protocol";
import { download, fileName } from "../parts/download";
import { Icon } from "../parts/Icon";
import { useVisit } from "./context";
import { Listen, Words } from "./Words";

export function Phrases({ debrief }: { debrief: Debrief }): JSX.Element {
  const visit = useVisit();
  const { say, setting } = visit;
  if (debrief.phrases.length === 0) return <p class="note">{say("nothing_yet")}</p>;
  // The debrief does not say who spoke a phrase, or in which language.
  const heard = new Map(
    visit.entries.value.flatMap((entry) => (entry.type === "line" ? [[entry.text, entry]] : [])),
  );
  const list = (spoken: boolean): JSX.Element => (
    <ul class="phrases">
      {debrief.phrases
        .filter((phrase) => phrase.spoken === spoken)
        .map((phrase) => {
          const line = heard.get(phrase.text);
          return (
            <li key={phrase.text}>
              <Words phrase={phrase} language={line?.speech?.language} isGlossed />
              {line && <Listen utterance={visit.utterance(line)} />}
            </li>
          );
        })}
    </ul>
  );
  const name = `${fileName(setting.value?.title ?? "")}.txt`;
  return (
    <div class="stack">
      {list(true)}
      <details>
        <summary>{say("narration")}</summary>
        {list(false)}
      </details>
      <div>
        <button type="button" onClick={() => download(name, debrief.flashcards, "text/plain")}>
          <Icon name="download" />
          {say("download_flashcards")}
        </button>
      </div>
    </div>
  );
}
