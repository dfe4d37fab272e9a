// The player's turn.

import { Fragment, type JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Choice, Turn } from "../engine/protocol";
import { Icon } from "../parts/Icon";
import { Scroller } from "../parts/Scroller";
import { useVisit } from "./context";
import { Listen, Pictures, Words } from "./Words";

/** A group with more than this many shows only so many, until more are asked for or searched for. */
const SHOWN_AT_FIRST = 8;
const SHOWN_NEXT = 40;

function Recording({ paths = [] }: { paths?: string[] }): JSX.Element | null {
  const recording = useVisit().media.recording(paths);
  return recording ? <Listen utterance={{ text: "", language: "", recording }} /> : null;
}

/** It shows while the end of the menu is out of sight. */
function MoreBelow(): JSX.Element {
  const [end, [isShown, setShown]] = [useRef<HTMLDivElement>(null), useState(false)];
  useEffect(() => {
    const root = end.current?.closest(".dock");
    const observer = new IntersectionObserver(
      (changes) => setShown(!changes.at(-1)?.isIntersecting),
      { root, rootMargin: "12px" },
    );
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <div ref={end} />
      <div class="more-below">
        {isShown && (
          <span>
            <Icon name="down" />
          </span>
        )}
      </div>
    </>
  );
}

function Menu({ turn, choose }: { turn: Turn; choose: (choice: Choice) => void }): JSX.Element {
  const { say } = useVisit();
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  const [sought, setSought] = useState("");
  const menu = useRef<HTMLDivElement>(null);
  const fits = ({ words, group }: Choice): boolean =>
    group === "wait" ||
    `${words.text} ${words.gloss ?? ""}`.toLowerCase().includes(sought.trim().toLowerCase());
  const groups = [...new Set(turn.choices.map((choice) => choice.group))].map((name) =>
    turn.choices.filter((choice) => choice.group === name && fits(choice)),
  );
  const limit = (group: Choice[]): number => (group[0]?.group === "answer" ? group.length : most);
  const shown = groups.flatMap((group) => group.slice(0, limit(group)));

  useEffect(() => {
    const press = ({ key, target, ctrlKey, metaKey, altKey, repeat }: KeyboardEvent): void => {
      const panel = menu.current?.closest(".panel");
      const isHere =
        target === document.body || (target instanceof Node && panel?.contains(target));
      const isTyped = target instanceof HTMLInputElement || ctrlKey || metaKey || altKey || repeat;
      const choice = /^[1-9]$/.test(key) ? shown[Number(key) - 1] : undefined;
      if (choice && isHere && !isTyped) choose(choice);
    };
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  });

  const button = (choice: Choice): JSX.Element => {
    const number = shown.indexOf(choice) + 1;
    const words = turn.question && choice.group === "wait" ? null : choice.words;
    return (
      <li key={choice.id} class={`choice-${choice.group}`}>
        <button
          type="button"
          class="choice"
          data-choice={choice.id}
          // The second half of a double click would land on the next turn's menu.
          onClick={(event) => event.detail < 2 && choose(choice)}
        >
          {number <= 9 && (
            <span class="key" aria-hidden="true">
              {number}
            </span>
          )}
          {words ? <Words phrase={words} language={choice.language} /> : say("no_answer")}
          <Pictures paths={choice.media} of={choice.words} />
        </button>
        <Recording paths={choice.media} />
      </li>
    );
  };
  return (
    <div ref={menu} class="menu">
      {turn.question ? (
        <div class="question">
          <h2 class="label">{say("question")}</h2>
          <p>
            <Words phrase={turn.question.asks} />
            <Pictures paths={turn.question.media} of={turn.question.asks} />
          </p>
          <Recording paths={turn.question.media} />
        </div>
      ) : (
        <h2 class={turn.choices[0]?.group === "walk" ? "unseen" : "label"}>{say("your_turn")}</h2>
      )}
      {turn.choices.length > 2 * SHOWN_AT_FIRST && (
        <input
          type="search"
          dir="auto"
          aria-label={say("search")}
          placeholder={say("search")}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      )}
      {groups.map(
        (group) =>
          group[0] && (
            <Fragment key={group[0].group}>
              {group[0].group === "walk" && <h3 class="label">{group[0].heading}</h3>}
              <ul class={`choices group-${group[0].group}`}>
                {group.slice(0, limit(group)).map(button)}
                {group.length > limit(group) && (
                  <li>
                    <button type="button" class="quiet" onClick={() => setMost(most + SHOWN_NEXT)}>
                      {say("show_more")} (+{group.length - most})
                    </button>
                  </li>
                )}
              </ul>
            </Fragment>
          ),
      )}
      {turn.notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </div>
  );
}

/** At the first turn the story stands at the briefing, so what has just been said is repeated here. */
function Cue(): JSX.Element | null {
  const { turnCount, entries } = useVisit();
  const last = entries.value.at(-1);
  if (turnCount.value > 0 || last?.type !== "line" || !last.speech) return null;
  return (
    <div class="spoken cue" aria-hidden="true">
      <p>
        <bdi class="label">{last.speech.name}</bdi>
        <Words phrase={last} language={last.speech.language} />
      </p>
    </div>
  );
}

/** The story has it in full, but may have moved on. */
function Verdict(): JSX.Element | null {
  const { verdict, say } = useVisit();
  const last = verdict.value;
  if (!last?.answered.given) return null;
  const {
    right,
    right_answers: [answer],
  } = last.answered;
  return (
    <p class="last-verdict" aria-hidden="true">
      <span class={right ? "badge good" : "badge bad"}>
        <Icon name={right ? "tick" : "close"} />
        {last.verdict}
      </span>
      {!right && answer && (
        <span>
          {say("right_answer")}: <bdi>{answer.text}</bdi>
        </span>
      )}
    </p>
  );
}

export function Choices(): JSX.Element {
  const visit = useVisit();
  const { say, turn, turnCount, review } = visit;
  const dock = useRef<HTMLElement>(null);
  // A button goes once it is pressed, so the focus waits here, just before whatever comes next.
  const andWait = (act: () => void): void => {
    dock.current?.focus({ preventScroll: true });
    act();
  };
  useLayoutEffect(() => dock.current?.scrollTo(0, 0), [turnCount.value]);
  const announcement = turn.value?.question?.asks.text ?? (turn.value ? say("your_turn") : "");
  return (
    <Scroller class="dock" label={say("your_turn")} element={dock}>
      <p class="unseen" role="status">
        {review.value
          ? say("debrief")
          : announcement && <span key={turnCount.value}>{announcement}</span>}
      </p>
      <Cue />
      <Verdict />
      {turn.value ? (
        <Menu
          key={turnCount.value}
          turn={turn.value}
          choose={({ id }) => andWait(() => visit.choose(id))}
        />
      ) : review.value ? (
        <button
          type="button"
          class="primary wide"
          onClick={() => {
            visit.showsDebrief.value = true;
          }}
        >
          {say("debrief")}
        </button>
      ) : (
        <div class="passing">
          <span class="note">{say("time_passes")}</span>
          <button
            type="button"
            data-skip
            onClick={(event) => event.detail < 2 && andWait(() => visit.skip())}
          >
            <Icon name="skip" />
            {say("skip_ahead")}
          </button>
        </div>
      )}
      <MoreBelow />
    </Scroller>
  );
}
