// The pictures and recordings that go with lines, by the paths that the engine gives.

import { type Bytes, toBase64 } from "../engine/bytes";

const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  svg: "image/svg+xml",
  mp3: "audio/mpeg",
  m4a: "audio/mp4",
  ogg: "audio/ogg",
  opus: "audio/ogg",
  wav: "audio/wav",
};

export interface Medium {
  url: string;
  isPicture: boolean;
}

export class Media {
  readonly #read: (path: string) => Bytes | undefined;
  readonly #urls = new WeakMap<Bytes, string>();

  /** `read` gives the same array for as long as a file is the same. */
  constructor(read: (path: string) => Bytes | undefined) {
    this.#read = read;
  }

  find(path: string): Medium | null {
    const [bytes, type] = [this.#read(path), TYPES[path.split(".").pop()?.toLowerCase() ?? ""]];
    if (!bytes || !type) return null;
    // An SVG at a `blob:` address could run a script as this page, if it were opened in a tab.
    const url =
      this.#urls.get(bytes) ??
      (type.includes("svg")
        ? `data:${type};base64,${toBase64(bytes)}`
        : URL.createObjectURL(new Blob([bytes], { type })));
    this.#urls.set(bytes, url);
    return { url, isPicture: type.startsWith("image") };
  }

  /** The address of the first recording among some paths. */
  recording(paths: string[]): string | undefined {
    return paths.map((path) => this.find(path)).find((medium) => medium && !medium.isPicture)?.url;
  }
}
