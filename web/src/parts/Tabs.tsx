import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  tabs: { name: string; label: ComponentChildren }[];
  current: string;
  onChange: (name: string) => void;
  children: ComponentChildren;
}

export function Tabs({ tabs, current, onChange, children }: Props): JSX.Element {
  const [id, list, shown] = [useId(), useRef<HTMLDivElement>(null), useRef(current)];
  useLayoutEffect(() => {
    // The focus goes with the tab, also where it was on something that has just gone.
    const [focus, hasChanged] = [document.activeElement, shown.current !== current];
    const isFree = focus === document.body || list.current?.contains(focus);
    if (hasChanged && isFree) document.getElementById(`${id}-${current}`)?.focus();
    shown.current = current;
  }, [current, id]);
  const press = ({ key, currentTarget }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step || !(currentTarget instanceof Element)) return;
    const sign = getComputedStyle(currentTarget).direction === "rtl" ? -1 : 1;
    const next = tabs.at(
      (tabs.findIndex((tab) => tab.name === current) + sign * step) % tabs.length,
    );
    if (next) onChange(next.name);
  };
  return (
    <>
      <div ref={list} class="tabs" role="tablist" onKeyDown={press}>
        {tabs.map(({ name, label }) => (
          <button
            key={name}
            id={`${id}-${name}`}
            type="button"
            role="tab"
            aria-selected={name === current}
            tabIndex={name === current ? 0 : -1}
            onClick={() => onChange(name)}
          >
            {label}
          </button>
        ))}
      </div>
      <div class="tab-panel" role="tabpanel" aria-labelledby={`${id}-${current}`}>
        {children}
      </div>
    </>
  );
}
