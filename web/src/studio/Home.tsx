// The first screen: the projects that this browser keeps, and what a new one can start from.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../engine/client";
import type { Starter } from "../engine/protocol";
import { Dialog } from "../parts/Dialog";
import { IconButton } from "../parts/Icon";
import { takeSettings, unpack } from "./archive";
import { FileButton } from "./FileButton";
import type { Contents, Files, Mirror } from "./files";
import { Guide } from "./Guide";
import { contentsOf, read } from "./importing";
import { languageName } from "./Options";
import { type Cover, covers, discard, filesOf, type Settings } from "./shelf";

interface Props {
  tools: Mirror;
  onOpen: (cover: Cover, files: Files) => void;
}

function Starters({
  starters,
  start,
}: {
  starters: Starter[];
  start: (starter: Starter) => void;
}): JSX.Element {
  const about = ({ name, languages }: Starter): string =>
    name.startsWith("new_")
      ? "Small, and the best place to begin"
      : (languages.length ? languages : ["en"]).map(languageName).join(", ");
  return (
    <ul class="tiles">
      {starters.map((starter) => (
        <li key={starter.name}>
          <button
            type="button"
            class={starter.name.startsWith("new_") ? "first" : ""}
            onClick={() => start(starter)}
          >
            <strong>{starter.title ?? starter.name}</strong>
            <span class="note">{about(starter)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Home({ tools, onOpen }: Props): JSX.Element {
  const [kept, setKept] = useState<Cover[]>([]);
  const [starters, setStarters] = useState<Starter[]>([]);
  const [trouble, setTrouble] = useState("");
  const [doomed, setDoomed] = useState<Cover | null>(null);
  const [showsHelp, setShowsHelp] = useState(false);
  const engine = (): Mirror["engine"] => tools.with(new Map());
  const attempt = (lead: string, work: Promise<unknown>): void => {
    work.catch((error) => setTrouble(`${lead} ${messageOf(error)}`));
  };
  useEffect(() => {
    attempt("This browser cannot keep your work, so save it as a zip.", covers().then(setKept));
    attempt("The engine could not start.", engine().call("starters", {}).then(setStarters));
  }, []);
  const create = (title: string, files: Files, settings: Settings = {}): void => {
    let name = title;
    for (let count = 2; kept.some((cover) => cover.name === name); count++)
      name = `${title} ${count}`;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    onOpen({ id, name, opened: Date.now(), ...settings }, files);
  };
  const start = async ({
    name,
    title,
    languages: [usual, taught],
    is_lesson,
  }: Starter): Promise<void> => {
    const files = await engine().call("starter", { name });
    const languages = is_lesson && taught ? { language: taught, gloss: usual } : {};
    create(title ?? name, new Map(files), { file: files[0]?.[0], ...languages });
  };
  const openZip = async (zip: File): Promise<void> => {
    const [found, files] = [unpack(await read(zip)), new Map<string, Contents>()];
    const settings = takeSettings(found);
    for (const [path, bytes] of found) files.set(path, await contentsOf(engine(), path, bytes));
    create(zip.name.replace(/\.zip$/i, ""), files, settings);
  };
  const remove = async (cover: Cover): Promise<void> => {
    setDoomed(null);
    await discard(cover.id);
    setKept(await covers());
  };
  const section = (heading: string, isLesson: boolean): JSX.Element => (
    <>
      <h2>{heading}</h2>
      <Starters
        starters={starters.filter((starter) => starter.is_lesson === isLesson)}
        start={(starter) => attempt("It could not be opened.", start(starter))}
      />
    </>
  );
  return (
    <main class="home">
      <div class="hero">
        <h1>Folkways Studio</h1>
        <p>
          Write a lesson in which people talk, keep customs and take offence. Try it as you type,
          and send it to your class as one file. All of it happens in this page, and nothing is
          uploaded.
        </p>
        <div class="row">
          <FileButton
            accept=".zip"
            onFiles={([zip]) => zip && attempt(`“${zip.name}” was not opened.`, openZip(zip))}
          >
            Open a zip
          </FileButton>
          <button type="button" onClick={() => setShowsHelp(true)}>
            Help
          </button>
        </div>
        <p class="flaw" role="alert">
          {trouble}
        </p>
      </div>
      {kept.length > 0 && <h2>Your projects</h2>}
      <ul class="tiles">
        {kept.map((cover) => (
          <li key={cover.id}>
            <button
              type="button"
              onClick={() =>
                attempt(
                  "It could not be opened.",
                  filesOf(cover.id).then((files) => onOpen(cover, files)),
                )
              }
            >
              <strong dir="auto">{cover.name}</strong>
              <span class="note">
                {new Date(cover.opened).toLocaleString([], {
                  dateStyle: "medium",
                  timeStyle: "short",
                })}
              </span>
            </button>
            <IconButton
              icon="trash"
              label={`Delete ${cover.name}`}
              onClick={() => setDoomed(cover)}
            />
          </li>
        ))}
      </ul>
      {section("Start from a lesson", true)}
      {section("Start from a town", false)}
      <p class="note">
        These lessons and their translations are model-written, and await a native speaker's review.
      </p>
      {showsHelp && <Guide onClose={() => setShowsHelp(false)} />}
      {doomed && (
        <Dialog title={`Delete ${doomed.name}?`} onClose={() => setDoomed(null)}>
          <p>Unless you have saved it as a zip, it is gone for good.</p>
          <button
            type="button"
            class="primary"
            onClick={() => attempt("It could not be deleted.", remove(doomed))}
          >
            Delete it
          </button>
        </Dialog>
      )}
    </main>
  );
}
