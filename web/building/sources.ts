// A record of what the pages were built from, by which ../build.rs tells when they are out of date.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("../..", import.meta.url));

const FOLDERS = ["engine", "grammar", "kb", "scenes", "scripts", "template", "web/src"];

function line(file: string): string {
  const bytes = readFileSync(file);
  const sum = bytes.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  return `${relative(root, file).replaceAll("\\", "/")}\t${bytes.length}\t${sum}\n`;
}

export function sourceRecord(): string {
  const entries = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true }),
  );
  const files = entries.filter((entry) => entry.isFile() && !entry.name.startsWith("."));
  return files.map((entry) => line(join(entry.parentPath, entry.name))).join("");
}
