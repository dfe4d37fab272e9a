// The editor of whichever file is open. Each file keeps its own history and cursor.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { assistance, marksOf, offsetIn } from "./assistance";
import { languageOf } from "./languages";
import type { Project } from "./project";

function stateOf(project: Project, path: string, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      bracketMatching(),
      indentOnInput(),
      closeBrackets(),
      keymap.of(
        [
          closeBracketsKeymap,
          defaultKeymap,
          historyKeymap,
          searchKeymap,
          lintKeymap,
          indentWithTab,
        ].flat(),
      ),
      languageOf(path),
      assistance(project, path),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-label": path,
        "aria-describedby": "editor-keys",
        tabindex: "0",
      }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const text = docChanged && state.doc.toString();
        if (text !== false && text !== project.files.peek().get(path)) project.write(path, text);
      }),
    ],
  });
}

export function Editor({
  project,
  path,
  text,
}: {
  project: Project;
  path: string;
  text: string;
}): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const [view, states] = useMemo(
    () => [new EditorView(), new Map<string, EditorState>()] as const,
    [],
  );
  const [report, spot] = [project.report.value, project.wantedSpot.value];
  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);
  useLayoutEffect(() => {
    view.setState(states.get(path) ?? stateOf(project, path, text));
    view.dispatch({
      effects: EditorView.scrollIntoView(view.state.selection.main, { y: "center" }),
    });
    return () => void states.set(path, view.state);
  }, [path]);
  useLayoutEffect(() => {
    // It has been tidied, or changed in another tab. That too can be undone.
    const insert = project.files.peek().get(path);
    if (typeof insert !== "string" || insert === view.state.doc.toString()) return;
    const anchor = Math.min(view.state.selection.main.head, insert.length);
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor },
    });
  }, [path, text]);
  useLayoutEffect(() => {
    if (report?.of.get(path) !== view.state.doc.toString()) return;
    view.dispatch(setDiagnostics(view.state, marksOf(report.problems, path, view.state.doc)));
  }, [path, report]);
  useLayoutEffect(() => {
    if (spot?.path !== path) return;
    const { doc, selection } = view.state;
    const anchor = spot.line ? offsetIn(doc, spot.line, spot.column ?? 0) : selection.main.head;
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.focus();
    project.wantedSpot.value = null;
  }, [path, spot]);
  return (
    <div ref={parent} class="editor">
      <p id="editor-keys" class="unseen">
        Tab indents. To leave the editor, press Escape and then Tab.
      </p>
    </div>
  );
}
