// Where a visit's progress is kept between one opening of the page and the next.

import type { Lesson } from "../engine/lesson";
import type { Made, Progress, Review } from "../engine/protocol";

export interface Bookmark {
  play: string | null;
  made: Made[];
  retries: number;
  has_left: boolean;
  /** When watching. */
  time?: number;
  following?: string | null;
}

export interface Resumption extends Progress {
  play?: string | null;
  time?: number;
  /** There were choices, but they cannot be made under these files. */
  isOutdated?: boolean;
}

export interface Keeper {
  /** The name of the engine's line that says so when this fails. */
  readonly failure: string;
  readonly learner?: string;
  resume(): Resumption;
  /** With a `review` once the play is over. Gives whether all of it was kept. */
  keep(bookmark: Bookmark, review: Review | null): boolean;
}

export function resumption({ made, ...rest }: Bookmark): Resumption {
  return { ...rest, choices: made.map((choice) => choice.id) };
}

/** All files on a disk may share one store, so a key says which lesson it is of. */
export function browserKeeper(
  { files: _, scorm: __, checksum, ...source }: Lesson,
  title: string,
): Keeper {
  const family = `folkways 1 ${JSON.stringify([title, source])} `;
  const key = family + checksum;
  return {
    failure: "not_saved",
    resume() {
      try {
        // Failing this version's own, that of the one last played before the lesson was edited.
        const saved = localStorage[key] ?? localStorage[localStorage[family]];
        return saved ? resumption(JSON.parse(saved)) : {};
      } catch {
        return {};
      }
    },
    keep(bookmark) {
      try {
        localStorage.setItem(key, JSON.stringify(bookmark));
        localStorage.setItem(family, key);
        return true;
      } catch {
        return false;
      }
    },
  };
}
