// Reads lines aloud, one after another.

import { signal } from "@preact/signals";

export interface Utterance {
  text: string;
  language: string;
  /** Each speaker keeps one pitch. */
  speaker?: string | null;
  /** The author's own, which is played in place of a voice. */
  recording?: string;
}

/** In milliseconds. After this much of a line, the scene waits for its end. */
const HEAD_START = 1500;

export function hash(text: string): number {
  return [...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
}

export class Voices {
  /** Only the device's own: any other would send the lesson's words to a server. */
  readonly #local = signal<SpeechSynthesisVoice[]>([]);
  readonly #queue: Utterance[] = [];
  #current: { began: number; stop(): void } | null = null;

  constructor() {
    const synthesis: SpeechSynthesis | undefined = globalThis.speechSynthesis;
    const list = (): void => {
      this.#local.value = synthesis?.getVoices().filter((voice) => voice.localService) ?? [];
    };
    synthesis?.addEventListener("voiceschanged", list);
    list();
  }

  /** Those of its own region, if there are any. Android writes `es_MX`. */
  #for(language: string): SpeechSynthesisVoice[] {
    const parts = (tag: string): string[] => tag.toLowerCase().split(/[-_]/);
    const all = this.#local.value.filter((voice) => parts(voice.lang)[0] === parts(language)[0]);
    const exact = all.filter((voice) => parts(voice.lang).join() === parts(language).join());
    return exact.length ? exact : all;
  }

  has(language: string): boolean {
    return this.#for(language).length > 0;
  }

  /** Whether the scene should wait for the voice to catch up. */
  get isBehind(): boolean {
    const current = this.#current;
    return !!current && (this.#queue.length > 0 || performance.now() - current.began > HEAD_START);
  }

  add(utterance: Utterance): void {
    if (!utterance.recording && !this.has(utterance.language)) return;
    this.#queue.push(utterance);
    if (!this.#current) this.#next();
  }

  sayNow(utterance: Utterance): void {
    this.hush();
    this.add(utterance);
  }

  hush(): void {
    const current = this.#current;
    [this.#queue.length, this.#current] = [0, null];
    current?.stop();
  }

  #next(): void {
    const utterance = this.#queue.shift();
    this.#current = null;
    if (!utterance) return;
    const current = { began: performance.now(), stop: (): void => speechSynthesis.cancel() };
    const end = (): void => {
      if (this.#current === current) this.#next();
    };
    this.#current = current;
    if (utterance.recording) {
      const audio = new Audio(utterance.recording);
      [audio.onended, audio.onerror, current.stop] = [end, end, () => audio.pause()];
      audio.play().catch(end);
      return;
    }
    const [spoken, key] = [
      new SpeechSynthesisUtterance(utterance.text),
      hash(utterance.speaker ?? ""),
    ];
    const voices = this.#for(utterance.language);
    spoken.voice = voices.find((voice) => voice.default) ?? voices[0] ?? null;
    Object.assign(spoken, { lang: spoken.voice?.lang, pitch: 0.85 + (key % 4) / 10, rate: 0.95 });
    [spoken.onend, spoken.onerror] = [end, end];
    speechSynthesis.speak(spoken);
    // Some browsers never say that a line has ended.
    setTimeout(end, 4000 + 250 * utterance.text.length);
  }
}
