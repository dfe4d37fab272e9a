import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Chromium draws in software here, and one at a time keeps every core busy.
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
