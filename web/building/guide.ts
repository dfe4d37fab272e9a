// The pages of the manual that the studio carries.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Marked } from "marked";
import type { GuidePage } from "../src/studio/Guide";
import { root } from "./sources";

const PAGES = `studio teaching publishing conversations norms lessons playing languages scenes
  language spots looks testing checking scripts`.split(/\s+/);

export function guide(): GuidePage[] {
  const markdown = new Marked({
    renderer: {
      // The studio makes no request, so a link that leads out of it is left as its words.
      link({ href, tokens }): string {
        const [words, name] = [this.parser.parseInline(tokens), href.replace(/\.md.*/, "")];
        return PAGES.includes(name) ? `<a href="#${name}">${words}</a>` : words;
      },
      image: (): string => "",
    },
  });
  return PAGES.map((name) => {
    const text = readFileSync(join(root, "docs", `${name}.md`), "utf8");
    const html = markdown.parse(text, { async: false });
    return {
      name,
      title: text.match(/^# (.*)/)?.[1] ?? name,
      html: html.replace(/<(pre|table)>/g, '<$1 tabindex="0">'),
    };
  });
}
