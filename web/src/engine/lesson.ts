// What engine/publish puts in a published page.

import type { PackedFile, Source } from "./protocol";

export interface Lesson extends Source {
  checksum: string;
  scorm: boolean;
  files: PackedFile[];
}

export function publishedLesson(): Lesson {
  return JSON.parse(document.getElementById("lesson")?.textContent ?? "");
}
