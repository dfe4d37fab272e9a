// Builds the engine for WebAssembly, and the player and the studio round it, into dist/.
// ../build.rs puts those in the `folkways` command.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildEngine } from "./building/engine";
import { buildPages } from "./building/pages";
import { root, sourceRecord } from "./building/sources";

const sources = sourceRecord();
const engine = buildEngine();
const files = { "engine.txt": engine, ...(await buildPages()), "sources.txt": sources };

const folder = join(root, "web/dist");
for (const [name, text] of Object.entries(files)) {
  writeFileSync(join(folder, name), text);
}
console.log("Built the player and the studio. Now build Folkways again, to take them in.");
