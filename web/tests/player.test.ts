import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../building/sources";
import {
  button,
  CALM,
  choose,
  coloursDrawn,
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
import { folkways, played, publish, read, scratch, write } from "./support";
import { ACCEPT, DEMAND, GREET, LEAVE, tea } from "./tea";

const QUICK = { ...PHONE, ...CALM };
const choicesOf = (style: string) => played(`tea --style ${style}`).choices;

test("progress survives a reload and a closed tab, until one starts again", async () => {
  const file = publish("dinner --language ko --gloss en");
  const context = await newContext(QUICK);
  const page = await openIn(context, file);
  await choose(page, ...played("dinner --style rude").choices.slice(0, 9));
  const told = await page.locator(".lines").innerText();
  await page.reload();
  await reachTurn(page);
  expect(await page.locator(".lines").innerText()).toBe(told);
  await page.close();

  const later = await openIn(context, file);
  await reachTurn(later);
  expect(await later.locator(".lines").innerText()).toBe(told);
  for (const name of ["Objectives", "Phrases", "Menu"]) {
    await later.keyboard.press("Escape");
    await button(later, new RegExp(`^${name}`)).click();
    await later.locator("dialog :is(li, label)").first().waitFor();
    await inspect(later, `dialog-${name.toLowerCase()}`);
  }
  await later.getByLabel("Show translations").uncheck();
  expect(await later.locator(".line .gloss").count()).toBe(0);
  await button(later, "Start again").click();
  await inspect(later, "dialog-start-again");
  await button(later, "Start again").click();
  await expect.poll(() => story(later)).toEqual([]);
});

test("a lesson that has been edited keeps what it can, and says so if that is not all", async () => {
  const context = await newContext(QUICK);
  await choose(await openIn(context, publish(tea())), GREET, "wait");
  const reworded = await openIn(context, publish(tea(["Come in!", "Do come in!"])));
  await expect.poll(() => story(reworded)).toContain("Good afternoon, Sam. Do come in!");
  expect(await reworded.locator(".notice").count()).toBe(0);
  const renamed = await openIn(context, publish(tea(["greet(", "hail("])));
  expect(await renamed.locator(".notice").innerText()).toContain("This lesson has changed");
});

test("a moment can be tried again, and the result says that it was", async () => {
  const page = await open(publish(tea()), QUICK);
  await choose(page, ...choicesOf("rude"));
  await button(page, "Debrief").click();
  await button(page, "Try this moment again").click();
  await page.locator(`[data-choice="${DEMAND}"]`).waitFor();
  expect((await story(page)).at(-1)).toBe("Will you have some tea?");
  await choose(page, ACCEPT, LEAVE);
  await page.reload();
  expect(await page.locator(".summary h2").innerText()).toBe("Score: 100%");
  await page.fill(".summary input", "Bo");
  const result = await downloaded(page, page.locator(".summary button"));
  expect(JSON.parse(read(result))).toMatchObject({ retries: 1, score: 100 });
  expect(folkways(`mark ${result} --scene tea`)).toMatch(/^100% {2}Bo/);
  expect(read(await downloaded(page, button(page, "Download flashcards")))).toContain(
    "Yes, please.",
  );
});

test("a play that is ended early stays ended", async () => {
  const page = await open(publish(tea()), QUICK);
  await button(page, "Menu").click();
  await page.getByLabel("Is a choice missing?").fill("home");
  await button(page, "Ask").click();
  await page.getByText("You can choose this now").waitFor();
  await button(page, "End the play").click();
  await button(page, "End the play").click();
  await page.locator(".debrief").waitFor();
  await page.reload();
  expect(await page.locator(".summary h2").innerText()).toBe("Score: 0%");
});

test("the keyboard alone plays a lesson, and never loses the focus", async () => {
  const page = await open(publish(tea()), { ...DESKTOP, ...CALM });
  const isFocused = (selector: string) =>
    page.evaluate((it) => !!document.activeElement?.matches(it), selector);
  const press = async (selector: string) => {
    const handle = await page.waitForSelector(selector);
    for (let tabs = 0; !(await isFocused(selector)); tabs++) {
      expect(tabs).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
    await handle.waitForElementState("hidden");
    await expect.poll(() => isFocused("body")).toBe(false);
  };
  for (const id of choicesOf("rude")) await press(`[data-choice="${id}"]`);
  await press(".dock .primary");
  await press("[data-again]");
  const ids = await page
    .locator(".choice")
    .evaluateAll((all) => all.map((each) => each.dataset.choice));
  await page.keyboard.press(String(ids.indexOf(ACCEPT) + 1));
  await expect.poll(() => story(page)).toContain("Yes, please.");
  expect(await page.getByRole("log").getAttribute("aria-live")).toBe("polite");
});

test("time passes at its own pace, with bubbles, unless less motion is asked for", async () => {
  const file = publish(
    tea(
      ['{host}."', '{host}." es "Buenas tardes."'],
      ["for: 30m", "for: 30m\nlanguages: [en, es]"],
    ).concat(" --gloss es"),
  );
  for (const options of [PHONE, QUICK]) {
    const page = await open(file, options);
    await page.locator(`[data-choice="${GREET}"]`).waitFor();
    await page.evaluate(`window.times = new Set(); const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (text) { times.add(JSON.parse(text).method); post.call(this, text); }`);
    await page.click(`[data-choice="${GREET}"]`);
    if (options === PHONE)
      await page.locator(".bubble .gloss", { hasText: "Buenas tardes." }).waitFor();
    await expect.poll(() => story(page)).toContain("Good afternoon, Sam. Come in!");
    expect(await page.evaluate("times.has('skip')")).toBe(options === QUICK);
  }
});

test("lines are read in the device's own voices, and never in a server's", async () => {
  const context = await newContext(QUICK);
  await context.addInitScript(`window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    const voices = [["far", "ja-JP", false], ["wrong", "en-GB", true], ["near", "ja_JP", true]];
    Object.defineProperty(window, "speechSynthesis", { value: Object.assign(new EventTarget(), {
      getVoices: () => voices.map(([name, lang, localService]) => ({ name, lang, localService })),
      speak(line) { spoken.push([line.voice.name, line.text]); setTimeout(line.onend); },
      cancel() {},
    }) });`);
  const page = await openIn(context, publish("first_day --speech ja --gloss en"));
  await reachTurn(page);
  const before = await page.locator(".line.spoken .text").count();
  await button(page, "Read lines aloud").click();
  await choose(page, ...played("first_day --style polite").choices.slice(0, 4));
  const lines = (await page.locator(".line.spoken .text").allTextContents()).slice(before);
  expect(lines.length).toBeGreaterThan(2);
  await expect.poll(() => page.evaluate("spoken")).toEqual(lines.map((line) => ["near", line]));
  await button(page, "Listen").last().click();
  expect(await page.evaluate("spoken.length")).toBe(lines.length + 1);
  await inspect(page, "voices");
});

test("markup in any of an author's or a learner's words stays text", async () => {
  const markup = (name: string) =>
    `<img src=x onerror=alert(1)></script><!--<b class=injected>${name}&amp;`;
  const texts = [
    "Tea with a neighbour",
    "Mrs Vega",
    "You have just moved in",
    "Have a cup of tea",
    "Will you have some tea",
    "Say good afternoon",
    "Taking what is offered",
    "accept the tea",
    "to ask for something else",
    "looks embarrassed",
  ];
  const question = `question why {\n  asks en "${markup("asks")}"\n  right en "${markup("right")}"\n  wrong en "No"\n  source "${markup("source")}"\n}\n\nkind Host`;
  tea(
    ...texts.map((text): [string, string] => [text, markup(text)]),
    ["kind Host", question],
    ["  kitchen:", `  kitchen: {name: "${markup("kitchen")}"}`],
  );
  const page = await open(publish("tea"), { ...DESKTOP, ...CALM });
  const seen: string[] = [];
  const look = async () => {
    expect(await page.locator(".injected, img").count()).toBe(0);
    seen.push(await page.locator("main").innerText());
  };
  await page.locator(".name", { hasText: "Mrs Vega&amp;" }).waitFor({ state: "attached" });
  await button(page, "Menu").click();
  await page.getByLabel("Is a choice missing?").fill(markup("afternoon"));
  await button(page, "Ask").click();
  await page.locator("dialog [role=status] p").first().waitFor();
  await look();
  await page.keyboard.press("Escape");
  for (const id of choicesOf("rude")) {
    await choose(page, id);
    await look();
  }
  await inspect(page, "markup");
  await button(page, "Debrief").click();
  await look();
  expect(await page.title()).toBe(markup(texts[0] ?? ""));
  for (const text of [...texts, "asks", "right", "source", "kitchen"])
    expect(seen.join()).toContain(markup(text));

  await page.fill(".summary input", markup("Ana"));
  const result = await downloaded(page, page.locator(".summary button"));
  expect(JSON.parse(read(result)).learner).toBe(markup("Ana"));
});

test("a line's picture and recording go with the page, and nothing says where they lay", async () => {
  tea(['"Will you have some tea?"', '"Will you have some tea?" with "art/cup.svg" with "tea.wav"']);
  const silence = Buffer.from(
    "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==",
    "base64",
  );
  write({
    "tea/kb/art/cup.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><script>alert(1)</script><circle cx="45" cy="30" r="28" fill="teal"/></svg>',
    "tea/kb/tea.wav": silence,
  });
  const file = publish(join(scratch, "tea"));
  expect(read(file)).not.toContain(scratch);
  const page = await open(file, QUICK);
  await choose(page, "wait");
  await expect
    .poll(() =>
      page.locator("img.medium").evaluate((image: HTMLImageElement) => image.naturalWidth),
    )
    .toBe(90);
  await page.evaluate(`const play = Audio.prototype.play;
    Audio.prototype.play = function () { return play.call(this).then(() => { window.hasPlayed = true; }); }`);
  await button(page, "Listen").click();
  await expect.poll(() => page.evaluate("window.hasPlayed")).toBe(true);
  await inspect(page, "media");
});

const figure = join(root, "../shared/figures/Rogue.glb");

test.skipIf(!existsSync(figure))("a user's own figure is drawn", async () => {
  const picture = async (look: string) => {
    tea(["kind Host is Person {", `kind Host is Person {\n${look}`]);
    write({ "tea/kb/host.glb": readFileSync(figure) });
    const page = await open(publish("tea"), { ...DESKTOP, ...CALM });
    await page.locator(".name").first().waitFor();
    await inspect(page, "figure");
    return page.locator("canvas").screenshot();
  };
  const [plain, again, own] = [
    await picture(""),
    await picture(""),
    await picture('  model "host.glb"'),
  ];
  expect([plain.equals(again), plain.equals(own)]).toEqual([true, false]);
});

test("the picture comes back after the browser has taken it away", async () => {
  const page = await open(publish(tea()), QUICK);
  await expect.poll(() => coloursDrawn(page)).toBeGreaterThan(100);
  await page.evaluate(`window.loser = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    loser.loseContext()`);
  await expect.poll(() => coloursDrawn(page)).toBeLessThan(20);
  await page.evaluate("loser.restoreContext()");
  await expect.poll(() => coloursDrawn(page)).toBeGreaterThan(100);
});

test("with no WebGL and no storage, a lesson says so and is still played", async () => {
  const context = await newContext(PHONE);
  await context.addInitScript(`HTMLCanvasElement.prototype.getContext = () => null;
    Object.defineProperty(window, "localStorage", { get() { throw new Error("denied"); } });`);
  const page = await openIn(context, publish(tea()));
  await page.getByText("cannot draw the scene").waitFor();
  await page.getByText("cannot be saved here").waitFor();
  await choose(page, ...choicesOf("polite"));
  await button(page, "Debrief").click();
  expect(await page.locator(".summary h2").innerText()).toBe("Score: 100%");
});

test("progress that is damaged does not keep a lesson from opening", async () => {
  const page = await open(publish(tea()), QUICK);
  await choose(page, GREET);
  await page.addInitScript(`for (const key of Object.keys(localStorage))
    localStorage[key] = localStorage[key].replace('"retries":0', '"retries":"x"')`);
  await page.reload();
  await reachTurn(page);
  expect(await story(page)).toEqual([]);
  expect(await page.locator(".notice").count()).toBe(1);
});

test("a shipped scene is published with the project's own version of a file that it uses", async () => {
  const shipped = read(join(root, "kb/stories/dinner.kb"));
  write({ "kb/stories/dinner.kb": shipped.replace("{me} takes off", "{me} kicks off") });
  const file = publish("dinner");
  rmSync(join(scratch, "kb"), { recursive: true });
  expect(read(file)).not.toContain(basename(scratch));
  await (await open(file, QUICK)).getByText("Alex kicks off").waitFor();
});
