import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  button,
  CALM,
  choose,
  coloursDrawn,
  DESKTOP,
  inspect,
  open,
  PHONE,
  story,
} from "./browsing";
import { folkways, publish } from "./support";

const clock = (page: Page) => page.locator(".chip").innerText();

test("a watcher follows someone, hurries the clock, asks why, and comes back to the same moment", async () => {
  const page = await open(publish("bakery"), DESKTOP);
  await page.getByRole("tab", { name: "People" }).click();
  await page.getByLabel("Search").fill("min");
  await inspect(page, "watch-people");
  await button(page, "Mina").click();
  await page.getByLabel("Speed").selectOption("120");
  await expect.poll(() => story(page)).toContain("Mina buys a loaf for 4.");
  await button(page, "Why?").click();
  await page.locator(".why li").first().waitFor();
  await inspect(page, "watch-why");
  await page.getByLabel("Why not…").selectOption("withdraw");
  await expect.poll(() => page.locator(".why > p").innerText()).toMatch(/withdraw/);
  await page.keyboard.press("Escape");
  await inspect(page, "watch-following");

  const [lines, printed] = [await story(page), folkways("run bakery")];
  expect(lines.filter((line) => !printed.includes(line))).toEqual([]);
  expect(lines.filter((line) => line.includes("walks") && !line.includes("Mina"))).toEqual([]);
  const paused = await clock(page);
  await page.emulateMedia(CALM);
  await page.reload();
  await expect.poll(() => clock(page)).toBe(paused);
  expect(await page.locator(".followed h2").innerText()).toBe("Mina");
});

test("a town's stories can be read on a phone, and any resident played", async () => {
  const page = await open(publish("town"), { ...PHONE, ...CALM });
  await expect.poll(() => coloursDrawn(page)).toBeGreaterThan(100);
  await inspect(page, "watch-town-phone");
  await page.getByLabel("Speed").selectOption("900");
  await button(page, "Play").click();
  await page.getByRole("tab", { name: "Stories" }).click();
  await page.locator(".tale summary").first().click({ timeout: 150_000 });
  await button(page, "Pause").click();
  await inspect(page, "watch-stories");

  await page.getByRole("tab", { name: "People" }).click();
  await page.locator(".people button").first().click();
  await button(page, "Play this part").click();
  await choose(page, "wait");
  await inspect(page, "watch-play-resident");
  await button(page, "Menu").click();
  await button(page, "Go back to watching").click();
  await page.getByLabel("Speed").waitFor();
});

test("the page answers while the engine is busy", async () => {
  const page = await open(publish("city --population 20000"), { ...DESKTOP, ...CALM });
  await page.getByLabel("Speed").selectOption("900");
  // No reply gets through from here on, as if the engine were at work for ever.
  await page.evaluate("Worker.prototype.postMessage = () => { window.hasAsked = true; }");
  await button(page, "Play").click();
  await expect.poll(() => page.evaluate("window.hasAsked")).toBe(true);
  await button(page, "Pause").click();
  await button(page, "Menu").click();
  await page.getByLabel("Less motion").waitFor();
  expect(page.workers().length).toBe(1);
});

test("the next event brings the story along to whoever it is about", async () => {
  const page = await open(publish("burglary"), { ...DESKTOP, ...CALM });
  await page.getByRole("tab", { name: "People" }).click();
  await button(page, "Constable Okafor").click();
  const followed = () => page.locator(".followed h2").innerText();
  await expect
    .poll(async () => {
      await page.locator(".transport button").last().click();
      await page.locator("[aria-busy=false]").waitFor();
      return followed();
    })
    .not.toBe("Constable Okafor");
  await expect.poll(async () => (await story(page)).join().includes(await followed())).toBe(true);
  expect((await story(page)).filter((line) => line.startsWith("Constable Okafor walks"))).toEqual(
    [],
  );
});

test("a watcher sees what one resident thinks that another believes", async () => {
  const page = await open(publish("manor --seed 6"), DESKTOP);
  await page.getByRole("tab", { name: "People" }).click();
  await button(page, "Felix").click();
  await page.getByLabel("Speed").selectOption("120");
  await expect
    .poll(() => page.locator(".surmises strong").allTextContents(), { timeout: 60_000 })
    .toContain("Aunt Agatha believes that the kitchen is smoking.");
  await button(page, "Pause").click();
  await inspect(page, "watch-other-minds");
});
