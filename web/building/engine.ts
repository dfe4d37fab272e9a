// The engine as WebAssembly, packed as text for a page.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { root } from "./sources";

const TARGET = "wasm32-unknown-unknown";
/** As on a desktop's main thread, for which the engine's limits on nesting are set. */
const STACK_BYTES = 8 << 20;

function run(command: string, args: string[], env: Record<string, string> = {}): string {
  return execFileSync(command, args, {
    cwd: root,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** Only `name` and the like are custom sections, and a page needs none. */
function withoutCustomSections(module: Buffer): Buffer {
  const kept = [module.subarray(0, 8)];
  for (let start = 8; start < module.length; ) {
    let [at, length] = [start + 1, 0];
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = module.readUInt8(at++);
      length += (byte & 127) << shift;
    }
    if (module[start] !== 0) kept.push(module.subarray(start, at + length));
    start = at + length;
  }
  return Buffer.concat(kept);
}

/**
 * A Brotli decoder in gzip, a full stop, and the engine in Brotli, each as Base64. Not all browsers
 * can undo Brotli themselves, and in gzip alone the engine would be a third larger.
 */
export function packed(module: Buffer): string {
  const decoder = join(root, "web/node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm");
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24 };
  const parts = [
    gzipSync(readFileSync(decoder), { level: 9 }),
    brotliCompressSync(withoutCustomSections(module), { params }),
  ];
  return parts.map((part) => part.toString("base64")).join(".");
}

export function buildEngine(): string {
  if (!existsSync(run("rustc", ["--print", "target-libdir", "--target", TARGET]).trim())) {
    run("rustup", ["target", "add", TARGET]);
  }
  // The messages of panics hold paths, and a page should not tell whose machine built it.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const crates = join(cargoHome, "registry", "src");
  const flags = [`--remap-path-prefix=${crates}=crates`, `-Clink-arg=-zstack-size=${STACK_BYTES}`];
  const options = `--locked --lib --crate-type cdylib --target ${TARGET} --profile page`.split(" ");
  run("cargo", ["rustc", ...options, "--no-default-features", "--features", "page"], {
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  });
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  return packed(readFileSync(join(target, TARGET, "page", "folkways.wasm")));
}
