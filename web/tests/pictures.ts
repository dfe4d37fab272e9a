// Makes the manual's pictures of the player and the studio.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../building/sources";
import { clearScratch, folkways, launch, played, publish, scratch } from "./support";

const browser = await launch();
const page = await browser.newPage({
  viewport: { width: 1280, height: 720 },
  reducedMotion: "reduce",
});

async function take(name: string) {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(3000);
  await page.screenshot({ path: join(root, "docs", name) });
}

await page.goto(pathToFileURL(publish("dinner --language ko --gloss en")).href);
const { choices } = played("dinner --style polite");
const offer = choices.findIndex((id) => id.startsWith("demur"));
for (const id of choices.slice(0, offer)) {
  const button = await page.waitForSelector(`[data-choice="${id}"]`);
  await button.click();
  await button.waitForElementState("hidden");
}
await take("player.png");

folkways("studio --out studio.html");
await page.goto(pathToFileURL(join(scratch, "studio.html")).href);
await page.getByRole("button", { name: /^Tea with a neighbour/ }).click();
await page.getByRole("button", { name: "lesson.kb" }).click();
await page.click('[data-choice="wait"]');
await page.locator(".cm-scroller").evaluate((editor) => editor.scrollTo(0, 770));
await take("studio.png");

await browser.close();
clearScratch();
