import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";
import { Scroller } from "./Scroller";

interface Props {
  title: string;
  closeLabel?: string;
  isWide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** It is open for as long as it is rendered, and gives the focus back afterwards. */
export function Dialog({ title, closeLabel, isWide, onClose, children }: Props): JSX.Element {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element?.showModal();
    return () => {
      element?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={isWide ? "wide" : ""}
      aria-labelledby={id}
      onCancel={onClose}
      // A second Escape closes it with no `cancel`.
      onClose={({ currentTarget }) => currentTarget.isConnected && onClose()}
    >
      <div class="dialog-head">
        <h2 id={id} dir="auto">
          {title}
        </h2>
        <IconButton icon="close" label={closeLabel ?? "Close"} onClick={onClose} />
      </div>
      <Scroller class="dialog-body" label={title}>
        {children}
      </Scroller>
    </dialog>
  );
}
