// The engine that a page carries, beside the command's own.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { root } from "../building/sources";
import { toBase64 } from "../src/engine/bytes";
import { instantiate } from "../src/engine/instance";
import { clearScratch, folkways, publish, read } from "./support";

afterAll(clearScratch);

const respond = await instantiate(read(publish("dinner")).match(/id="engine">([^<]*)/)?.[1] ?? "");
const request = (method: string, params: object) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
const call = (method: string, params = {}) => JSON.parse(respond(request(method, params)).text);

function give(files: [string, string][]) {
  call("files", {
    files: files.map(([path, text]) => [path, toBase64(new TextEncoder().encode(text))]),
  });
}

const scenes = readdirSync(join(root, "scenes")).map((name) => name.replace(".yaml", ""));

test.each(scenes)("%s has the same chronicle, byte for byte", (scene) => {
  give([]);
  const requests = [
    request("load", { scene, seed: 5 }),
    request("step", { for: (scene === "city" ? 1 : 6) * 3_600_000 }),
  ];
  const ours = requests.map((each) => respond(each).text).join("");
  expect(ours).toContain('"happenings":[{');
  expect(ours === folkways("serve", requests.join("\n"))).toBe(true);
});

test("every starter is a project with no errors, and a lesson has no warnings", () => {
  const starters = call("starters").result;
  expect(starters.length).toBe(scenes.length + 2);
  for (const { name, is_lesson } of starters) {
    give(call("starter", { name }).result);
    const { scenes, problems } = call("check").result;
    expect(
      scenes.map((scene) => scene.loaded !== null),
      name,
    ).toEqual([true]);
    expect(
      problems.filter((each) => is_lesson || each.severity === "error"),
      name,
    ).toEqual([]);
    expect(call("tests").error, name).toBeUndefined();
  }
});

test("a save is refused, since a page has no disk", () => {
  give([]);
  call("load", { scene: "bakery" });
  expect(call("save", { path: "day.save" }).error.message).toContain("no disk");
});

test("a norm is offered after `expect breach`", () => {
  const tests = 'test "rude" {\n  expect breach ta\n}\n';
  give([...call("starter", { name: "new_lesson" }).result, ["kb/tests.kb", tests]]);
  const { result } = call("complete", { path: "kb/tests.kb", line: 1, column: 18 });
  expect(result.map((each) => each.label)).toContain("take_what_is_offered");
});
