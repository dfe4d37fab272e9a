// A project as a zip of its folder.

import { unzipSync, zipSync } from "fflate";
import type { Bytes } from "../engine/bytes";
import { bytesOf, type Files, flawIn } from "./files";
import type { Settings } from "./shelf";

export const MOST_BYTES = 200 << 20;
const MOST_FILES = 5000;
/** What a system or a tool adds to a folder. */
const LITTER = /(^|\/)(__MACOSX|\.git|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*)(\/|$)|\/$/;

/** The boxes above the running scene. The command takes no notice of it. */
const SETTINGS = "studio.json";

export function pack(
  files: Files,
  { scene, language, speech, gloss, seed, watches }: Settings,
): Bytes {
  const settings = { folkways_studio: 1, scene, language, speech, gloss, seed, watches };
  const all = [[SETTINGS, `${JSON.stringify(settings, null, 2)}\n`] as const, ...files];
  return zipSync(Object.fromEntries(all.map(([path, each]) => [path, bytesOf(each)]))) as Bytes;
}

/** Takes them out of the files. A file of that name which is something else stays. */
export function takeSettings(files: Map<string, Bytes>): Settings {
  try {
    const kept = JSON.parse(new TextDecoder().decode(files.get(SETTINGS)));
    if (kept.folkways_studio !== 1) return {};
    files.delete(SETTINGS);
    const [scene, language, speech, gloss, seed] = [
      "scene",
      "language",
      "speech",
      "gloss",
      "seed",
    ].map((name) => kept[name]?.toString());
    return { scene, language, speech, gloss, seed, watches: kept.watches === true };
  } catch {
    return {};
  }
}

/** Windows may write `\`, and a Mac writes UTF-8 without saying so, which is then read as Latin-1. */
function pathOf(name: string): string {
  const path = name.replaceAll("\\", "/");
  try {
    return decodeURIComponent(escape(path)).normalize();
  } catch {
    return path.normalize();
  }
}

function unzip(zip: Bytes): Record<string, Uint8Array> {
  let [bytes, count] = [0, 0];
  const limit = new Error(`It holds more than ${MOST_BYTES >> 20} MiB, or ${MOST_FILES} files.`);
  try {
    return unzipSync(zip, {
      filter({ name, originalSize, size }) {
        if (LITTER.test(pathOf(name))) return false;
        bytes += Math.max(originalSize, size);
        if (bytes > MOST_BYTES || ++count > MOST_FILES) throw limit;
        return true;
      },
    });
  } catch (error) {
    throw error === limit
      ? limit
      : new Error("It is not a zip, or it is damaged or has a password.");
  }
}

export function unpack(zip: Bytes): Map<string, Bytes> {
  let entries = Object.entries(unzip(zip)).map(
    ([name, bytes]) => [pathOf(name), bytes as Bytes] as const,
  );
  const flaw = entries.map(([path]) => flawIn(path)).find(Boolean);
  if (flaw) throw new Error(flaw);
  // A zip that is made of a folder has that folder at its top.
  const top = entries[0]?.[0].match(/^(?!(?:kb|scenes|scripts)\/)[^/]+\//)?.[0];
  if (top && entries.every(([path]) => path.startsWith(top))) {
    entries = entries.map(([path, bytes]) => [path.slice(top.length), bytes]);
  }
  if (!entries.some(([path]) => /\.(ya?ml|kb)$/i.test(path))) {
    throw new Error(
      "It has no scene and no KB. Open a zip that “Save as zip” has made, and not a published one.",
    );
  }
  return new Map(entries);
}
