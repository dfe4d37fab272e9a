// Highlighting. The KB's patterns are those of the grammar for VS Code, so there is one list of keywords.

import { yaml } from "@codemirror/lang-yaml";
import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import type { Extension } from "@codemirror/state";
import {
  Decoration,
  Direction,
  EditorView,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import grammar from "../../../editors/vscode/syntaxes/kb.tmLanguage.json";

/** The start of a TextMate scope, and CodeMirror's name for it. */
const TOKENS = Object.entries({
  comment: "comment",
  "constant.numeric": "number",
  constant: "atom",
  "keyword.operator": "operator",
  keyword: "keyword",
  "entity.name.function": "variableName.function",
  "entity.name.type": "typeName",
  "variable.other.property": "propertyName",
});

const { comment, language, expression, declaration } = grammar.repository;
const PATTERNS = [comment, language, ...expression.patterns].map(({ name, match }) => ({
  pattern: new RegExp(match, "uy"),
  token: TOKENS.find(([scope]) => name.startsWith(scope))?.[1] ?? null,
}));
const DECLARATIONS = declaration.patterns.map(({ match }) => new RegExp(match, "u"));

function token(stream: StringStream): string | null {
  const opener =
    stream.sol() && DECLARATIONS.map((each) => each.exec(stream.string)?.[1]).find(Boolean);
  if (opener && stream.match(opener)) return "keyword";
  if (stream.eatSpace()) return null;
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return "string";
  if (/^(use|scene)\s+$/.test(stream.string.slice(0, stream.pos)) && stream.match(/^[\w/.-]+/)) {
    return "string";
  }
  for (const { pattern, token } of PATTERNS) {
    pattern.lastIndex = stream.pos;
    if (!pattern.test(stream.string)) continue;
    stream.pos = pattern.lastIndex;
    return token;
  }
  if (!stream.match(/^[\p{L}\p{N}_]+/u)) stream.next();
  return null;
}

const kb = StreamLanguage.define({
  name: "kb",
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    const name = token(stream);
    const step = { "{": 1, "}": -1 }[stream.current()] ?? 0;
    state.depth = Math.max(0, state.depth + step);
    return name;
  },
  indent: ({ depth }, after, { unit }) => unit * Math.max(0, depth - Number(after.startsWith("}"))),
  languageData: {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "{", '"'] },
    indentOnInput: /^\s*\}$/,
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.string, class: "code-string" },
  { tag: [tags.number, tags.atom, tags.bool, tags.labelName], class: "code-constant" },
  { tag: tags.typeName, class: "code-kind" },
  {
    tag: [tags.function(tags.variableName), tags.definition(tags.propertyName)],
    class: "code-rule",
  },
]);

const STARTS_RIGHT_TO_LEFT =
  /^(?:\{[^{}]*\}|[^\p{L}{])*[\p{sc=Arab}\p{sc=Hebr}\p{sc=Syrc}\p{sc=Thaa}]/u;
const isolate = Decoration.mark({
  class: "code-rtl",
  attributes: { dir: "rtl" },
  bidiIsolate: Direction.RTL,
});
const quotations = new MatchDecorator({
  regexp: /"((?:[^"\\]|\\.)*)"/g,
  decorate(add, from, to, [, words = ""]) {
    if (STARTS_RIGHT_TO_LEFT.test(words.slice(0, 60))) add(from + 1, to - 1, isolate);
  },
});

/** Without this, the blanks and the full stop of a right-to-left line would stand in the wrong order. */
const rightToLeft = ViewPlugin.define(
  (view) => ({
    marks: quotations.createDeco(view),
    update(change: ViewUpdate): void {
      this.marks = quotations.updateDeco(change, this.marks);
    },
  }),
  {
    provide: (plugin) =>
      [EditorView.outerDecorations, EditorView.bidiIsolatedRanges].map((facet) =>
        facet.of((view) => view.plugin(plugin)?.marks ?? Decoration.none),
      ),
  },
);

/** Rhai looks enough like Rust. */
export function languageOf(path: string): Extension {
  const mode = /\.kb$/i.test(path) ? kb : /\.rhai$/i.test(path) ? StreamLanguage.define(rust) : [];
  return [/\.ya?ml$/i.test(path) ? yaml() : mode, syntaxHighlighting(colours), rightToLeft];
}
