// What the editor asks the engine: completions, what a name means, and where the errors are.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip, type Tooltip } from "@codemirror/view";
import type { Cursor, Problem } from "../engine/protocol";
import type { Project } from "./project";

const WORD = /[\p{L}\p{N}_]*/u;

export function offsetIn(text: Text, line: number, column: number): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + column, to);
}

export function marksOf(problems: Problem[], path: string, text: Text): Diagnostic[] {
  return problems.flatMap(({ severity, message, hint, line, columns, path: where }) => {
    if (where !== path || line === null) return [];
    const [from = 0, to = 0] = (columns ?? [0, 0]).map((column) => offsetIn(text, line, column));
    return { from, to, severity, message: `${message}\n${hint}` };
  });
}

export function assistance(project: Project, path: string): Extension {
  if (!/\.(kb|ya?ml|rhai)$/i.test(path)) return [];
  const cursor = (text: Text, at: number): Cursor => {
    const line = text.lineAt(at);
    return { path, line: line.number - 1, column: at - line.from };
  };
  const complete = async (context: CompletionContext): Promise<CompletionResult | null> => {
    const word = context.matchBefore(WORD);
    if (!word || !(word.text || context.explicit || context.matchBefore(/\w\./))) return null;
    const asked = project.tools().call("complete", cursor(context.state.doc, context.pos));
    const options = await asked.catch(() => []);
    return { from: word.from, options, validFor: new RegExp(`^${WORD.source}$`, "u") };
  };
  const describe = async (text: Text, pos: number): Promise<Tooltip | null> => {
    const asked = project.tools().call("describe", cursor(text, pos));
    const meaning = await asked.catch(() => null);
    if (!meaning) return null;
    const part = (tag: string, textContent: string): HTMLElement =>
      Object.assign(document.createElement(tag), { textContent });
    const dom = Object.assign(document.createElement("div"), { className: "meaning" });
    dom.append(part("p", meaning.comment), part("pre", meaning.code));
    return { pos, create: () => ({ dom }) };
  };
  return [
    autocompletion({ override: [complete] }),
    hoverTooltip((view, pos) => describe(view.state.doc, pos), { hideOnChange: true }),
  ];
}
