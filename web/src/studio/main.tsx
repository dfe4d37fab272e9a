// The studio. It opens on the project that was open last.

import "../parts/base.css";
import "./studio.css";
import "./editor.css";
import { signal } from "@preact/signals";
import { type JSX, render } from "preact";
import { type Files, Mirror } from "./files";
import { Home } from "./Home";
import { Project } from "./project";
import { type Cover, covers, filesOf } from "./shelf";
import { Workbench } from "./Workbench";

const tools = new Mirror();
const current = signal<Project | null>(null);

function open(cover: Cover, files: Files): void {
  current.value?.close();
  current.value = new Project({ ...cover, opened: Date.now() }, files, tools);
  current.value.keepWhole();
}

function leave(): void {
  current.value?.close();
  current.value = null;
}

function Studio(): JSX.Element {
  const project = current.value;
  return project ? (
    <Workbench key={project.cover.peek().id} project={project} onLeave={leave} />
  ) : (
    <Home tools={tools} onOpen={open} />
  );
}

async function start(): Promise<void> {
  // The first screen says so if nothing can be kept.
  const [last] = await covers().catch(() => []);
  if (last) open(last, await filesOf(last.id));
  const page = document.getElementById("page") ?? document.body;
  page.replaceChildren();
  render(<Studio />, page);
}

start();
