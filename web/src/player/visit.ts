// One person's time in a scene: it asks the engine, and holds what the page shows.

import { batch, computed, signal } from "@preact/signals";
import { type Engine, messageOf } from "../engine/client";
import type * as protocol from "../engine/protocol";
import type { Entry, Review, Said, Setting, Source, State } from "../engine/protocol";
import { Screen } from "../picture/screen";
import type { Keeper, Resumption } from "./keeping";
import type { Media } from "./media";
import { type Utterance, Voices } from "./voices";

/** When watching, older lines are dropped. */
const MOST_LINES_WATCHED = 200;
/** In milliseconds: how often the time is kept when watching. */
const KEEPING_GAP = 20_000;

function nextFrame(): Promise<number> {
  return new Promise(requestAnimationFrame);
}

/** A part of the state that keeps its identity until it changes, so that it is not laid out again. */
function steady<T>(read: () => T): { readonly value: T } {
  const text = computed(() => JSON.stringify(read()));
  return computed(() => JSON.parse(text.value));
}

export class Visit {
  readonly setting = signal<Setting | null>(null);
  readonly entries = signal<(Entry & { key: number })[]>([]);
  readonly review = signal<Review | null>(null);
  /** What came of the last choice, if that answered a question. */
  readonly verdict = signal<(Entry & { type: "answer" }) | null>(null);
  readonly showsDebrief = signal(false);
  /** How many choices have been made. */
  readonly turnCount = signal(0);
  readonly notices = signal<string[]>([]);
  readonly failure = signal<string | null>(null);

