import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import {
  button,
  CALM,
  choose,
  DESKTOP,
  downloaded,
  inspect,
  newContext,
  open,
  openIn,
  PHONE,
  reachTurn,
  story,
} from "./browsing";
import { folkways, played, read, scratch, write } from "./support";
import { DEMAND, GREET, LEAVE, tea } from "./tea";

const studio = join(scratch, "studio.html");
const QUICK = { ...DESKTOP, ...CALM };
const problems = (page: Page) => page.getByRole("region", { name: "Problems" }).innerText();

beforeAll(() => void folkways("studio --out studio.html"));

/** Selects some text by the editor's own search, and types over it. */
async function retype(page: Page, from: string, to: string) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Control+f");
  await page.keyboard.type(from);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.insertText(to);
}

async function startTea(page: Page) {
  await button(page, /^Tea with a neighbour/).click();
  await button(page, "lesson.kb").click();
  await expect.poll(() => problems(page)).toContain("No errors");
}

test("a teacher edits a custom, mends an error, plays, publishes, and marks a play of that file", async () => {
  const page = await open(studio, QUICK);
  await button(page, /^Dinner/).waitFor();
  await inspect(page, "studio-home");
  await startTea(page);
  await choose(page, "wait");

  await retype(page, "forbids demand_coffee", "forbids acept_tea");
  await expect.poll(() => problems(page)).toMatch(/acept_tea.*did you mean accept_tea/s);
  expect(await page.locator(".cm-lintRange-error").innerText()).toBe("acept_tea");
  await page.getByText("last version without any").waitFor();
  await inspect(page, "studio-error");
  await button(page, "Publish").click();
  expect(await button(page, "Download").isDisabled()).toBe(true);
  await page.keyboard.press("Escape");

  await page.locator(".finding.error").first().click();
  await page.keyboard.press("Control+Shift+ArrowRight");
  await page.keyboard.type("acc");
  await page.getByRole("option", { name: /accept_tea/ }).click();
  await retype(page, "Taking what is offered", "Never taking tea");
  await retype(page, "Will you have some tea?", "Tea, dear?");
  await expect.poll(() => problems(page)).not.toContain("acept_tea");
  // The play has stayed where it was, in the new words.
  await expect.poll(() => story(page)).toContain("Tea, dear?");
  await choose(page, "accept_tea(sam, vega)");
  await inspect(page, "studio-playing");
  await choose(page, LEAVE);
  await button(page, "Debrief").click();
  expect(await page.locator(".verdict-bad").innerText()).toMatch(/Never taking tea\s+BROKEN/);

  await page.getByRole("tab", { name: "Tests" }).click();
  await button(page, "Run the tests").click();
  await page.getByText("1 passed, 2 failed.").waitFor();
  await inspect(page, "studio-tests");

  await button(page, "Publish").click();
  const published = await downloaded(page, button(page, "Download"));
  await inspect(page, "studio-publish");
  await page.getByLabel("A SCORM package").check();
  const scorm = unzipSync(readFileSync(await downloaded(page, button(page, "Download"))));
  expect(Object.keys(scorm)).toEqual(["imsmanifest.xml", "index.html"]);
  await page.keyboard.press("Escape");

  const learner = await open(published, { ...PHONE, ...CALM });
  await choose(learner, "wait", DEMAND, LEAVE);
  await button(learner, "Debrief").click();
  expect(await learner.locator(".verdict-good").innerText()).toMatch(/Never taking tea\s+KEPT/);
  await learner.fill(".summary input", "<b class=injected>Ana");
  const result = await downloaded(learner, learner.locator(".summary button"));

  write({ "other.json": "{}" });
  await button(page, "Mark a class").click();
  await page.getByLabel("Choose result files").setInputFiles([result, join(scratch, "other.json")]);
  await page.locator("tbody").waitFor();
  expect(await page.locator("tbody tr").allInnerTexts()).toEqual([
    "<b class=injected>Ana\t50%\t",
    expect.stringContaining("is no save or result"),
  ]);
  await inspect(page, "studio-marks");
  expect(read(await downloaded(page, button(page, "Spreadsheet")))).toContain("Ana,50,kept");
  expect(read(await downloaded(page, button(page, "Report with charts")))).not.toContain(
    "<b class",
  );
});

test("a closed tab loses nothing, even if the database never got the edit", async () => {
  const context = await newContext(QUICK);
  const first = await openIn(context, studio);
  await startTea(first);
  await retype(first, "Come in!", "One.");
  await first.close();

  const second = await openIn(context, studio);
  expect(await second.locator(".cm-content").innerText()).toContain("One.");
  await second.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('cut off'); }");
  await retype(second, "One.", "Two.");
  await second.getByText("cannot keep your work").waitFor();
  await second.close();

  const third = await openIn(context, studio);
  await choose(third, GREET);
  expect(await story(third)).toContain("Good afternoon, Sam. Two.");
});

test("a tab takes in what another has written before it writes", async () => {
  const context = await newContext(QUICK);
  const first = await openIn(context, studio);
  await startTea(first);
  const second = await openIn(context, studio);
  await retype(second, "Come in!", "From the second.");
  await expect
    .poll(async () => {
      await first.evaluate("dispatchEvent(new Event('focus'))");
      return first.locator(".cm-content").innerText();
    })
    .toContain("From the second.");
});

