// The `folkways` command and a browser, as the tests and the benchmark use them.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { root } from "../building/sources";

export const scratch = mkdtempSync(join(tmpdir(), "folkways-"));
export const clearScratch = () => rmSync(scratch, { recursive: true });

const command =
  process.env.FOLKWAYS ?? resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/folkways");

/** Runs in the scratch folder, and gives what it prints. */
export function folkways(args: string, input = "") {
  const options = {
    cwd: scratch,
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  } as const;
  return execFileSync(command, args.split(" "), options);
}

export function write(files: Record<string, string | Uint8Array>) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), contents);
  }
}

export const read = (path: string) => readFileSync(resolve(scratch, path), "utf8");

export function publish(args: string, name = "page.html") {
  folkways(`publish ${args} --out ${name} --overwrite`);
  return join(scratch, name);
}

/** The terminal's own play in one of the scene's styles. */
export function played(args: string) {
  rmSync(join(scratch, "result.json"), { force: true });
  const printed = folkways(`play ${args} --result result.json`);
  const result = JSON.parse(read("result.json"));
  const choices: string[] = result.commands.slice(1).map((command: string[]) => command[4]);
  return { printed, result, choices };
}

export function launch(args: string[] = []) {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
}
