// All that has been seen and heard so far.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Answered, Said } from "../engine/protocol";
import { Icon } from "../parts/Icon";
import { Scroller } from "../parts/Scroller";
import { useVisit } from "./context";
import { Briefing } from "./Objectives";
import { hash } from "./voices";
import { Labelled, Listen, Pictures, Words } from "./Words";

function Line({ line, showsClock }: { line: Said; showsClock: boolean }): JSX.Element {
  const visit = useVisit();
  const { speech, is_players, is_notable } = line;
  const sort = speech
    ? `spoken${is_players ? " mine" : ""}`
    : `told${is_notable ? " notable" : ""}`;
  const utterance = visit.utterance(line);
  return (
    <>
      {showsClock && (
        <p class="clock" aria-hidden="true">
          {line.clock}
        </p>
      )}
      <div class={`line ${sort}`}>
        <p>
          {speech?.name && (
            <bdi
              class={`speaker hue-${hash(speech.speaker ?? "") % 5}`}
              lang={visit.setting.value?.language}
            >
              {speech.name}
            </bdi>
          )}
          <Words phrase={line} language={speech?.language} />
          <Pictures paths={line.media} of={line} />
        </p>
        {(speech || utterance.recording) && <Listen utterance={utterance} />}
      </div>
    </>
  );
}

interface AnswerProps {
  answered: Answered;
  verdict: string;
  showsSource: boolean;
}

export function Answer({ answered, verdict, showsSource }: AnswerProps): JSX.Element {
  const { say } = useVisit();
  const tone = answered.right ? "good" : answered.given ? "bad" : "none";
  return (
    <div class={`card verdict-${tone}`}>
      <div class="card-head">
        <p class="card-title">
          <Words phrase={answered.asks} isGlossed />
        </p>
        <span class={`badge ${tone}`}>
          <Icon name={answered.right ? "tick" : answered.given ? "close" : "dash"} />
          {verdict}
        </span>
      </div>
      <Labelled label={say("your_answer")} phrase={answered.given} />
      {!answered.right &&
        answered.right_answers.map((right) => (
          <Labelled key={right.text} label={say("right_answer")} phrase={right} />
        ))}
      <Labelled label={say("why")} phrase={answered.explanation} />
      {showsSource && <Source source={answered.source} />}
    </div>
  );
}

export function Source({ source }: { source: string | null }): JSX.Element | null {
  const { say } = useVisit();
  return source ? (
    <p class="note">
      {say("source")}: <bdi>{source}</bdi>
    </p>
  ) : null;
}

export function Story(): JSX.Element {
  const visit = useVisit();
  const [entries, isPlayed] = [visit.entries.value, visit.isPlayed.value];
  const scroller = useRef<HTMLElement>(null);
  // It is laid out from the bottom, so 0 is its end, and the browser keeps a reader there.
  useLayoutEffect(() => {
    const isAtBriefing = isPlayed && visit.turnCount.value === 0;
    scroller.current?.scrollTo(0, isAtBriefing ? -scroller.current.scrollHeight : 0);
  }, [isPlayed, visit.turnCount.value, visit.selected.value]);
  const rows = useMemo(
    () =>
      entries.map((entry, index) => {
        if (entry.type === "answer")
          return <Answer {...entry} key={entry.key} showsSource={false} />;
        const before = entries[index - 1];
        const showsClock = before?.type !== "line" || before.clock !== entry.clock;
        return <Line key={entry.key} line={entry} showsClock={showsClock} />;
      }),
    [entries],
  );
  // A whole town's doings would never let a screen reader stop.
  const isAnnounced =
    isPlayed || (visit.selected.value && !visit.tellsAll.value && visit.speed.value === 1);
  return (
    <Scroller class="story" label={visit.say("the_story")} element={scroller}>
      <div>
        {isPlayed && (
          <div class="briefing">
            <h2>{visit.setting.value?.you_are}</h2>
            <Briefing />
          </div>
        )}
        <div class="lines" role="log" aria-live={isAnnounced ? "polite" : "off"}>
          {rows}
        </div>
        {!isPlayed && entries.length === 0 && <p class="note">{visit.say("nothing_yet")}</p>}
      </div>
    </Scroller>
  );
}
