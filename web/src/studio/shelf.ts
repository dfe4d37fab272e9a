// The projects that this browser keeps. Each file is a record of its own, so an edit writes little.

import { createStore, del, delMany, getMany, keys, set, setMany } from "idb-keyval";
import type { Contents, Files } from "./files";

/** How a project is tried and published. */
export interface Settings {
  scene?: string;
  file?: string;
  language?: string;
  gloss?: string;
  speech?: string;
  seed?: string;
  watches?: boolean;
}

export interface Cover extends Settings {
  id: string;
  name: string;
  opened: number;
}

const store = createStore("folkways studio 1", "records");
const PENDING = "folkways studio 1 pending ";

async function keysUnder(...prefix: string[]): Promise<string[][]> {
  const all = (await keys(store)) as string[][];
  return all.filter((key) => prefix.every((part, index) => key[index] === part));
}

/** A write to the database may be cut off when the tab closes, and one to `localStorage` is not. */
async function finishPendingWrites(): Promise<void> {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PENDING))) {
    await set(JSON.parse(key.slice(PENDING.length)), localStorage[key], store);
    localStorage.removeItem(key);
  }
}

/** The one that was opened last comes first. */
export async function covers(): Promise<Cover[]> {
  await finishPendingWrites();
  const all = await getMany<Cover>(await keysUnder("cover"), store);
  return all.filter((cover) => cover !== undefined).sort((one, other) => other.opened - one.opened);
}

export function keepCover(cover: Cover): Promise<void> {
  return set(["cover", cover.id], cover, store);
}

export function keepProject(cover: Cover, files: Files): Promise<void> {
  const records = [...files].map(([path, each]): [string[], unknown] => [
    ["file", cover.id, path],
    each,
  ]);
  // Otherwise a browser that is short of room may clear it.
  navigator.storage?.persist?.().catch(() => {});
  return setMany([...records, [["cover", cover.id], cover]], store);
}

export async function filesOf(id: string): Promise<Files> {
  const found = await keysUnder("file", id);
  const contents = await getMany<Contents>(found, store);
  return new Map(found.map(([, , path = ""], index) => [path, contents[index] ?? ""]));
}

/** With `null`, it removes the file. */
export async function keepFile(id: string, path: string, contents: Contents | null): Promise<void> {
  const key = ["file", id, path];
  const pending = PENDING + JSON.stringify(key);
  try {
    localStorage.removeItem(pending);
    if (typeof contents === "string") localStorage.setItem(pending, contents);
  } catch {
    // It is full, and the database has far more room.
  }
  await (contents === null ? del(key, store) : set(key, contents, store));
  if (localStorage.getItem(pending) === contents) localStorage.removeItem(pending);
}

export async function discard(id: string): Promise<void> {
  await delMany([["cover", id], ...(await keysUnder("file", id))], store);
}
