// What the buttons at the top of the player open.

import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Review } from "../engine/protocol";
import { Dialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { useVisit } from "./context";
import { Briefing } from "./Objectives";
import { Phrases } from "./Phrases";

/** Each is the name of the engine's line that is its title. */
export type DialogName = "objectives" | "phrases" | "menu" | "start_again" | "end_the_play";
type Open = (name: DialogName | null) => void;

function PhrasesSoFar(): JSX.Element | null {
  const visit = useVisit();
  const [review, setReview] = useState<Review>();
  useEffect(() => void visit.ask("review", {}).then(setReview), [visit]);
  return review ? <Phrases debrief={review.debrief} /> : null;
}

function Option({ name, value }: { name: string; value: Signal<boolean> }): JSX.Element {
  const visit = useVisit();
  const change = (): void => {
    value.value = !value.value;
    visit.voices.hush();
  };
  return (
    <label class="check">
      <input type="checkbox" checked={value.value} onChange={change} />
      {visit.say(name)}
    </label>
  );
}

function Missing(): JSX.Element {
  const visit = useVisit();
  const [words, setWords] = useState("");
  const [lines, setLines] = useState<string[]>([]);
  const ask = async (event: Event): Promise<void> => {
    event.preventDefault();
    setLines((await visit.ask("missing", { words }))?.lines ?? []);
  };
  return (
    <form class="stack" onSubmit={ask}>
      <div class="row">
        <label class="field">
          {visit.say("choice_missing")}
          <input
            dir="auto"
            required
            maxLength={200}
            onInput={(event) => setWords(event.currentTarget.value)}
          />
        </label>
        <button type="submit">{visit.say("ask")}</button>
      </div>
      <div role="status">
        {lines.map((line, index) => (
          <p key={index} dir="auto">
            {line}
          </p>
        ))}
      </div>
    </form>
  );
}

function Menu({ open }: { open: Open }): JSX.Element {
  const visit = useVisit();
  const { say, setting, isPlayed, review, voices } = visit;
  const watch = (): void => {
    open(null);
    visit.restart(null);
  };
  return (
    <>
      <div>
        {setting.value?.gloss && <Option name="show_translations" value={visit.showsGloss} />}
        <Option name="less_motion" value={visit.isCalm} />
        <Option name="read_aloud" value={visit.readsAloud} />
        {!voices.has(visit.spokenLanguage) && <p class="note">{say("no_voice")}</p>}
      </div>
      {isPlayed.value && !review.value && <Missing />}
      <div class="row">
        {isPlayed.value && !review.value && (
          <button type="button" onClick={() => open("end_the_play")}>
            <Icon name="flag" />
            {say("end_the_play")}
          </button>
        )}
        <button type="button" onClick={() => open("start_again")}>
          <Icon name="again" />
          {say("start_again")}
        </button>
        {isPlayed.value && visit.isFree && (
          <button type="button" onClick={watch}>
            {say("back_to_watching")}
          </button>
        )}
      </div>
    </>
  );
}

export function Dialogs({ name, open }: { name: DialogName; open: Open }): JSX.Element {
  const visit = useVisit();
  const { say } = visit;
  const confirmation = (warning: string, act: () => void): JSX.Element => (
    <>
      {visit.isPlayed.value && <p>{say(warning)}</p>}
      <div class="row">
        <button
          type="button"
          class="primary"
          onClick={() => {
            open(null);
            act();
          }}
        >
          {say(name)}
        </button>
        <button type="button" onClick={() => open(null)}>
          {say("cancel")}
        </button>
      </div>
    </>
  );
  return (
    <Dialog key={name} title={say(name)} closeLabel={say("close")} onClose={() => open(null)}>
      {name === "objectives" && <Briefing />}
      {name === "phrases" && <PhrasesSoFar />}
      {name === "menu" && <Menu open={open} />}
      {name === "start_again" && confirmation("start_again_warning", () => visit.restart())}
      {name === "end_the_play" && confirmation("end_warning", () => visit.finish())}
    </Dialog>
  );
}
