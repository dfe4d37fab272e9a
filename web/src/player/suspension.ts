// A bookmark in the few characters that SCORM 1.2 keeps. A choice is its position in its menu.

import type { Bookmark, Resumption } from "./keeping";

/** The standard's limit on `cmi.suspend_data`. */
export const MOST_CHARACTERS = 4096;
const FORMAT = "1";

function written(position: number): string {
  return position < 36 ? position.toString(36) : `_${position.toString(36)}_`;
}

/** A play that is too long for it is kept as far as it fits. */
export function suspend(bookmark: Bookmark, checksum: string): { text: string; isWhole: boolean } {
  const { play, made, retries, has_left, time, following } = bookmark;
  const head = (hasLeft: boolean): string => {
    const fields = { v: FORMAT, checksum, play, retries, left: +hasLeft, time, following };
    const given = Object.entries(fields).filter(([, value]) => value != null);
    return `${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}&made=`;
  };
  const room = MOST_CHARACTERS - head(false).length;
  let [choices, count] = ["", 0];
  for (const { position } of made) {
    if (choices.length + written(position).length > room) break;
    choices += written(position);
    count++;
  }
  const isWhole = count === made.length;
  return { text: head(has_left && isWhole) + choices, isWhole };
}

export function resume(text: string, checksum: string): Resumption {
  const fields = new URLSearchParams(text);
  if (fields.get("v") !== FORMAT) return {};
  const number = (name: string): number | undefined =>
    /^\d{1,15}$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined;
  const choices = fields.get("made")?.match(/_[0-9a-z]{1,5}_|[0-9a-z]/g) ?? [];
  if (fields.get("checksum") !== checksum) return { isOutdated: choices.length > 0 };
  return {
    play: fields.get("play"),
    choices: choices.map((digits) => Number.parseInt(digits.replaceAll("_", ""), 36)),
    retries: number("retries"),
    has_left: number("left") === 1,
    time: number("time"),
    following: fields.get("following"),
  };
}