  readonly #state = signal<State | null>(null);
  readonly turn = steady(() => this.#state.value?.turn ?? null);
  readonly objectives = steady(() => this.#state.value?.objectives ?? []);
  readonly selected = steady(() => this.#state.value?.selected ?? null);
  readonly clock = computed(() => `${this.#state.value?.day} ${this.#state.value?.clock}`);
  readonly isDirected = computed(() => this.#state.value?.is_directed ?? true);
  readonly isSearching = computed(() => this.#state.value?.is_searching ?? false);
  readonly isPlayed = computed(() => this.setting.value?.you_are != null);

  readonly showsGloss = signal(true);
  readonly readsAloud = signal(false);
  readonly isCalm = signal(matchMedia("(prefers-reduced-motion: reduce)").matches);
  readonly isPaused = signal(this.isCalm.value);
  readonly speed = signal(1);
  readonly tellsAll = signal(false);

  readonly screen = new Screen();
  readonly voices = new Voices();
  #source: Source = { scene: "", play: null };
  #player: string | null = null;
  #progress: State["progress"] = null;
  #told = new Set<string>();
  /** Where an earlier watch had got to. It is reached in stretches, so that one can start again instead. */
  #destination: number | undefined;
  #keys = 0;
  #keptAt = 0;
  #isTicking = false;
  #isWanted = false;
  #isChoosing = false;
  #lastInLine: Promise<unknown> = Promise.resolve();

  constructor(
    public engine: Engine,
    readonly keeper: Keeper,
    readonly media: Media,
  ) {}

  /** One of the engine's own lines, in the learner's language. */
  readonly say = (name: string): string => this.setting.value?.words[name] ?? "";

  /** Whether the page was published to be watched, so that anyone can be played. */
  get isFree(): boolean {
    return this.#source.play === null;
  }

  get justNow(): number {
    return this.#state.peek()?.just_now ?? 0;
  }

  /** That of the last line that was spoken. */
  get spokenLanguage(): string {
    const last = this.entries.value.findLast((entry) => entry.type === "line" && entry.speech);
    return (
      (last?.type === "line" && last.speech?.language) || (this.setting.value?.language ?? "en")
    );
  }

  #notify(text: string): void {
    if (this.#told.has(text)) return;
    this.#told.add(text);
    this.notices.value = [...this.notices.value.slice(-2), text];
  }

  /** It shows whatever goes wrong, and then gives nothing. */
  async ask<M extends protocol.Method>(
    method: M,
    params: protocol.Params<M>,
  ): Promise<protocol.Result<M> | undefined> {
    const engine = this.engine;
    try {
      return await engine.call(method, params);
    } catch (error) {
      if (engine === this.engine) this.#fail(error);
      return undefined;
    }
  }

  #fail(error: unknown): void {
    if (this.engine.hasStopped || !this.setting.value) this.failure.value = messageOf(error);
    else this.#notify(messageOf(error));
  }

  utterance({ text, speech, media }: Said): Utterance {
    return {
      text,
      language: speech?.language ?? this.setting.value?.language ?? "en",
      speaker: speech?.name,
      recording: this.media.recording(media),
    };
  }

  #readAloud(entries: Entry[]): void {
    if (!this.readsAloud.value || (!this.isPlayed.value && this.speed.value > 1)) return;
    for (const entry of entries) {
      if (entry.type !== "line") continue;
      const utterance = this.utterance(entry);
      const isInView = this.screen.labels.value.figures.some(
        ({ id }) => id === entry.speech?.speaker,
      );
      const isHeard = this.isPlayed.value || isInView;
      if (isHeard && (entry.speech || utterance.recording)) this.voices.add(utterance);
    }
  }

  async #take(state: State | undefined): Promise<void> {
    if (!state) return;
    const wasOver = this.review.value !== null;
    batch(() => {
      this.#state.value = state;
      if (state.is_over || state.time >= (this.#destination ?? 0)) this.#destination = undefined;
      this.setting.value = state.setting ?? this.setting.value;
      this.#progress = state.progress ?? this.#progress;
      this.turnCount.value = this.#progress?.made.length ?? 0;
      if (state.entries.length > 0 || !state.is_continued) {
        const added = state.entries.map((entry) => ({ ...entry, key: this.#keys++ }));
        const all = state.is_continued ? [...this.entries.value, ...added] : added;
        this.entries.value = this.isPlayed.value ? all : all.slice(-MOST_LINES_WATCHED);
      }
      if (!state.is_continued) this.verdict.value = null;
      if (!state.is_over) [this.review.value, this.showsDebrief.value] = [null, false];
      for (const { message, hint, path, line } of state.faults) {
        this.#notify(`${path ? `${path}:${line}: ` : ""}${message}: ${hint}`);
      }
    });
    if (state.is_continued) this.#readAloud(state.entries);
    const hasEnded = state.is_over && this.isPlayed.value && (!wasOver || state.setting !== null);
    if (hasEnded) this.review.value = (await this.ask("review", {})) ?? null;
    const isDue = !this.isPlayed.value && performance.now() > this.#keptAt + KEEPING_GAP;
    if (state.progress || hasEnded || isDue) this.keep();
  }

  keep(): void {
    const state = this.#state.value;
    if (!state || !this.#progress) return;
    const place = this.isPlayed.value
      ? {}
      : { time: this.#destination ?? state.time, following: state.selected?.id };
    const bookmark = { play: this.#player, ...this.#progress, ...place };
    this.#keptAt = performance.now();
    if (!this.keeper.keep(bookmark, this.review.value)) this.#notify(this.say(this.keeper.failure));
  }

  async #act(reply: Promise<State | undefined>): Promise<void> {
    await this.#take(await reply);
    this.wake();
  }

  /** Openings and choices wait for each other, or a reload would lose a choice made meanwhile. */
  #inLine<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#lastInLine.then(work, work);
    this.#lastInLine = done;
    return done;
  }

  /** Goes on from where the keeper has it. Gives whether all of the earlier choices could be made. */
  open(source: Source, earlier?: Resumption): Promise<boolean> {
    return this.#inLine(() => this.#open(source, earlier ?? this.keeper.resume()));
  }

  async #open(source: Source, earlier: Resumption): Promise<boolean> {
    const { play: chosen, isOutdated, time, ...progress } = earlier;
    const play = source.play ?? chosen ?? null;
    const resumed = chosen === undefined || chosen === play ? progress : {};
    this.voices.hush();
    const state = await this.ask("open", {
      ...source,
      play,
      progress: resumed,
      size: this.screen.size,
    });
    // What was kept may be damaged, or name someone who has been written out of the scene.
    const canRetry = Object.keys(earlier).length > 0 && !this.engine.hasStopped;
    if (!state && canRetry) return this.#open(source, {}).then(() => false);
    if (!state) return true;
    [this.#source, this.#player, this.failure.value] = [source, play, null];
    this.#destination = play === null && Number.isSafeInteger(time) ? time : undefined;
    await this.#act(Promise.resolve(state));
    return !isOutdated && this.turnCount.value >= (resumed.choices?.length ?? 0);
  }

  async resume(source: Source): Promise<void> {
    if (!(await this.open(source))) this.#notify(this.say("lesson_changed"));
    this.showsDebrief.value = this.review.value !== null;
  }

  clearNotices(): void {
    this.#told.clear();
    this.notices.value = [];
  }

  /** From the scene's start, as someone or with `null`, to watch. */
  async restart(play: string | null = this.#player): Promise<void> {
    await this.open(this.#source, { play });
  }

  /** Goes on watching under files that have been edited. */
  refresh(): Promise<void> {
    return this.#act(this.ask("refresh", {}));
  }

  async choose(id: string): Promise<void> {
    if (this.#isChoosing) return;
    this.#isChoosing = true;
    this.voices.hush();
    await this.#inLine(async () => {
      if (!this.turn.value?.choices.some((choice) => choice.id === id)) return;
      const state = await this.ask("choose", { id });
      this.verdict.value = state?.entries.find((entry) => entry.type === "answer") ?? null;
      await this.#take(state);
      if (this.isCalm.value) await this.#take(await this.ask("skip", {}));
    });
    this.#isChoosing = false;
    this.wake();
  }

  async skip(): Promise<void> {
    await this.#act(this.ask("skip", {}));
    this.voices.hush();
  }

  async finish(): Promise<void> {
    await this.#act(this.ask("finish", {}));
    this.showsDebrief.value = true;
  }

  tryAgain(moment: number): Promise<void> {
    return this.#act(this.ask("again", { moment }));
  }

  follow(whom: protocol.Params<"follow">): Promise<void> {
    return this.#act(this.ask("follow", { ...whom, tells_all: this.tellsAll.value }));
  }

  /** Makes frames until nothing moves. */
  wake(): void {
    this.#isWanted = true;
    if (this.#isTicking || !this.setting.value) return;
    const engine = this.engine;
    this.#isTicking = true;
    this.#tick()
      .catch((error) => engine === this.engine && this.#fail(error))
      .finally(() => {
        this.#isTicking = false;
        if (engine !== this.engine) this.wake();
      });
  }

  #isTimePassing(): boolean {
    const state = this.#state.value;
    if (!state || state.is_over) return false;
    if (this.#destination !== undefined) return true;
    return this.isPlayed.value ? !state.turn : !this.isPaused.value || state.is_searching;
  }

  async #tick(): Promise<void> {
    const [screen, began] = [this.screen, this.justNow];
    for (let last = await nextFrame(); this.#isWanted; ) {
      const now = await nextFrame();
      const seconds = (now - last) / 1000;
      [last, this.#isWanted] = [now, false];
      const hurries = this.#destination !== undefined;
      const isHeld =
        hurries || this.voices.isBehind || (!this.isPlayed.value && this.isPaused.value);
      const [draws, isBlank] = [screen.renderer !== null && !hurries, screen.isBlank];
      screen.isBlank &&= !draws;
      const [frame, bytes] = await this.engine.callForBytes("tick", {
        ...screen.takeSteering(),
        seconds,
        speed: isHeld ? 0 : this.isPlayed.value ? 1 : this.speed.value,
        hurries_to: this.#destination,
        size: screen.size,
        is_calm: this.isCalm.value,
        draws,
        is_blank: isBlank,
      });
      const wasSearching = this.isSearching.value;
      const taken = this.#take(frame.state);
      // What a search has found is worth seeing at its own pace.
      if (wasSearching && !frame.state.is_searching) this.speed.value = 1;
      this.#isWanted ||= !frame.is_still || this.#isTimePassing();
      if (frame.picture) await screen.show(frame.picture, bytes, this.#isWanted ? seconds : null);
      await taken;
    }
    if (!this.isPlayed.value && this.justNow !== began) this.keep();
  }
}
