// How large each published lesson is, and how soon its first choice is painted. Each is opened from
// the disk in a browser that has just started.

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { clearScratch, launch, publish } from "./support";

const RUNS = 5;
const WATCH = `new MutationObserver(() => {
  if (window.painted || !document.querySelector(".choice")) return;
  window.painted = new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
}).observe(document, { childList: true, subtree: true })`;

for (const [scene, language] of Object.entries({
  dinner: "ko",
  market: "es",
  majlis: "ar",
  first_day: "ja",
})) {
  const [file, times] = [publish(`${scene} --language ${language} --gloss en`), [] as number[]];
  while (times.length < RUNS) {
    const browser = await launch();
    const page = await browser.newPage();
    await page.addInitScript(WATCH);
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector(".choice");
    times.push(await page.evaluate<number>("painted"));
    await browser.close();
  }
  const seconds = times.sort((a, b) => a - b).map((time) => (time / 1000).toFixed(2));
  const megabytes = (statSync(file).size / 1e6).toFixed(2);
  console.log(
    `${scene}: ${megabytes} MB, ${seconds[RUNS >> 1]} s (${seconds[0]} to ${seconds.at(-1)})`,
  );
}
clearScratch();
