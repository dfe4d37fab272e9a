// Runs the engine off the page's thread. The first message is the engine, and the rest are requests.

import { type Answer, instantiate } from "./instance";

export type Message = Answer | { crash: string };

let engine: ReturnType<typeof instantiate> | undefined;

async function answer(engine: ReturnType<typeof instantiate>, request: string): Promise<void> {
  try {
    const reply = (await engine)(request);
    postMessage(reply satisfies Message, { transfer: [reply.attachment.buffer] });
  } catch (error) {
    postMessage({
      crash: error instanceof Error ? error.message : String(error),
    } satisfies Message);
  }
}

addEventListener("message", ({ data }: MessageEvent<string>) => {
  if (engine) void answer(engine, data);
  else engine = instantiate(data);
});
