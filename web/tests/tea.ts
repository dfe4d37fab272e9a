// The small lesson that `folkways new --lesson` writes, with some edits.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { folkways, read, scratch, write } from "./support";

export const [GREET, ACCEPT, DEMAND, LEAVE] = [
  "greet(sam, vega)",
  "accept_tea(sam, vega)",
  "demand_coffee(sam, vega)",
  "leave(sam)",
];

/** Each edit is made wherever its text is found. */
export function tea(...edits: [string, string][]) {
  rmSync(join(scratch, "tea"), { recursive: true, force: true });
  folkways("new tea --lesson");
  for (const path of ["tea/scene.yaml", "tea/kb/lesson.kb"]) {
    write({
      [path]: edits.reduce((text, [from, to]) => text.replaceAll(from, () => to), read(path)),
    });
  }
  return "tea";
}
