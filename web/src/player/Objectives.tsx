import type { JSX } from "preact";
import type { Objective } from "../engine/protocol";
import { Icon } from "../parts/Icon";
import { useVisit } from "./context";
import { Words } from "./Words";

export function Objectives({ objectives }: { objectives: Objective[] }): JSX.Element {
  const { say } = useVisit();
  return (
    <ul class="objectives">
      {objectives.map(({ says, met }) => (
        <li key={says.text}>
          <span
            class={met ? "mark good" : "mark"}
            role="img"
            aria-label={say(met ? "met" : "not_met")}
          >
            {met && <Icon name="tick" />}
          </span>
          <Words phrase={says} />
        </li>
      ))}
    </ul>
  );
}

export function Briefing(): JSX.Element {
  const { setting, objectives } = useVisit();
  const briefing = setting.value?.briefing;
  return (
    <>
      {briefing && (
        <p>
          <Words phrase={briefing} />
        </p>
      )}
      {objectives.value.length > 0 && <Objectives objectives={objectives.value} />}
    </>
  );
}
