// What can be tested with no browser.

import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { fileName } from "../src/parts/download";
import { place } from "../src/picture/placing";
import { MOST_CHARACTERS, resume, suspend } from "../src/player/suspension";
import { pack, takeSettings, unpack } from "../src/studio/archive";

const bookmark = (positions: number[]) => ({
  play: "서연 & co",
  made: positions.map((position) => ({ id: "", position })),
  retries: 3,
  has_left: true,
});

test("a suspended play comes back whole, however long its menus were", () => {
  const choices = Array.from({ length: 900 }, (_, index) => (index * 37) % 1400);
  const { text, isWhole } = suspend(bookmark(choices.slice(0, 800)), "abc");
  expect([isWhole, /^[ -~]+$/.test(text)]).toEqual([true, true]);
  expect(resume(text, "abc")).toMatchObject({
    play: "서연 & co",
    choices: choices.slice(0, 800),
    retries: 3,
    has_left: true,
  });
});

test("a play that is too long to suspend is kept as far as it fits, and is not ended there", () => {
  const { text, isWhole } = suspend(bookmark(Array(5000).fill(2)), "abc");
  expect([text.length, isWhole]).toEqual([MOST_CHARACTERS, false]);
  expect(resume(text, "abc").has_left).toBe(false);
  expect(resume(text, "abc").choices?.length).toBeGreaterThan(4000);
});

test("another program's state is no play", () => {
  expect(resume("2a9f0c", "abc")).toEqual({});
});

test("a project comes back from its zip, with its settings", () => {
  const files = new Map([
    ["kb/식탁.kb", "kind Ant"],
    ["kb/café.kb", ""],
  ]);
  const settings = { speech: "fr", gloss: "en", seed: "7", watches: true };
  const back = unpack(pack(files, settings));
  expect(takeSettings(back)).toEqual(settings);
  expect(back).toEqual(new Map([...files].map(([path, text]) => [path, strToU8(text)])));
});

test.each([
  [{ "../scene.yaml": new Uint8Array() }, "is no name for a file"],
  [{ "/etc/scene.yaml": new Uint8Array() }, "is no name for a file"],
  [{ "index.html": new Uint8Array() }, "no scene and no KB"],
  [{ "scene.yaml": new Uint8Array(201 << 20) }, "more than 200 MiB"],
])("a zip that is no project is refused with the cause (%#)", (files, cause) => {
  expect(() => unpack(zipSync(files, { level: 1 }) as Uint8Array<ArrayBuffer>)).toThrow(cause);
});

test("a download's name has no folder in it", () => {
  expect(fileName("../서연", "Tea: a <lesson>")).toBe("서연-Tea-a-lesson");
});

test("a bubble moves off a face, and a name gives up", () => {
  const face = { left: 90, top: 60, width: 20, height: 20 };
  const bubble = place([100, 100], [120, 40], [400, 300], [face], true);
  expect(bubble && (bubble.top + 40 <= 60 || bubble.top >= 80 || bubble.left >= 110)).toBe(true);
  expect(place([100, 100], [120, 40], [400, 300], [face], false)).toBeNull();
});