test("a shipped lesson is a starting point, and its zip is a project that the command runs", async () => {
  const page = await open(studio, QUICK);
  await button(page, /^An evening in the majlis/).click();
  await choose(page);
  await page.locator(".files li button", { hasText: "majlis.kb" }).first().click();
  await page.locator(".code-keyword").first().waitFor();
  await page.locator(".files li button").nth(4).click();
  await inspect(page, "studio-majlis");
  await button(page, "Help").click();
  await inspect(page, "studio-help");
  await page.locator(".guide a").first().click();
  expect(await page.getByLabel("Page").inputValue()).not.toBe("studio");
  await page.keyboard.press("Escape");

  const files = unzipSync(readFileSync(await downloaded(page, button(page, "Save as zip"))));
  write(Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`saved/${path}`, bytes])));
  expect(played("saved/scenes/majlis.yaml --style polite").result).toEqual(
    played("majlis --style polite").result,
  );
});

test("a zip of a folder opens as it was saved, and a watched town takes edits as it runs", async () => {
  tea();
  const utf16 = Buffer.from(
    `\ufeff${read("tea/kb/lesson.kb").replaceAll("\n", "\r\n")}`,
    "utf16le",
  );
  const scene = strToU8(read("tea/scene.yaml"));
  write({
    "tea.zip": zipSync({
      "My tea/scene.yaml": scene,
      "My tea/kb/lesson.kb": utf16,
      "__MACOSX/My tea/._scene.yaml": scene,
    }),
    "broken.zip": "not a zip",
  });
  const page = await open(studio, QUICK);
  await page.getByLabel("Open a zip").setInputFiles(join(scratch, "broken.zip"));
  await page.getByText("“broken.zip” was not opened. It is not a zip").waitFor();
  await page.getByLabel("Open a zip").setInputFiles(join(scratch, "tea.zip"));
  await button(page, "lesson.kb").click();
  await page.locator(".preview").getByLabel(/^Mode/).selectOption("watch");
  await page.getByLabel("Speed").selectOption("20");
  await retype(page, "Will you have some tea?", "Tea, dear?");
  await expect.poll(() => problems(page)).toContain("No errors");
  await button(page, "Play").click();
  await expect.poll(() => story(page)).toContain("Tea, dear?");
});

test("files can be added, renamed and deleted on a phone", async () => {
  const page = await open(studio, { ...PHONE, ...CALM });
  await button(page, /^Tea with a neighbour/).click();
  await inspect(page, "studio-phone-write");
  await button(page, "Files").click();
  await button(page, "New file").click();
  await page.getByLabel("Name", { exact: true }).fill("kb/Lesson.kb");
  await button(page, "Add").click();
  await page.getByText("There is a file called").waitFor();
  await inspect(page, "studio-phone-files");
  await page.getByLabel("Name", { exact: true }).fill("scripts/host.rhai");
  await button(page, "Add").click();
  await page.locator(".cm-content").focus();
  await page.keyboard.insertText("fn broken( {");
  await expect.poll(() => problems(page)).toContain("host.rhai:1");
  await button(page, "Rename this file").click();
  await page.getByLabel("Name", { exact: true }).fill("scripts/other.rhai");
  await button(page, "Rename").click();
  await expect.poll(() => problems(page)).toContain("other.rhai:1");
  await button(page, "Delete this file").click();
  await button(page, "Delete it").click();
  await expect.poll(() => problems(page)).toContain("No errors");
  await button(page, "Try").click();
  await choose(page, GREET);
  await inspect(page, "studio-phone-try");
});

test("deep nesting is read as the command reads it, and absurd nesting is named and survived", async () => {
  const page = await open(studio, QUICK);
  await startTea(page);
  const nested = (depth: number) => `${"(".repeat(depth)}1${")".repeat(depth)}`;
  const write = async (text: string) => {
    await page.locator(".cm-content").focus();
    await page.keyboard.press("Control+a");
    await page.keyboard.insertText(`use std/people\ndefine far(me: Person) = ${text}\n`);
  };
  await write(nested(150));
  await expect.poll(() => problems(page)).toContain("this expression is nested too deeply");
  await write(nested(20_000));
  await page.getByText("Something in the files is nested too deeply").waitFor();
  await write(nested(90));
  await page.locator(".top + div .notice").waitFor({ state: "detached" });
  expect(await problems(page)).not.toContain("nested");
});

test("a block is indented as it is typed, a new language is offered, and a reload loses no choice", async () => {
  const page = await open(studio, QUICK);
  await startTea(page);
  await retype(page, 'Will you have some tea?"', 'Will you have some tea?" fr "Du thé ?"');
  await page.keyboard.press("Control+End");
  await page.keyboard.type("kind Cat {\n# asleep");
  expect(await page.locator(".cm-line").allTextContents()).toEqual(
    expect.arrayContaining(["  # asleep"]),
  );
  await page
    .getByLabel(/^Speech/)
    .locator("[value=fr]")
    .waitFor({ state: "attached" });
  await reachTurn(page);
  // At one instant, so that the choice is made while the scene is being opened again.
  await page.getByLabel(/^Speech/).evaluate((select: HTMLSelectElement) => {
    select.value = "fr";
    select.dispatchEvent(new Event("change", { bubbles: true }));
    document.querySelector<HTMLElement>('.choice[data-choice="wait"]')?.click();
  });
  await expect.poll(() => story(page)).toContain("Du thé ?");
  await button(page, "scene.yaml").click();
  await retype(page, "Tea with a neighbour", "Le thé");
  await expect.poll(() => page.getByLabel("The project's name").inputValue()).toBe("Le thé");
});
