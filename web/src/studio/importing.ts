// Files from the user's disk.

import { type Bytes, toBase64 } from "../engine/bytes";
import type { Engine } from "../engine/client";
import { MOST_BYTES } from "./archive";
import { type Contents, isEditable } from "./files";

export async function read(file: File): Promise<Bytes> {
  if (file.size > MOST_BYTES) throw new Error(`It is larger than ${MOST_BYTES >> 20} MiB.`);
  return new Uint8Array(await file.arrayBuffer());
}

/** As text, if it is of a sort that can be edited and the engine can read it. */
export async function contentsOf(engine: Engine, path: string, bytes: Bytes): Promise<Contents> {
  if (!isEditable(path)) return bytes;
  return (await engine.call("decode", { contents: toBase64(bytes) })) ?? bytes;
}
