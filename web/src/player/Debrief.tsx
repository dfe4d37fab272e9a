// How the play went, with a way back to each moment that went wrong.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Custom, Review } from "../engine/protocol";
import { download, fileName } from "../parts/download";
import { Icon } from "../parts/Icon";
import { Scroller } from "../parts/Scroller";
import { useVisit } from "./context";
import { Objectives } from "./Objectives";
import { Phrases } from "./Phrases";
import { Answer, Source } from "./Story";
import { Labelled, Words } from "./Words";

/** In the order in which they are shown. */
const STANDINGS = {
  broken: ["bad", "close"],
  "not tried": ["none", "dash"],
  kept: ["good", "tick"],
} as const;

function Breach({ review, index }: { review: Review; index: number }): JSX.Element | null {
  const visit = useVisit();
  const [{ say }, conduct] = [visit, review.debrief.conduct[index]];
  if (!conduct) return null;
  const { breach, cue, choice, reactions, mended, moment } = conduct;
  return (
    <div class="breach">
      {breach && (
        <p>
          <Words phrase={breach} isGlossed />
        </p>
      )}
      <Labelled label={say("just_before")} phrase={cue} />
      <Labelled label={review.choice_headings[index] ?? ""} phrase={choice} />
      <p class="note">{review.offences[index]}</p>
      {reactions.map((reaction) => (
        <p key={reaction.text} class="reaction">
          <Words phrase={reaction} isGlossed />
        </p>
      ))}
      {mended && <p class="note">{say("mended")}</p>}
      {moment !== null && (
        <div>
          <button type="button" data-again onClick={() => visit.tryAgain(moment)}>
            <Icon name="again" />
            {say("try_this_again")}
          </button>
        </div>
      )}
    </div>
  );
}

function CustomCard({ review, custom }: { review: Review; custom: Custom }): JSX.Element {
  const { say } = useVisit();
  const [{ conduct, customs }, [tone, icon]] = [review.debrief, STANDINGS[custom.standing]];
  return (
    <li class={`card verdict-${tone}`}>
      <div class="card-head">
        <h3 class="card-title">
          <Words phrase={custom.title} isGlossed />
        </h3>
        <span class={`badge ${tone}`}>
          <Icon name={icon} />
          {review.verdicts[customs.indexOf(custom)]}
        </span>
      </div>
      <Labelled label={say("better")} phrase={custom.advice} />
      <Labelled label={say("why")} phrase={custom.explanation} />
      {[...conduct.entries()]
        .filter(([, { norm, kept }]) => norm === custom.norm && !kept)
        .map(([index]) => (
          <Breach key={index} review={review} index={index} />
        ))}
      {!review.common_source && <Source source={custom.source} />}
    </li>
  );
}

function ResultForm(): JSX.Element {
  const visit = useVisit();
  const { say, setting, keeper } = visit;
  const name = useRef<HTMLInputElement>(null);
  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    const learner = name.current?.value.trim() ?? "";
    const review = await visit.ask("review", { learner });
    const file = `${fileName(learner, setting.value?.title ?? "")}.json`;
    if (review) download(file, review.result, "application/json");
  };
  return (
    <form class="stack" onSubmit={save}>
      <div class="row">
        <label class="field">
          {say("your_name")}
          <input
            ref={name}
            dir="auto"
            required
            maxLength={120}
            autocomplete="name"
            defaultValue={keeper.learner}
          />
        </label>
        <button type="submit" class="primary">
          <Icon name="download" />
          {say("download_result")}
        </button>
      </div>
      <p class="note">{say("result_hint")}</p>
    </form>
  );
}

function Ring({ score }: { score: number }): JSX.Element {
  return (
    <svg class="ring" viewBox="0 0 40 40" aria-hidden="true">
      <circle cx="20" cy="20" r="16" />
      {score > 0 && (
        <circle cx="20" cy="20" r="16" pathLength={100} stroke-dasharray={`${score} 100`} />
      )}
    </svg>
  );
}

export function Debrief({
  review,
  onRestart,
}: {
  review: Review;
  onRestart: () => void;
}): JSX.Element {
  const visit = useVisit();
  const [{ say }, { debrief, headings }] = [visit, review];
  const page = useRef<HTMLElement>(null);
  useEffect(() => {
    // In the studio, an edit can bring this about while the author is typing.
    const focus = document.activeElement;
    if (focus === document.body || focus?.closest(".player")) page.current?.focus();
  }, []);
  const customs = Object.keys(STANDINGS).flatMap((standing) =>
    debrief.customs.filter((custom) => custom.standing === standing),
  );
  return (
    <Scroller class="debrief" label={say("debrief")} element={page}>
      <div class="card summary">
        <div class="score">
          {debrief.score !== null && <Ring score={debrief.score} />}
          <div>
            {headings.score && <p class="label">{say("debrief")}</p>}
            <h2>{headings.score ?? say("debrief")}</h2>
            {headings.rule && <p class="note">{headings.rule}</p>}
          </div>
        </div>
        <ResultForm />
      </div>
      {debrief.objectives.length > 0 && (
        <>
          <h2>{headings.objectives}</h2>
          <div class="card">
            <Objectives objectives={debrief.objectives} />
          </div>
        </>
      )}
      <h2>{headings.customs}</h2>
      <ul class="stack">
        {customs.map((custom) => (
          <CustomCard key={custom.norm} review={review} custom={custom} />
        ))}
      </ul>
      {debrief.meanings.length > 0 && <h2>{say("what_was_meant")}</h2>}
      {debrief.meanings.map(({ said, meant }) => (
        <div key={`${said.text} ${meant.text}`} class="card">
          <p class="card-title">
            <Words phrase={said} isGlossed />
          </p>
          <Labelled label={say("meant")} phrase={meant} />
        </div>
      ))}
      {debrief.questions.length > 0 && <h2>{headings.questions}</h2>}
      {debrief.questions.map((answered, index) => (
        <Answer
          key={answered.name}
          answered={answered}
          verdict={review.answer_verdicts[index] ?? ""}
          showsSource={!review.common_source}
        />
      ))}
      <Source source={review.common_source} />
      <h2>{headings.phrases}</h2>
      <div class="card">
        <Phrases debrief={debrief} />
      </div>
      <div class="row">
        <button
          type="button"
          onClick={() => {
            visit.showsDebrief.value = false;
          }}
        >
          <Icon name="book" />
          {say("the_story")}
        </button>
        <button type="button" onClick={onRestart}>
          <Icon name="again" />
          {say("start_again")}
        </button>
      </div>
    </Scroller>
  );
}
