// A scene to play or to watch. It lays itself out by its own size, so it also fits in the studio.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon, IconButton } from "../parts/Icon";
import { Choices } from "./Choices";
import { useVisit, VisitContext } from "./context";
import { Debrief } from "./Debrief";
import { type DialogName, Dialogs } from "./Dialogs";
import { Stage } from "./Stage";
import { Story } from "./Story";
import type { Visit } from "./visit";
import { Watching } from "./Watching";
import "./player.css";
import "./story.css";

/** By the browser's own rule for `dir=auto`. */
function directionOf(text: string): "ltr" | "rtl" {
  const probe = Object.assign(document.createElement("p"), { dir: "auto", textContent: text });
  const { direction } = getComputedStyle(document.body.appendChild(probe));
  probe.remove();
  return direction === "rtl" ? "rtl" : "ltr";
}

function Bar({
  open,
  isWhole,
}: {
  open: (name: DialogName) => void;
  isWhole: boolean;
}): JSX.Element {
  const { say, setting, isPlayed, objectives, readsAloud, voices, spokenLanguage } = useVisit();
  const [met, Title] = [
    objectives.value.filter((each) => each.met).length,
    isWhole ? "h1" : "h2",
  ] as const;
  const toggleVoice = (): void => {
    readsAloud.value = !readsAloud.value;
    voices.hush();
  };
  return (
    <div class="bar">
      <Title dir="auto">{setting.value?.title}</Title>
      {isPlayed.value && objectives.value.length > 0 && (
        <button type="button" class="quiet" onClick={() => open("objectives")}>
          <Icon name="flag" />
          <span class="when-wide">{say("objectives")}</span>
          <span class="badge" dir="ltr">
            {met}/{objectives.value.length}
          </span>
        </button>
      )}
      {isPlayed.value && (
        <button type="button" class="quiet" onClick={() => open("phrases")}>
          <Icon name="book" />
          <span class="when-wide">{say("phrases")}</span>
        </button>
      )}
      {voices.has(spokenLanguage) && (
        <IconButton
          icon={readsAloud.value ? "sound" : "mute"}
          label={say("read_aloud")}
          pressed={readsAloud.value}
          onClick={toggleVoice}
        />
      )}
      <IconButton icon="menu" label={say("menu")} onClick={() => open("menu")} />
    </div>
  );
}

function Notices(): JSX.Element {
  const { notices, say } = useVisit();
  const dismiss = (text: string): void => {
    notices.value = notices.value.filter((other) => other !== text);
  };
  return (
    <div role="alert">
      {notices.value.map((text) => (
        <div key={text} class="notice">
          <p dir="auto">{text}</p>
          <IconButton icon="close" label={say("close")} onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}

/** With `isWhole`, it is all that there is on the page. */
export function Player({ visit, isWhole }: { visit: Visit; isWhole: boolean }): JSX.Element {
  const [dialog, open] = useState<DialogName | null>(null);
  const [setting, failure] = [visit.setting.value, visit.failure.value];
  const review = visit.showsDebrief.value ? visit.review.value : null;
  const [root, hadDebrief] = [useRef<HTMLDivElement>(null), useRef(false)];
  useEffect(() => {
    const isLost = hadDebrief.current && !review && document.activeElement === document.body;
    if (isLost) root.current?.querySelector<HTMLElement>(".dock")?.focus();
    hadDebrief.current = review !== null;
  }, [review]);
  if (failure || !setting) {
    return (
      <p class="waiting" role={failure ? "alert" : "status"}>
        {failure ?? <span class="spinner" role="img" aria-label="Folkways is starting" />}
      </p>
    );
  }
  const direction = directionOf(visit.say("menu"));
  if (isWhole) Object.assign(document.documentElement, { lang: setting.interface, dir: direction });
  return (
    <VisitContext.Provider value={visit}>
      <div
        ref={root}
        class="player"
        lang={setting.interface}
        dir={direction}
        data-calm={visit.isCalm.value}
      >
        <Bar open={open} isWhole={isWhole} />
        <Notices />
        {review && <Debrief review={review} onRestart={() => open("start_again")} />}
        <div class="scene" hidden={review !== null}>
          <Stage />
          <div class="panel">
            {visit.isPlayed.value ? (
              <>
                <Story />
                <Choices />
              </>
            ) : (
              <Watching />
            )}
          </div>
        </div>
        {dialog && <Dialogs name={dialog} open={open} />}
      </div>
    </VisitContext.Provider>
  );
}
