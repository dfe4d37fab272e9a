// What whoever is followed thinks that others believe.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Person, Surmise } from "../engine/protocol";
import { Scroller } from "../parts/Scroller";
import { useVisit } from "./context";

/** In milliseconds. */
const GAP = 1000;

export function OtherMinds({ person }: { person: Person }): JSX.Element | null {
  const visit = useVisit();
  const [surmises, setSurmises] = useState<Surmise[]>([]);
  useEffect(() => {
    let [timer, isShown] = [0, true];
    const read = async (): Promise<void> => {
      const all = await visit.ask("surmises", {});
      if (!isShown) return;
      setSurmises(all ?? []);
      timer = window.setTimeout(read, GAP);
    };
    read();
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, [visit, person.id]);
  if (surmises.length === 0) return null;
  const label = visit.say("other_minds");
  return (
    <details class="other-minds" open>
      <summary>{label}</summary>
      <Scroller class="surmises" label={label}>
        <ul lang="en" dir="ltr">
          {surmises.map(({ text, differs }) => (
            <li key={text}>{differs ? <strong>{text}</strong> : text}</li>
          ))}
        </ul>
      </Scroller>
    </details>
  );
}
