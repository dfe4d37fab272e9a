// The project that is open: its files, what the engine says of them, and the scene that runs beside them.

import { batch, computed, type Signal, signal } from "@preact/signals";
import { type Engine, messageOf } from "../engine/client";
import type { Problem, Scene, Source } from "../engine/protocol";
import { type Bookmark, type Keeper, resumption } from "../player/keeping";
import { Media } from "../player/media";
import { Visit } from "../player/visit";
import { type Contents, type Files, Mirror } from "./files";
import { type Cover, filesOf, keepCover, keepFile, keepProject, type Settings } from "./shelf";

/** In milliseconds: the pause in typing after which the files are checked. */
const PAUSE = 250;
/** In milliseconds. Work that keeps newer work waiting for longer is dropped. */
const PATIENCE = 6000;

export interface Spot {
  path: string;
  /** Without it, the cursor stays where it was. */
  line?: number;
  column?: number;
}

export function languagesOf(scene: Scene["loaded"]): string[] {
  return scene ? [...new Set([...scene.languages, ...scene.written])] : [];
}

/** The author stays at the same moment of the play from one edit to the next. */
function memoryKeeper(): Keeper {
  let kept: Bookmark | undefined;
  return {
    failure: "",
    resume: () => (kept ? resumption(kept) : {}),
    keep(bookmark) {
      kept = bookmark;
      return true;
    },
  };
}

/** Runs a job whenever it is wanted, but only one at a time. `abandon` ends one that is stuck. */
function oneAtATime(job: () => Promise<void>, abandon: () => void): () => void {
  let [isRunning, isWanted, timer] = [false, false, 0];
  const run = async (): Promise<void> => {
    for (isRunning = true; isWanted; ) {
      isWanted = false;
      await job();
      clearTimeout(timer);
    }
    isRunning = false;
  };
  return () => {
    if (isRunning && !isWanted) timer = window.setTimeout(abandon, PATIENCE);
    isWanted = true;
    if (!isRunning) run();
  };
}

export class Project {
  readonly cover: Signal<Cover>;
  readonly files: Signal<Files>;
  /** What the engine said, and of which files. */
  readonly report = signal<{ of: Files; scenes: Scene[]; problems: Problem[] } | null>(null);
  /** The browser has failed to keep something. */
  readonly isAtRisk = signal(false);
  /** Why the files could not be checked. */
  readonly trouble = signal<string | null>(null);
  readonly notice = signal<string | null>(null);
  /** What the scene was like when it last had no errors. */
  lastLoaded: Scene["loaded"] = null;
  /** Where the editor is to put its cursor. */
  readonly wantedSpot = signal<Spot | null>(null);
  readonly scene = computed(() => {
    const scenes = this.report.value?.scenes ?? [];
    return scenes.find((scene) => scene.path === this.cover.value.scene) ?? scenes[0] ?? null;
  });
  readonly visit: Visit;
  readonly #tools: Mirror;
  readonly #stage = new Mirror();
  #running = { source: "", files: null as Files | null };
  #timer = 0;
  #isClosed = false;

