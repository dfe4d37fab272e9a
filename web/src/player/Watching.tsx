// What a watcher has beside the picture: the clock's controls, people to follow, stories, and why.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Explanation, Person, Tale } from "../engine/protocol";
import { Dialog } from "../parts/Dialog";
import { Icon, IconButton } from "../parts/Icon";
import { Scroller } from "../parts/Scroller";
import { Tabs } from "../parts/Tabs";
import { useVisit } from "./context";
import { OtherMinds } from "./OtherMinds";
import { Story } from "./Story";

const SPEEDS = [1, 5, 20, 120, 900];
const PEOPLE_SHOWN = 60;
/** In milliseconds. */
const STORIES_GAP = 3000;

function Transport(): JSX.Element {
  const visit = useVisit();
  const { say, isPaused, speed, isSearching } = visit;
  const pause = (wanted: boolean): void => {
    isPaused.value = wanted;
    visit.wake();
  };
  return (
    <div class="transport">
      <button type="button" class="primary" onClick={() => pause(!isPaused.value)}>
        <Icon name={isPaused.value ? "play" : "pause"} />
        {say(isPaused.value ? "go_on" : "pause")}
      </button>
      <select
        aria-label={say("speed")}
        value={speed.value}
        onChange={(event) => {
          speed.value = Number(event.currentTarget.value);
        }}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
      </select>
      <button type="button" aria-busy={isSearching.value} onClick={() => visit.skip()}>
        <Icon name="skip" />
        {say(isSearching.value ? "time_passes" : "next_event")}
      </button>
    </div>
  );
}

function Why({ person, onClose }: { person: Person; onClose: () => void }): JSX.Element {
  const visit = useVisit();
  const [rule, setRule] = useState("");
  const [rules, setRules] = useState<string[]>([]);
  const [answer, setAnswer] = useState<Explanation>();
  useEffect(() => {
    visit.ask("rules", {}).then((both) => setRules(both?.flat() ?? []));
  }, [visit]);
  useEffect(() => {
    visit
      .ask("why", { agent: person.id, at: visit.justNow, not: rule || undefined })
      .then(setAnswer);
  }, [visit, person, rule]);
  return (
    <Dialog title={person.name} closeLabel={visit.say("close")} onClose={onClose} isWide>
      <label class="field">
        {visit.say("ask_why_not")}
        <select onChange={(event) => setRule(event.currentTarget.value)}>
          <option value="">—</option>
          {rules.map((name) => (
            <option key={name} value={name}>
              {name.replaceAll("_", " ")}
            </option>
          ))}
        </select>
      </label>
      <div class="why" lang="en" dir="ltr" role="status">
        <p class="card-title">{answer?.summary ?? "…"}</p>
        <ul>
          {answer?.reasons.map(({ depth, text, topic }, index) => (
            <li
              key={index}
              class={`topic-${topic}`}
              style={{ marginInlineStart: `${Math.min(depth, 8)}em` }}
            >
              {text}
            </li>
          ))}
        </ul>
      </div>
    </Dialog>
  );
}

function Followed({ person }: { person: Person }): JSX.Element {
  const visit = useVisit();
  const { say, tellsAll, isPaused } = visit;
  const [asksWhy, setAsksWhy] = useState(false);
  const askWhy = (): void => {
    isPaused.value = true;
    setAsksWhy(true);
  };
  const tellAll = (): void => {
    tellsAll.value = !tellsAll.value;
    visit.follow({ agent: person.id });
  };
  return (
    <div class="followed">
      <h2 dir="auto">{person.name}</h2>
      <IconButton icon="close" label={say("stop_following")} onClick={() => visit.follow({})} />
      <div class="row">
        <button type="button" onClick={askWhy}>
          {say("ask_why")}
        </button>
        <button type="button" onClick={() => visit.restart(person.id)}>
          {say("play_them")}
        </button>
        <button type="button" aria-pressed={tellsAll.value} onClick={tellAll}>
          {say("everyones_story")}
        </button>
      </div>
      <OtherMinds person={person} />
      {asksWhy && <Why person={person} onClose={() => setAsksWhy(false)} />}
    </div>
  );
}

function People({ onChosen }: { onChosen: () => void }): JSX.Element {
  const visit = useVisit();
  const [people, setPeople] = useState<Person[]>([]);
  const [sought, setSought] = useState("");
  const [most, setMost] = useState(PEOPLE_SHOWN);
  useEffect(() => {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    visit
      .ask("frame", {})
      .then((frame) => setPeople(frame?.figures.sort((a, b) => compare(a.name, b.name)) ?? []));
  }, [visit]);
  const found = people.filter(({ name }) =>
    name.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const follow = ({ id }: Person): void => {
    visit.follow({ agent: id });
    onChosen();
  };
  return (
    <Scroller class="sheet stack" label={visit.say("people")}>
      <input
        type="search"
        dir="auto"
        aria-label={visit.say("search")}
        placeholder={visit.say("search")}
        onInput={(event) => setSought(event.currentTarget.value)}
      />
      <ul class="people">
        {found.slice(0, most).map((person) => (
          <li key={person.id}>
            <button type="button" dir="auto" onClick={() => follow(person)}>
              {person.name}
            </button>
          </li>
        ))}
      </ul>
      {found.length > most && (
        <button type="button" class="quiet" onClick={() => setMost(most + PEOPLE_SHOWN)}>
          {visit.say("show_more")} (+{found.length - most})
        </button>
      )}
    </Scroller>
  );
}

function TaleCard({ tale }: { tale: Tale }): JSX.Element {
  return (
    <details class="card tale">
      <summary dir="auto">{tale.text}</summary>
      <ol>
        {tale.lines.map(({ id, when, text }) => (
          <li key={id}>
            <bdi class="note">{when}</bdi>
            <span dir="auto">{text}</span>
          </li>
        ))}
      </ol>
    </details>
  );
}

function Stories(): JSX.Element {
  const visit = useVisit();
  const [tales, setTales] = useState<[Tale[], Tale[]]>();
  useEffect(() => {
    let [timer, isShown] = [0, true];
    const read = async (): Promise<void> => {
      setTales(await visit.ask("tales", {}));
      if (isShown) timer = window.setTimeout(read, STORIES_GAP);
    };
    read();
    return () => {
      isShown = false;
      clearTimeout(timer);
    };
  }, [visit]);
  const cards = (all: Tale[] = []): JSX.Element[] =>
    all.map((tale) => <TaleCard key={`${tale.text} ${tale.lines[0]?.id}`} tale={tale} />);
  return (
    <Scroller class="sheet stack" label={visit.say("stories")}>
      {tales?.[0].length === 0 && <p class="note">{visit.say("no_stories")}</p>}
      {cards(tales?.[0])}
      {!!tales?.[1].length && <h2 class="label">{visit.say("under_way")}</h2>}
      {cards(tales?.[1])}
    </Scroller>
  );
}

export function Watching(): JSX.Element {
  const { say, selected } = useVisit();
  const [tab, setTab] = useState("happening_now");
  const tabs = ["happening_now", "people", "stories"].map((name) => ({ name, label: say(name) }));
  return (
    <>
      <Tabs tabs={tabs} current={tab} onChange={setTab}>
        {tab === "people" && <People onChosen={() => setTab("happening_now")} />}
        {tab === "stories" && <Stories />}
        {tab === "happening_now" && selected.value && <Followed person={selected.value} />}
        {tab === "happening_now" && <Story />}
      </Tabs>
      <Transport />
    </>
  );
}
