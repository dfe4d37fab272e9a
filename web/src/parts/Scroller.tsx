import type { ComponentChildren, JSX, RefObject } from "preact";

interface Props {
  class: string;
  label: string;
  element?: RefObject<HTMLElement | null>;
  children: ComponentChildren;
}

/** A region that the keyboard can scroll. */
export function Scroller({ class: name, label, element, children }: Props): JSX.Element {
  return (
    <section
      ref={element}
      class={`scroller ${name}`}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: without the focus, the keys cannot scroll it
      tabIndex={0}
    >
      {children}
    </section>
  );
}
