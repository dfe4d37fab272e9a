// A package under scorm-again, which stands in for a learning platform.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { root } from "../building/sources";
import {
  allow,
  CALM,
  choose,
  DESKTOP,
  newContext,
  open,
  openIn,
  reachTurn,
  story,
} from "./browsing";
import { played, publish, read, scratch, write } from "./support";
import { GREET, tea } from "./tea";

/** Gives the file that its manifest names. */
function unpack(args: string) {
  const files = unzipSync(readFileSync(publish(args, "package.zip")));
  write(files);
  return join(scratch, read("imsmanifest.xml").match(/scormtype="sco" href="([^"]+)"/)?.[1] ?? "");
}

/** In a browser that knows nothing of earlier launches. `kept` is what the platform has. */
async function launch(kept: object = {}) {
  const library = read(join(root, "web/node_modules/scorm-again/dist/scorm12.min.js"));
  const platform = `<!doctype html><script>${library}</script><script>
    window.API = new Scorm12API({ logLevel: 5 });
    API.loadFromJSON({ cmi: ${JSON.stringify(kept)} });
    window.calls = [];
    for (const name of ["LMSInitialize", "LMSSetValue", "LMSGetValue", "LMSCommit", "LMSFinish"]) {
      const call = API[name].bind(API);
      API[name] = (...args) => {
        const result = call(...args);
        calls.push([name, args[0], API.LMSGetLastError()]);
        return result;
      };
    }
  </script><iframe src="index.html" width="1200" height="700"></iframe>`;
  const context = await newContext({ ...DESKTOP, ...CALM });
  // Frames from a disk cannot reach each other, so the test answers for a site. Nothing is sent.
  const site = "https://platform.invalid/";
  await context.route("**/*", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: route.request().url() === site ? platform : read("index.html"),
    }),
  );
  allow(new URL("index.html", site));
  const page = await openIn(context, new URL(site));
  return [page, page.frameLocator("iframe")] as const;
}

async function leave(page: Page) {
  await page.evaluate("document.querySelector('iframe').remove()");
  const calls: string[][] = await page.evaluate("calls");
  expect([calls[0]?.[0], calls.at(-1)?.[0]]).toEqual(["LMSInitialize", "LMSFinish"]);
  expect(calls.filter(([, , error]) => error !== "0")).toEqual([]);
  return page.evaluate<Record<string, never>>("API.renderCMIToJSONObject().cmi");
}

const forNextLaunch = ({
  suspend_data,
  objectives,
  core: { lesson_status, lesson_location, score },
}) => ({
  suspend_data,
  objectives,
  core: { lesson_status, lesson_location, score, entry: "resume" },
});

test("a learner stops half-way, resumes and finishes, and the score and customs are reported", async () => {
  unpack("dinner --language ko --gloss en");
  const { choices, result, printed } = played("dinner --style rude");
  const half = choices.length >> 1;
  const [first, lesson] = await launch();
  await choose(lesson, ...choices.slice(0, half));
  const told = await story(lesson);
  const suspended = await leave(first);
  expect(suspended.core).toMatchObject({
    lesson_status: "incomplete",
    exit: "suspend",
    score: { raw: "" },
  });

  const [second, resumed] = await launch(forNextLaunch(suspended));
  await reachTurn(resumed);
  expect(await story(resumed)).toEqual(told);
  await choose(resumed, ...choices.slice(half));
  expect(await resumed.locator(".notice").count()).toBe(0);
  const finished = await leave(second);
  expect(finished.core).toMatchObject({
    lesson_status: "completed",
    exit: "",
    score: { raw: `${result.score}`, max: "100" },
  });
  const statuses = Object.values(finished.objectives).map(({ status }) => status);
  const count = (pattern: RegExp) => printed.match(pattern)?.length ?? 0;
  expect(
    ["failed", "passed", "not attempted"].map(
      (wanted) => statuses.filter((each) => each === wanted).length,
    ),
  ).toEqual([/: BROKEN/g, /: kept$/gm, /: not tried$/gm].map(count));
  expect(Object.values(finished.interactions).length).toBe(
    Number(printed.match(/Questions: \d+ of (\d+)/)?.[1]),
  );

  // To look again reports nothing twice, and to try a moment again takes nothing away.
  const [third, again] = await launch(forNextLaunch(finished));
  await again.locator("[data-again]").first().click();
  await again.locator(".choice").first().waitFor();
  const retried = await leave(third);
  expect(retried.core).toMatchObject({
    lesson_status: "completed",
    exit: "suspend",
    score: { raw: `${result.score}` },
  });
  expect(retried.interactions).toEqual({});
});

test.each([
  ["polite", "passed"],
  ["rude", "failed"],
])("against a pass mark, a %s guest has %s", async (style, status) => {
  unpack(tea());
  const [page, lesson] = await launch({
    student_data: { mastery_score: "80" },
    core: { student_name: "Ana" },
  });
  await choose(lesson, ...played(`tea --style ${style}`).choices);
  await lesson.locator(".dock .primary").click();
  expect(await lesson.locator(".summary input").inputValue()).toBe("Ana");
  const { core, objectives } = await leave(page);
  expect(core).toMatchObject({ lesson_status: status });
  expect(objectives).toMatchObject({ 0: { id: "take_what_is_offered", status } });
});

test("choices that were made in another version of the lesson are not misread", async () => {
  unpack(tea());
  const [first, lesson] = await launch();
  await choose(lesson, GREET);
  const suspended = await leave(first);
  unpack(
    tea(["action greet", 'action bow(guest: Guest) {\n  says en "{guest} bows."\n}\naction greet']),
  );
  const [, changed] = await launch(forNextLaunch(suspended));
  expect(await changed.locator(".notice").innerText()).toContain("This lesson has changed");
  expect(await story(changed)).toEqual([]);
});

test("outside a platform, the page says that nothing is reported", async () => {
  const page = await open(unpack(tea()), { ...DESKTOP, ...CALM });
  expect(await page.locator(".notice").innerText()).toContain("has not taken your progress");
});
