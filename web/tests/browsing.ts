// Opens pages, and fails any test in which one logs an error or makes a request.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type {
  Browser,
  BrowserContext,
  BrowserContextOptions,
  Locator,
  Page,
} from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { root } from "../building/sources";
import { clearScratch, launch, scratch } from "./support";

export const PHONE = { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1366, height: 768 } };
/** Choices then follow each other with no wait. */
export const CALM = { reducedMotion: "reduce" } as const;

let browser: Browser;
const contexts: BrowserContext[] = [];
const faults: string[] = [];
const allowed = new Set<string>();

beforeAll(async () => {
  browser = await launch();
});

afterEach(async () => {
  await Promise.all(contexts.splice(0).map((context) => context.close()));
  expect(faults.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  clearScratch();
});

export async function newContext(options: BrowserContextOptions) {
  const context = await browser.newContext(options);
  contexts.push(context);
  context.setDefaultTimeout(45_000);
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  context.on("request", (request) => {
    const url = request.url();
    if (!/^(blob|data):/.test(url) && !allowed.has(url)) faults.push(`a request: ${url}`);
  });
  return context;
}

export function allow(file: string | URL) {
  const { href } = file instanceof URL ? file : pathToFileURL(file);
  allowed.add(href);
  return href;
}

export async function openIn(context: BrowserContext, file: string | URL) {
  const page = await context.newPage();
  await page.goto(allow(file));
  return page;
}

export const open = async (file: string, options: BrowserContextOptions) =>
  openIn(await newContext(options), file);

/** In the page: the labels over the picture that lie on another. */
function coveredLabels() {
  const shown = [...document.querySelectorAll(".labels > *")].filter((label) =>
    label.checkVisibility({ visibilityProperty: true }),
  );
  const boxes = shown.map((label) => label.getBoundingClientRect());
  const covered = boxes.map((one, index) =>
    boxes
      .slice(0, index)
      .some(
        (other) =>
          Math.max(one.left, other.left) < Math.min(one.right, other.right) &&
          Math.max(one.top, other.top) < Math.min(one.bottom, other.bottom),
      ),
  );
  return shown.filter((_, index) => covered[index]).map((label) => label.outerHTML);
}

/** Checks a screen with axe-core. With SCREENSHOTS set, it also leaves a picture in screenshots/. */
export async function inspect(page: Page, name: string) {
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  const { violations } = (await page.evaluate("axe.run()")) as axe.AxeResults;
  if (process.env.SCREENSHOTS) {
    await page.waitForTimeout(1500);
    await page.screenshot({ path: join(root, "web/screenshots", `${name}.png`) });
  }
  const found = violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`,
  );
  expect(found, name).toEqual([]);
  await expect.poll(() => page.evaluate(coveredLabels), { message: name }).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name).toBe(
    true,
  );
}

type Scope = Pick<Locator, "locator">;

/** Waits for the player's turn or for the end, skipping ahead if time is passing. */
export async function reachTurn(scope: Scope) {
  await scope.locator(".dock button").first().waitFor();
  await scope
    .locator(".dock")
    .evaluate((dock) => dock.querySelector<HTMLElement>("[data-skip]")?.click());
  await scope.locator(".dock :is(.choice, .primary)").first().waitFor();
}

export async function choose(scope: Scope, ...ids: string[]) {
  for (const id of ids) {
    await reachTurn(scope);
    const button = scope.locator(`.choice[data-choice=${JSON.stringify(id)}]`);
    while ((await button.count()) === 0) await scope.locator(".choices .quiet").first().click();
    const handle = await button.elementHandle();
    await handle?.click();
    await handle?.waitForElementState("hidden");
  }
  await reachTurn(scope);
}

export const story = (scope: Scope) => scope.locator(".line .text").allTextContents();

export async function downloaded(page: Page, button: Locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const path = join(scratch, "downloads", download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** How many colours the picture has, which is 1 if nothing is drawn. */
export async function coloursDrawn(page: Page) {
  const style = ".labels, .overlay { display: none }";
  const shot = (await page.locator("canvas").screenshot({ style })).toString("base64");
  return page.evaluate(async (shot) => {
    const picture = Object.assign(new Image(), { src: `data:image/png;base64,${shot}` });
    await picture.decode();
    const small = new OffscreenCanvas(40, 40).getContext("2d");
    small?.drawImage(picture, 0, 0, 40, 40);
    return new Set(new Uint32Array(small?.getImageData(2, 2, 36, 36).data.buffer ?? [])).size;
  }, shot);
}

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });
