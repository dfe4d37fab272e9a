// Below the editor: what is wrong with the files, and how their tests come out.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../engine/client";
import type { Outcome, Problem } from "../engine/protocol";
import { Icon } from "../parts/Icon";
import { Scroller } from "../parts/Scroller";
import { Tabs } from "../parts/Tabs";
import { type Files, Mirror } from "./files";
import type { Project } from "./project";

const PROBLEMS_SHOWN = 200;

/** The engine puts names between backticks. */
function Message({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </>
  );
}

function Problems({ project }: { project: Project }): JSX.Element {
  const problems = project.report.value?.problems;
  const sorted =
    problems?.toSorted((one, other) => one.severity.localeCompare(other.severity)) ?? [];
  const row = (
    { severity, message, hint, path, line, columns }: Problem,
    index: number,
  ): JSX.Element => (
    <li key={index}>
      <button
        type="button"
        class={`quiet finding ${severity}`}
        onClick={() => path && project.goTo({ path, line: line ?? 1, column: columns?.[0] ?? 0 })}
      >
        <Icon name={severity === "error" ? "close" : "warning"} />
        <span>
          <span class="unseen">{severity}: </span>
          <Message text={message} />
          <span class="note">
            <Message text={hint} />
          </span>
        </span>
        <span class="note">{path && `${path.split("/").pop()}:${line}`}</span>
      </button>
    </li>
  );
  return (
    <Scroller class="findings" label="Problems">
      {problems?.length === 0 && (
        <p class="finding passed">
          <Icon name="tick" />
          No errors, and no warnings.
        </p>
      )}
      <ul>{sorted.slice(0, PROBLEMS_SHOWN).map(row)}</ul>
      {sorted.length > PROBLEMS_SHOWN && (
        <p class="note">And {sorted.length - PROBLEMS_SHOWN} more.</p>
      )}
    </Scroller>
  );
}

interface Trial {
  of: Files;
  titles: string[];
  outcomes: Outcome[];
  isRunning: boolean;
  trouble?: string;
}

function TestRow({
  project,
  title,
  outcome,
}: {
  project: Project;
  title: string;
  outcome?: Outcome;
}): JSX.Element {
  const state = !outcome ? "waiting-turn" : outcome.has_passed ? "passed" : "error";
  const goTo = (position: string): void => {
    const [, path, line] = position.match(/^(.*?):(\d+)(?::\d+)?$/) ?? [];
    if (path) project.goTo({ path, line: Number(line), column: 0 });
  };
  return (
    <li>
      <p class={`finding ${state}`}>
        <Icon name={!outcome ? "dash" : outcome.has_passed ? "tick" : "close"} />
        <span>
          {outcome && <span class="unseen">{outcome.has_passed ? "passed" : "failed"}: </span>}
          {title}
        </span>
      </p>
      {outcome?.failures.map(({ text, position, tally, seed, account }) => (
        <div key={position} class="failure">
          <button type="button" class="quiet" onClick={() => goTo(position)}>
            <code>{text}</code> {tally}
          </button>
          {account && <pre>{`With seed ${seed}:\n${account}`}</pre>}
        </div>
      ))}
      {outcome?.error && <pre class="failure">{outcome.error}</pre>}
    </li>
  );
}

/** Tests may take minutes, so they have an engine of their own, which can be stopped. */
function useTests(project: Project): [Trial | null, () => void, () => void] {
  const [trial, setTrial] = useState<Trial | null>(null);
  const runner = useRef<Mirror | null>(null);
  const stop = (): void => runner.current?.engine.stop("Stopped.");
  useEffect(() => stop, []);
  const run = async (): Promise<void> => {
    let now: Trial = { of: project.files.value, titles: [], outcomes: [], isRunning: true };
    const update = (changes: Partial<Trial>): void => {
      now = { ...now, ...changes };
      setTrial(now);
    };
    update({});
    runner.current = new Mirror();
    const engine = runner.current.with(now.of);
    try {
      update({ titles: (await engine.call("tests", {})).map(([, title]) => title) });
      for (const index of now.titles.keys()) {
        update({ outcomes: [...now.outcomes, await engine.call("test", { index })] });
      }
      update({ isRunning: false });
    } catch (error) {
      update({ isRunning: false, trouble: messageOf(error) });
    }
    engine.stop();
  };
  return [trial, run, stop];
}

function summary({ titles, outcomes, isRunning, trouble, of }: Trial, files: Files): string {
  const failed = outcomes.filter((outcome) => !outcome.has_passed).length;
  if (isRunning) return `Running: ${outcomes.length} of ${titles.length}…`;
  if (trouble) return trouble;
  if (titles.length === 0) return "This project has no tests. Help says how to write one.";
  const since = of === files ? "" : " The files have changed since.";
  return `${outcomes.length - failed} passed, ${failed} failed.${since}`;
}

export function Findings({ project }: { project: Project }): JSX.Element {
  const [tab, setTab] = useState("problems");
  const [trial, run, stop] = useTests(project);
  const problems = project.report.value?.problems ?? [];
  const errors = problems.filter((problem) => problem.severity === "error").length;
  const count = problems.length > 0 && (
    <span class={errors ? "badge bad" : "badge"}>{problems.length}</span>
  );
  const tabs = [
    { name: "problems", label: <>Problems {count}</> },
    { name: "tests", label: "Tests" },
  ];
  return (
    <div class="below">
      <p class="unseen" role="status">
        {errors === 1 ? "1 error" : `${errors} errors`}
      </p>
      <Tabs tabs={tabs} current={tab} onChange={setTab}>
        {tab === "problems" ? (
          <Problems project={project} />
        ) : (
          <Scroller class="findings" label="Tests">
            <div class="test-bar">
              <button type="button" onClick={trial?.isRunning ? stop : run}>
                <Icon name={trial?.isRunning ? "pause" : "play"} />
                {trial?.isRunning ? "Stop" : "Run the tests"}
              </button>
              <p role="status">{trial && <Message text={summary(trial, project.files.value)} />}</p>
            </div>
            <ul>
              {trial?.titles.map((title, index) => (
                <TestRow
                  key={index}
                  project={project}
                  title={title}
                  outcome={trial.outcomes[index]}
                />
              ))}
            </ul>
          </Scroller>
        )}
      </Tabs>
    </div>
  );
}
