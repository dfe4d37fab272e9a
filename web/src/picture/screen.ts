// The canvas as a visit sees it: its size, what the user has done to it, and how finely to draw.

import { signal } from "@preact/signals";
import type { Bytes } from "../engine/bytes";
import type { Picture, Point, Steering } from "../engine/protocol";
import type { Renderer } from "./renderer";

/** In seconds. Where frames take longer, they are drawn with fewer pixels until the scene is still. */
const SLOW_FRAME = 0.06;
const QUICK_FRAME = 0.03;
const COARSEST = 0.5;
const FINEST = 2;

function noSteering(): Steering {
  return { turn: [0, 0], pan: [0, 0], zoom: 1 };
}

export class Screen {
  /** What is written over the picture. */
  readonly labels = signal<Pick<Picture, "figures" | "signs">>({ figures: [], signs: [] });
  renderer: Renderer | null = null;
  /** The renderer is new, and has been given no scenery. */
  isBlank = true;
  size: Point = [900, 600];
  #steering = noSteering();
  #scale = FINEST;

  steer({ turn = [0, 0], pan = [0, 0], zoom = 1 }: Partial<Steering>): void {
    const earlier = this.#steering;
    this.#steering = {
      turn: [earlier.turn[0] + turn[0], earlier.turn[1] + turn[1]],
      pan: [earlier.pan[0] + pan[0], earlier.pan[1] + pan[1]],
      zoom: earlier.zoom * zoom,
    };
  }

  takeSteering(): Steering {
    const steering = this.#steering;
    this.#steering = noSteering();
    return steering;
  }

  /** `seconds` is how long the last frame took, or `null` if this one will stay. */
  async show(picture: Picture, bytes: Bytes, seconds: number | null): Promise<void> {
    const finest = Math.min(devicePixelRatio, FINEST);
    if (seconds !== null) {
      const change = seconds > SLOW_FRAME ? 0.85 : seconds < QUICK_FRAME ? 1.02 : 1;
      this.#scale = Math.max(COARSEST, Math.min(finest, this.#scale * change));
    }
    // In steps, since each new size costs a new buffer.
    const scale = seconds === null ? finest : Math.min(finest, Math.ceil(this.#scale * 4) / 4);
    await this.renderer?.take(picture.meshes, bytes);
    const [width, height] = this.size;
    this.renderer?.draw(picture.view, Math.ceil(width * scale), Math.ceil(height * scale));
    this.labels.value = { figures: picture.figures, signs: picture.signs };
  }
}
