// What is written over the picture. The story says the same, so screen readers are spared it.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Figure, Point } from "../engine/protocol";
import { type Box, place } from "../picture/placing";
import { useVisit } from "./context";
import { Words } from "./Words";

/** In pixels, above a head. */
const BUBBLE_GAP = 10;

const MOUTHS = {
  pleased: "M7 14q5 5 10 0",
  offended: "M8 17q4-4 8 0M6 6.5l4 2M18 6.5l-4 2",
  surprised: "M12 14a2.2 2.5 0 1 0 .01 0",
};

function Mood({ mood }: { mood: keyof typeof MOUTHS }): JSX.Element {
  return (
    <svg class={`mood ${mood}`} viewBox="0 0 24 24" aria-hidden="true">
      <circle cx="12" cy="12" r="12" />
      <path d={`${MOUTHS[mood]}M8.5 10v.6M15.5 10v.6`} />
    </svg>
  );
}

function faceOf({ at: [x, y], side }: Figure): Box {
  return { left: x - side / 2, top: y - side / 2, width: side, height: side };
}

/** From the nearest part of a bubble to the top of its speaker's head. */
function aimTail({ style }: HTMLElement, { left, top, width, height }: Box, [x, y]: Point): void {
  const within = (at: number, length: number): number => Math.max(12, Math.min(length - 12, at));
  const root = [within(x - left, width), within(y - top, height)] as const;
  const [across, down] = [x - left - root[0], y - top - root[1]];
  style.setProperty("--tail-x", `${root[0]}px`);
  style.setProperty("--tail-y", `${root[1]}px`);
  style.setProperty("--tail-length", `${Math.hypot(across, down)}px`);
  style.setProperty("--tail-turn", `${Math.atan2(-across, down)}rad`);
}

/** The elements are placed in their order, so where there is no room for all, speech comes first. */
function layOut(layer: HTMLElement, faces: Box[], size: Point): void {
  const controls = layer.parentElement?.querySelectorAll<HTMLElement>(".overlay > *") ?? [];
  const origin = layer.getBoundingClientRect();
  const taken = [...controls].map((control): Box => {
    const { left, top, width, height } = control.getBoundingClientRect();
    return { left: left - origin.left, top: top - origin.top, width, height };
  });
  taken.push(...faces);
  const labels = [...layer.children] as HTMLElement[];
  const sizes = labels.map((label): Point => [label.offsetWidth, label.offsetHeight]);
  for (const [index, label] of labels.entries()) {
    const [x, y] = [Number(label.dataset.x), Number(label.dataset.y)];
    const box = place([x, y], sizes[index] ?? [0, 0], size, taken, label.matches(".bubble"));
    label.style.visibility = box ? "visible" : "hidden";
    if (!box) continue;
    taken.push(box);
    label.style.translate = `${Math.round(box.left)}px ${Math.round(box.top)}px`;
    if (label.matches(".bubble")) aimTail(label, box, [x, y + BUBBLE_GAP]);
  }
}

export function Labels(): JSX.Element {
  const { screen, setting, showsGloss, turn, entries } = useVisit();
  const [{ figures: seen, signs }, layer] = [screen.labels.value, useRef<HTMLDivElement>(null)];
  // A line stays up for as long as the player is thinking what to answer.
  const last = turn.value && entries.value.at(-1);
  const figures = seen.map((figure) =>
    last?.type === "line" && last.speech?.speaker === figure.id
      ? { ...figure, says: last }
      : figure,
  );
  useLayoutEffect(() => {
    const element = layer.current;
    if (!element) return;
    // A hidden label has no size. This is called before the next paint, or once the layer is shown.
    const observer = new ResizeObserver(() => layOut(element, figures.map(faceOf), screen.size));
    observer.observe(element);
    return () => observer.disconnect();
  }, [seen, signs, last, showsGloss.value]);
  const speakers = figures.filter((figure) => figure.says).slice(0, screen.size[0] < 500 ? 2 : 4);
  const above = ({ at: [x, y], side }: Figure, gap = 0): Record<string, number> => ({
    "data-x": x,
    "data-y": y - side / 2 - gap,
  });
  return (
    <div ref={layer} class="labels" aria-hidden="true" lang={setting.value?.language}>
      {speakers.map(
        (figure) =>
          figure.says && (
            <div key={`says ${figure.id}`} class="bubble" {...above(figure, BUBBLE_GAP)}>
              {figure.mood && <Mood mood={figure.mood} />}
              <Words phrase={figure.says} language={figure.says.speech?.language} />
            </div>
          ),
      )}
      {figures
        .filter((figure) => (figure.name || figure.mood) && !speakers.includes(figure))
        .sort((one, other) => Number(!one.mood) - Number(!other.mood))
        .map((figure) => (
          <div key={figure.id} class="name" {...above(figure, 2)}>
            {figure.mood && <Mood mood={figure.mood} />}
            <bdi>{figure.name}</bdi>
          </div>
        ))}
      {signs.map(([name, [x, y]], index) => (
        <div key={`sign ${index}`} class="sign" dir="auto" data-x={x} data-y={y}>
          {name}
        </div>
      ))}
    </div>
  );
}
