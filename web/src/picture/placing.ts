// Finds each label a place over the picture where it covers no face and no other label.

import type { Point } from "../engine/protocol";

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

const GAP = 4;

function overlap(one: Box, other: Box): boolean {
  return (
    one.left < other.left + other.width + GAP &&
    other.left < one.left + one.width + GAP &&
    one.top < other.top + other.height + GAP &&
    other.top < one.top + one.height + GAP
  );
}

/** Just above a point if there is room. One that is `insistent` goes higher, aside or below. */
export function place(
  [x, y]: Point,
  [width, height]: Point,
  [across, down]: Point,
  taken: Box[],
  isInsistent: boolean,
): Box | null {
  const [sides, levels] = isInsistent
    ? [
        [0, 0.4, -0.4, 0.7, -0.7],
        [0, -0.4, -0.8, -1.2, 0.4, 0.8, 1.4, 2, 2.6],
      ]
    : [[0], [0]];
  const boxes = levels.flatMap((level) =>
    sides.map((side) => ({
      left: Math.max(GAP, Math.min(across - width - GAP, x + (side - 0.5) * width)),
      top: y + (level - 1) * height - GAP - 1,
      width,
      height,
    })),
  );
  const isFree = (box: Box): boolean =>
    box.top >= GAP && box.top + height <= down && !taken.some((other) => overlap(box, other));
  return boxes.find(isFree) ?? null;
}
