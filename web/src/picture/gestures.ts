// Dragging, pinching, the wheel and the arrow keys, as movements of the camera.

import type { Point, Steering } from "../engine/protocol";

export interface Steered {
  steer(by: Partial<Steering>): void;
  tap(at: Point): void;
  /** Whether a plain drag moves over the ground. Otherwise it turns round the player. */
  pans(): boolean;
}

/** In pixels. A pointer that moves less has tapped. */
const TAP = 8;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 30],
  ArrowDown: [0, -30],
};
const ZOOMS: Record<string, number> = { "+": 0.8, "=": 0.8, "-": 1.25 };

export function listenForGestures(area: HTMLElement, target: Steered, signal: AbortSignal): void {
  const pointers = new Map<number, Point>();
  let travel = 0;
  const spread = (): number => {
    const [one, other] = [...pointers.values()];
    return one && other ? Math.hypot(one[0] - other[0], one[1] - other[1]) : 0;
  };
  const on = <K extends keyof HTMLElementEventMap>(
    name: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ): void => area.addEventListener(name, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    area.setPointerCapture(event.pointerId);
    travel = pointers.size ? TAP : 0;
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  });
  on("pointermove", (event) => {
    const [last, before] = [pointers.get(event.pointerId), spread()];
    if (!last) return;
    const by: Point = [event.clientX - last[0], event.clientY - last[1]];
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    travel += Math.hypot(...by);
    if (travel < TAP) return;
    if (before > 0 && spread() > 0) target.steer({ zoom: before / spread(), turn: [by[0] / 2, 0] });
    else if (target.pans() && event.buttons === 1 && !event.shiftKey) target.steer({ pan: by });
    else target.steer({ turn: by });
  });
  on("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < TAP)
      target.tap([event.offsetX, event.offsetY]);
  });
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    target.steer({ zoom: Math.exp(Math.max(-120, Math.min(120, event.deltaY)) / 500) });
  });
  on("keydown", (event) => {
    const [by, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(by || zoom)) return;
    event.preventDefault();
    target.steer(zoom ? { zoom } : target.pans() && event.shiftKey ? { pan: by } : { turn: by });
  });
}
