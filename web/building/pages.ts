// The player and the studio, each as one page with places for engine/publish to fill.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { guide } from "./guide";
import { root } from "./sources";

/** Nothing that a page holds can make a request. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src blob: data:",
  "media-src blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M8 1l7 6v8H1V7z" fill="#1d675f"/><path d="M6 15V9h4v6z" fill="#f6c667"/></svg>`;

interface Bundle {
  script: string;
  style: string;
  packages: string[];
}

async function bundle(entry: string, constants: Record<string, unknown> = {}): Promise<Bundle> {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  const { outputFiles, metafile } = await build({
    absWorkingDir: join(root, "web"),
    entryPoints: [`src/${entry}`],
    outdir: "dist",
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: ["chrome111", "firefox115", "safari16.4"],
    // The decoder reads `import.meta` only to fetch itself, and it is always handed its bytes.
    logOverride: { "empty-import-meta": "silent" },
    define: Object.fromEntries(define),
  });
  const text = (ending: string): string =>
    outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  return { script: text(".js"), style: text(".css"), packages };
}

function licences(packages: string[]): string {
  const texts = [...new Set(packages)].sort().flatMap((folder) => {
    const path = join(root, "web", folder);
    const name = readdirSync(path).findLast((file) => /^licen[cs]e/i.test(file));
    const title = folder.replace("node_modules/", "");
    return name ? `${title}\n${readFileSync(join(path, name), "utf8")}` : [];
  });
  const ours = `Folkways\n${readFileSync(join(root, "LICENSE-MIT"), "utf8")}`;
  return [ours, ...texts].join("\n").replaceAll("--", "- -");
}

function page({ script, style, packages }: Bundle): string {
  // After `<!--`, a `<script` in a script would keep its element from ending.
  const inert = script.replaceAll("<!--", "\\x3c!--").replace(/<\/script/gi, "<\\/script");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title><!--folkways:title--></title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
</head>
<body>
<div id="page"><p class="waiting">Folkways is starting. If this stays, save the file and open it in a web browser: a preview in an email cannot run it.</p></div>
<!--folkways:data-->
<script>${inert}</script>
<!--
${licences(packages)}
-->
</body>
</html>
`;
}

export async function buildPages(): Promise<Record<string, string>> {
  const worker = await bundle("engine/worker.ts");
  const whole = async (entry: string, constants = {}): Promise<string> => {
    const parts = await bundle(entry, { WORKER_SOURCE: worker.script, ...constants });
    return page({ ...parts, packages: [...parts.packages, ...worker.packages] });
  };
  return {
    "player.html": await whole("player/main.tsx"),
    "studio.html": await whole("studio/main.tsx", { GUIDE: guide() }),
  };
}
