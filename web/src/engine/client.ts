// The page's side of a worker with an engine in it.

import type { Bytes } from "./bytes";
import type { Method, Params, Result } from "./protocol";
import type { Message } from "./worker";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The engine that this page carries, still packed. */
export function packedEngine(): string {
  return document.getElementById("engine")?.textContent ?? "";
}

interface Waiting {
  resolve(reply: [never, Bytes]): void;
  reject(error: Error): void;
}

let script: string | undefined;

export class Engine {
  readonly #worker: Worker;
  /** Replies come in the order of their requests. */
  readonly #waiting: Waiting[] = [];
  #end: Error | null = null;

  constructor() {
    script ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    this.#worker = new Worker(script);
    this.#worker.onmessage = ({ data }: MessageEvent<Message>) => this.#receive(data);
    this.#worker.onerror = ({ message }) => this.stop(message || "The engine could not start.");
    this.#worker.postMessage(packedEngine());
  }

  get hasStopped(): boolean {
    return this.#end !== null;
  }

  #receive(message: Message): void {
    if ("crash" in message) {
      this.stop(`The engine has stopped. ${message.crash}`);
      return;
    }
    const [waiting, { result, error }] = [this.#waiting.shift(), JSON.parse(message.text)];
    if (error) waiting?.reject(new Error(error.message));
    else waiting?.resolve([result as never, message.attachment]);
  }

  /** Also gives the bytes that come with the result. */
  callForBytes<M extends Method>(method: M, params: Params<M>): Promise<[Result<M>, Bytes]> {
    return new Promise((resolve, reject) => {
      if (this.#end) return reject(this.#end);
      this.#waiting.push({ resolve, reject });
      this.#worker.postMessage(JSON.stringify({ jsonrpc: "2.0", id: 0, method, params }));
    });
  }

  async call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return (await this.callForBytes(method, params))[0];
  }

  /** Ends whatever it is doing. */
  stop(why = "The engine has been stopped."): void {
    this.#end ??= new Error(why);
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#end);
  }
}
