// The engine itself, through what engine/page/exports.rs exports.

import startDecoder, { decompress } from "brotli-dec-wasm/web";
import { type Bytes, fromBase64 } from "./bytes";

interface Exports {
  memory: WebAssembly.Memory;
  folkways_request(length: number): number;
  folkways_respond(): void;
  folkways_start_of(part: number): number;
  folkways_length_of(part: number): number;
}

export interface Answer {
  /** A JSON-RPC response. */
  text: string;
  attachment: Bytes;
}

const [REPLY, ATTACHMENT, PANIC] = [1, 2, 3];

/** Undoes `packed` in building/engine.ts. */
async function unpack(packed: string): Promise<Bytes> {
  const [decoder = "", engine = ""] = packed.split(".");
  // Not through a Blob, which WebKit cannot read in a worker of a page from the disk.
  const stream = new Response(fromBase64(decoder)).body?.pipeThrough(
    new DecompressionStream("gzip"),
  );
  await startDecoder({ module_or_path: await new Response(stream).arrayBuffer() });
  return decompress(fromBase64(engine)) as Bytes;
}

/** A crate that can use wasm-bindgen leaves its imports behind, though the engine never calls them. */
function unusedImports(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    const refuse = (): never => {
      throw new Error(`the engine called \`${name}\``);
    };
    imports[group] = { ...imports[group], [name]: refuse };
  }
  return imports;
}

/** Gives a function that answers a JSON-RPC request. Once that has thrown, it is of no more use. */
export async function instantiate(packed: string): Promise<(request: string) => Answer> {
  const module = await WebAssembly.compile(await unpack(packed));
  const instance = await WebAssembly.instantiate(module, unusedImports(module));
  const engine = instance.exports as unknown as Exports;
  // An address past 2 GiB comes as a negative number.
  const view = (start: number, length: number): Bytes =>
    new Uint8Array(engine.memory.buffer, start >>> 0, length >>> 0);
  const part = (index: number): Bytes =>
    view(engine.folkways_start_of(index), engine.folkways_length_of(index));
  const decoder = new TextDecoder();
  return (request) => {
    const bytes = new TextEncoder().encode(request);
    view(engine.folkways_request(bytes.length), bytes.length).set(bytes);
    try {
      engine.folkways_respond();
    } catch (error) {
      // The parser's own guard cannot see a browser's stack. Firefox has its own name for this.
      const isTooDeep = /^(RangeError: Maximum call|InternalError)/.test(String(error));
      const cause = isTooDeep
        ? "Something in the files is nested too deeply: use fewer brackets."
        : "";
      throw new Error(cause || decoder.decode(part(PANIC)) || String(error));
    }
    return { text: decoder.decode(part(REPLY)), attachment: part(ATTACHMENT).slice() };
  };
}
