// A published page.

import "../parts/base.css";
import { render } from "preact";
import { type Bytes, fromBase64 } from "../engine/bytes";
import { Engine } from "../engine/client";
import { publishedLesson } from "../engine/lesson";
import { browserKeeper } from "./keeping";
import { Media } from "./media";
import { Player } from "./Player";
import { platformKeeper } from "./scorm";
import { Visit } from "./visit";

const engine = new Engine();
const lesson = publishedLesson();
const { files, scorm, checksum, ...source } = lesson;

const [packed, unpacked] = [new Map(files), new Map<string, Bytes>()];
const media = new Media((path) => {
  const text = packed.get(path);
  if (text !== undefined && !unpacked.has(path)) unpacked.set(path, fromBase64(text));
  return unpacked.get(path);
});

const inBrowser = browserKeeper(lesson, document.title);
const visit = new Visit(engine, scorm ? platformKeeper(checksum, inBrowser) : inBrowser, media);
visit.ask("files", { files });
visit.resume(source);
// A play is kept at each choice. To keep it here too would let an idle tab undo another's progress.
document.addEventListener("visibilitychange", () => visit.isPlayed.value || visit.keep());

const page = document.getElementById("page") ?? document.body;
page.replaceChildren();
render(
  <main>
    <Player visit={visit} isWhole />
  </main>,
  page,
);
