// Each shipped lesson, played through in a page beside the terminal.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../building/sources";
import {
  CALM,
  choose,
  coloursDrawn,
  DESKTOP,
  downloaded,
  inspect,
  open,
  PHONE,
  story,
} from "./browsing";
import { folkways, played, publish, read } from "./support";

const PLAYS = [
  ["dinner", "desktop", "--language ko --gloss en", "rude", DESKTOP],
  ["market", "phone", "--language es --gloss en --seed 7", "rude", { ...PHONE, ...CALM }],
  ["majlis", "phone", "--language ar", "rude", { ...PHONE, ...CALM }],
  [
    "majlis",
    "desktop",
    "--language ar --gloss en --seed 18446744073709551615",
    "polite",
    { ...DESKTOP, ...CALM },
  ],
  [
    "first_day",
    "dark",
    "--speech ja --gloss en",
    "rude",
    { ...DESKTOP, ...CALM, colorScheme: "dark" },
  ],
] as const;

test("every shipped lesson is played below", () => {
  const scenes = readdirSync(join(root, "scenes"));
  const lessons = scenes.filter((name) => /^ +objectives:/m.test(read(join(root, "scenes", name))));
  expect(lessons.sort()).toEqual([...new Set(PLAYS.map(([name]) => `${name}.yaml`))].sort());
});

/** What the command gives a host for the same choices, line by line. */
function perceived(
  scene: string,
  flags: string,
  { commands, end }: { commands: string[][]; end: number },
) {
  const given = [...flags.matchAll(/--(\w+) (\S+)/g)].map(
    ([, name, value]) => `, "${name}": ${name === "seed" ? value : JSON.stringify(value)}`,
  );
  const request = (method: string, params: string) =>
    `{"jsonrpc": "2.0", "id": 1, "method": "${method}", "params": ${params}}`;
  const requests = commands.flatMap(([, , , verb = "", text]) => [
    request("command", JSON.stringify({ [verb]: text })),
    request("step", JSON.stringify({ until: end, as_player: true })),
  ]);
  const replies = folkways(
    "serve",
    [request("load", `{"scene": "${scene}"${given.join("")}}`), ...requests].join("\n"),
  );
  const happenings = replies
    .trim()
    .split("\n")
    .flatMap((reply) => JSON.parse(reply).result.happenings ?? []);
  return happenings
    .flatMap((happening) => [happening, ...happening.speech])
    .flatMap(({ text }) => text ?? []);
}

test.each(PLAYS)(
  "%s (%s) goes as it does in the terminal",
  async (scene, screen, flags, style, options) => {
    const { result, choices, printed } = played(`${scene} ${flags} --style ${style}`);
    const file = publish(`${scene} ${flags}`);
    expect(statSync(file).size).toBeLessThanOrEqual(3_500_000);

    const page = await open(file, options);
    await choose(page);
    await expect.poll(() => coloursDrawn(page)).toBeGreaterThan(100);
    await inspect(page, `${scene}-${screen}-start`);
    expect(await page.getAttribute("html", "dir")).toBe(flags === "--language ar" ? "rtl" : "ltr");
    let hasSeenAQuestion = false;
    for (const [index, id] of choices.entries()) {
      if (index === choices.length >> 1) await inspect(page, `${scene}-${screen}-middle`);
      if (!hasSeenAQuestion && (await page.locator(".question").count())) {
        hasSeenAQuestion = true;
        await inspect(page, `${scene}-${screen}-question`);
      }
      await choose(page, id);
    }
    expect(hasSeenAQuestion).toBe(true);
    await inspect(page, `${scene}-${screen}-end`);

    const lines = await story(page);
    expect(lines).toEqual(perceived(scene, flags, result));
    expect(printed).toContain(lines.at(-1));

    await page.click(".dock .primary");
    await inspect(page, `${scene}-${screen}-debrief`);
    await page
      .locator(".card.verdict-bad, .card.verdict-good")
      .first()
      .evaluate((card) => card.scrollIntoView());
    await inspect(page, `${scene}-${screen}-customs`);
    await page.fill(".summary input", "Ana");
    const handedIn = await downloaded(page, page.locator(".summary button"));
    expect(JSON.parse(read(handedIn))).toEqual({ ...result, learner: "Ana", style: null });
    expect(folkways(`mark ${handedIn}`)).toMatch(new RegExp(`^ *${result.score}%  Ana\n`));
  },
);