  constructor(cover: Cover, files: Files, tools: Mirror) {
    [this.cover, this.files, this.#tools] = [signal(cover), signal(files), tools];
    const media = new Media((path) => {
      const contents = this.files.peek().get(path);
      return typeof contents === "string" ? undefined : contents;
    });
    this.visit = new Visit(this.#stage.engine, memoryKeeper(), media);
    this.#check();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#stage.engine.stop();
  }

  /** An engine that has the files as they are now. */
  tools(): Engine {
    return this.#tools.with(this.files.peek());
  }

  /** `null` while the scene has errors. A language that it no longer has is left out. */
  source(): Source | null {
    const [scene, cover] = [this.scene.value, this.cover.value];
    if (!scene?.loaded) return null;
    const [languages, { player }] = [languagesOf(scene.loaded), scene.loaded];
    const listed = (tag?: string): string | null => (tag && languages.includes(tag) ? tag : null);
    return {
      scene: scene.path,
      seed: cover.seed || null,
      language: listed(cover.language),
      gloss: listed(cover.gloss),
      speech: listed(cover.speech),
      play: cover.watches ? null : player,
    };
  }

  readonly #check = oneAtATime(
    async () => {
      const of = this.files.peek();
      try {
        const report = await this.tools().call("check", {});
        batch(() => {
          [this.report.value, this.trouble.value] = [{ of, ...report }, null];
          this.#noteScene();
        });
        this.#rerun();
      } catch (error) {
        if (of === this.files.peek()) this.trouble.value = messageOf(error);
      }
    },
    () => this.#tools.renew(),
  );

  readonly #rerun = oneAtATime(
    async () => {
      const [source, files, { visit }] = [this.source(), this.report.peek()?.of, this];
      if (!source || !files || this.#isClosed) return;
      const isSame = this.#running.source === JSON.stringify(source) && !visit.engine.hasStopped;
      if (isSame && this.#running.files === files) return;
      visit.engine = this.#stage.with(files);
      this.#running = { source: JSON.stringify(source), files };
      visit.clearNotices();
      if (isSame && visit.setting.value && !visit.isPlayed.value) await visit.refresh();
      else await visit.open(source, isSame || source.play ? undefined : {});
    },
    () => this.#stage.engine.stop(),
  );

  /** The project's name follows the scene's title, until it is given another. */
  #noteScene(): void {
    const [earlier, now] = [this.lastLoaded, this.scene.value?.loaded];
    this.lastLoaded = now ?? earlier;
    const isNamedAfterIt =
      earlier?.title === this.cover.value.name.replace(/ \d+$/, "") ||
      earlier?.title === this.cover.value.name;
    if (now && isNamedAfterIt && now.title !== earlier?.title) this.adjust({ name: now.title });
  }

  #keep(writing: Promise<void>): void {
    writing.catch(() => {
      this.isAtRisk.value = true;
    });
  }

  keepWhole(): void {
    this.#keep(keepProject(this.cover.value, this.files.value));
  }

  adjust(changes: Settings & { name?: string }): void {
    this.cover.value = { ...this.cover.value, ...changes, opened: Date.now() };
    this.lastLoaded = this.scene.value?.loaded ?? this.lastLoaded;
    this.#keep(keepCover(this.cover.value));
    this.#rerun();
  }

  /** With `null`, it removes the file. */
  write(path: string, contents: Contents | null): void {
    const files = new Map(this.files.value);
    if (contents === null) files.delete(path);
    else files.set(path, contents);
    this.files.value = files;
    this.#keep(keepFile(this.cover.value.id, path, contents));
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(this.#check, PAUSE);
  }

  /** With a new engine, so that it also ends a scene that is stuck. */
  restart(): void {
    const files = this.#running.files;
    if (!files) return;
    this.#stage.renew();
    this.visit.engine = this.#stage.with(files);
    this.visit.open(JSON.parse(this.#running.source), {});
  }

  dismiss(): void {
    [this.notice.value, this.trouble.value] = [null, null];
  }

  goTo(spot: Spot): void {
    if (!this.files.value.has(spot.path)) return;
    batch(() => {
      this.adjust({ file: spot.path });
      this.wantedSpot.value = spot;
    });
  }

  /** Takes in what another tab has written, so that this one does not write over it. */
  async catchUp(): Promise<void> {
    const before = this.files.peek();
    const kept = await filesOf(this.cover.peek().id).catch(() => before);
    if (this.isAtRisk.peek() || before !== this.files.peek()) return;
    // Another tab has deleted the project, and this one still has it open.
    if (kept.size === 0) return this.keepWhole();
    const isAlike = (one: Contents, other?: Contents): boolean =>
      typeof one === "string" || typeof other !== "object"
        ? one === other
        : one.length === other.length && one.every((byte, at) => byte === other[at]);
    if (
      kept.size === before.size &&
      [...kept].every(([path, each]) => isAlike(each, before.get(path)))
    )
      return;
    this.files.value = kept;
    this.#check();
  }
}
