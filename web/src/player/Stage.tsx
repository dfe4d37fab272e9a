// The picture of the scene, with the clock and the place over it.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../parts/Icon";
import { listenForGestures } from "../picture/gestures";
import { Renderer } from "../picture/renderer";
import { useVisit } from "./context";
import { Labels } from "./Labels";
import type { Visit } from "./visit";

/** Gives what undoes it. */
function attach(visit: Visit, canvas: HTMLCanvasElement, onFailure: () => void): () => void {
  const [{ screen }, end] = [visit, new AbortController()];
  const start = (): void => {
    [screen.renderer, screen.isBlank] = [Renderer.on(canvas), true];
    if (!screen.renderer) onFailure();
    visit.wake();
  };
  const observer = new ResizeObserver(() => {
    if (canvas.clientWidth > 0) screen.size = [canvas.clientWidth, canvas.clientHeight];
    visit.wake();
  });
  observer.observe(canvas);
  // A phone takes the context away when it wants the memory. Only this asks for it back.
  const lose = (event: Event): void => {
    event.preventDefault();
    screen.renderer = null;
  };
  canvas.addEventListener("webglcontextlost", lose, { signal: end.signal });
  canvas.addEventListener("webglcontextrestored", start, { signal: end.signal });
  listenForGestures(
    canvas,
    {
      steer(by) {
        screen.steer(by);
        visit.wake();
      },
      tap: (at) => !visit.isPlayed.value && visit.follow({ at }),
      pans: () => !visit.isPlayed.value,
    },
    end.signal,
  );
  start();
  return () => {
    end.abort();
    observer.disconnect();
    screen.renderer = null;
  };
}

function Clock(): JSX.Element {
  const { clock, turn, setting } = useVisit();
  return (
    <p class="chip" lang={setting.value?.language}>
      <bdi>{clock}</bdi>
      {turn.value && <bdi class="place">{turn.value.place.text}</bdi>}
      {turn.value?.status.map(({ text, gloss }) => (
        <bdi key={text} title={gloss ?? undefined}>
          {text}
        </bdi>
      ))}
    </p>
  );
}

export function Stage(): JSX.Element {
  const visit = useVisit();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    if (canvas.current) return attach(visit, canvas.current, () => setFailed(true));
  }, [visit]);
  const recentre = (): void => {
    canvas.current?.focus();
    visit.follow({ agent: visit.selected.value?.id });
  };
  return (
    <div class="stage">
      <canvas
        ref={canvas}
        role="img"
        tabIndex={0}
        aria-label={visit.say("picture_keys")}
        hidden={hasFailed}
      />
      {hasFailed ? <p class="no-picture">{visit.say("no_picture")}</p> : <Labels />}
      <div class="overlay">
        <Clock />
        {!visit.isDirected.value && (
          <IconButton icon="target" label={visit.say("reset_the_view")} onClick={recentre} />
        )}
      </div>
    </div>
  );
}
