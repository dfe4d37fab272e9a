// A project's files, and keeping an engine's copy of them in step.

import { type Bytes, toBase64 } from "../engine/bytes";
import { Engine } from "../engine/client";

/** Text can be edited. Anything else is kept as it came. */
export type Contents = string | Bytes;
export type Files = ReadonlyMap<string, Contents>;

export function isEditable(path: string): boolean {
  return /\.(kb|ya?ml|rhai|md|txt)$/i.test(path);
}

export function bytesOf(contents: Contents): Bytes {
  return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
}

/** What is wrong with a path, if anything. */
export function flawIn(path: string): string | null {
  const isPlain = (part: string): boolean => !/^\.{0,2}$|[\\:*?"<>|\p{Cc}]/u.test(part);
  return path.split("/").every(isPlain)
    ? null
    : `“${path}” is no name for a file. Write it like kb/lesson.kb.`;
}

/** An engine, and what it has been sent. */
export class Mirror {
  engine = new Engine();
  #sent: Files = new Map();

  /** Whatever the old engine was doing ends in an error. */
  renew(): void {
    this.engine.stop();
    [this.engine, this.#sent] = [new Engine(), new Map()];
  }

  /** Gives the engine, for requests that are to see these files. */
  with(files: Files): Engine {
    if (this.engine.hasStopped) this.renew();
    if (files !== this.#sent) {
      const changes = [...files].map(([path, contents]): [string, string | null] => [
        path,
        this.#sent.get(path) === contents ? null : toBase64(bytesOf(contents)),
      ]);
      // It fails only if the engine stops, and then so does the request after it.
      this.engine.call("files", { files: changes }).catch(() => {});
      this.#sent = files;
    }
    return this.engine;
  }
}
