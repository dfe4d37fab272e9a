// The manual, as building/guide.ts has put it in.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Dialog } from "../parts/Dialog";

export interface GuidePage {
  name: string;
  title: string;
  html: string;
}

declare const GUIDE: GuidePage[];

export function Guide({ onClose }: { onClose: () => void }): JSX.Element {
  const [name, setName] = useState("studio");
  const chooser = useRef<HTMLSelectElement>(null);
  const follow = (event: MouseEvent): void => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    setName(link.hash.slice(1));
    chooser.current?.focus();
  };
  return (
    <Dialog title="Help" onClose={onClose} isWide>
      <label class="field">
        Page
        <select ref={chooser} value={name} onChange={(event) => setName(event.currentTarget.value)}>
          {GUIDE.map((page) => (
            <option key={page.name} value={page.name}>
              {page.title}
            </option>
          ))}
        </select>
      </label>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link makes a click */}
      <article
        class="guide"
        onClick={follow}
        // biome-ignore lint/security/noDangerouslySetInnerHtml: it is our own manual, and no user's text
        dangerouslySetInnerHTML={{ __html: GUIDE.find((page) => page.name === name)?.html ?? "" }}
      />
    </Dialog>
  );
}
