// Reports to a learning platform by SCORM 1.2, and resumes from what that has kept.

import type { Debrief, Review } from "../engine/protocol";
import type { Bookmark, Keeper, Resumption } from "./keeping";
import { resume, suspend } from "./suspension";

interface Api {
  LMSInitialize(nothing: ""): string;
  LMSFinish(nothing: ""): string;
  LMSCommit(nothing: ""): string;
  LMSGetValue(name: string): string;
  LMSSetValue(name: string, value: string): string;
}

const STATUSES = { kept: "passed", broken: "failed", "not tried": "not attempted" };

/** The standard has it in some window above this one, or above the one that opened this. */
function findApi(): Api | null {
  for (const start of [window, window.top?.opener ?? window.opener] as (Window | null)[]) {
    for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
      try {
        const { API } = frame as Window & { API?: Api };
        if (API) return API;
      } catch {
        // That frame is another site's.
      }
    }
  }
  return null;
}

function timespan(milliseconds: number): string {
  const seconds = Math.min(Math.round(milliseconds / 1000), 9999 * 3600);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/** It may have only printable ASCII, and at most 255 characters. */
function identifier(name: string): string {
  return encodeURIComponent(name).slice(0, 255);
}

class Platform implements Keeper {
  readonly failure = "not_reported";
  readonly learner: string;
  readonly #api: Api;
  readonly #checksum: string;
  readonly #began = performance.now();
  /** In the modes `browse` and `review`, nothing is recorded. */
  readonly #records: boolean;
  /** The play that was last reported as over, so that opening it again reports nothing twice. */
  #reported: string;

  constructor(api: Api, checksum: string) {
    [this.#api, this.#checksum] = [api, checksum];
    this.learner = this.#get("cmi.core.student_name");
    this.#records = !["browse", "review"].includes(this.#get("cmi.core.lesson_mode"));
    const isOver = this.#get("cmi.core.lesson_location") === "over";
    this.#reported = isOver ? this.#get("cmi.suspend_data") : "";
    addEventListener("pagehide", () => this.#finish(), { once: true });
  }

  #get(name: string): string {
    return String(this.#api.LMSGetValue(name));
  }

  #set(name: string, value: string | number): boolean {
    return String(this.#api.LMSSetValue(name, String(value))) === "true";
  }

  #finish(): void {
    if (this.#records)
      this.#set("cmi.core.session_time", timespan(performance.now() - this.#began));
    this.#api.LMSFinish("");
  }

  resume(): Resumption {
    return resume(this.#get("cmi.suspend_data"), this.#checksum);
  }

  /** A platform need not keep objectives or interactions, so a refusal of these is no failure. */
  #reportDetails({ customs, questions }: Debrief): void {
    const count = Number(this.#get("cmi.objectives._count")) || 0;
    const known = Array.from({ length: count }, (_, at) => this.#get(`cmi.objectives.${at}.id`));
    for (const { norm, standing } of customs) {
      const id = identifier(norm);
      if (!known.includes(id)) this.#set(`cmi.objectives.${known.push(id) - 1}.id`, id);
      this.#set(`cmi.objectives.${known.indexOf(id)}.status`, STATUSES[standing]);
    }
    const first = Number(this.#get("cmi.interactions._count")) || 0;
    for (const [index, { name, right, given }] of questions.entries()) {
      const prefix = `cmi.interactions.${first + index}`;
      this.#set(`${prefix}.id`, identifier(name));
      this.#set(`${prefix}.type`, "choice");
      this.#set(`${prefix}.result`, right ? "correct" : given ? "wrong" : "neutral");
    }
  }

  #report(debrief: Debrief): boolean {
    const [{ score }, mastery] = [debrief, this.#get("cmi.student_data.mastery_score")];
    this.#reportDetails(debrief);
    if (score === null) return this.#set("cmi.core.lesson_status", "completed");
    this.#set("cmi.core.score.min", 0);
    this.#set("cmi.core.score.max", 100);
    const verdict = score >= Number(mastery) ? "passed" : "failed";
    return (
      this.#set("cmi.core.score.raw", score) &&
      this.#set("cmi.core.lesson_status", mastery === "" ? "completed" : verdict)
    );
  }

  keep(bookmark: Bookmark, review: Review | null): boolean {
    if (!this.#records) return true;
    const { text, isWhole } = suspend(bookmark, this.#checksum);
    let isKept = true;
    if (review && text !== this.#reported) {
      isKept = this.#report(review.debrief);
      this.#reported = isKept && isWhole ? text : "";
    } else if (["not attempted", ""].includes(this.#get("cmi.core.lesson_status"))) {
      // Going back to a moment never takes away a status that has been earned.
      this.#set("cmi.core.lesson_status", bookmark.play === null ? "browsed" : "incomplete");
    }
    this.#set("cmi.core.lesson_location", review && isKept ? "over" : "under way");
    this.#set("cmi.core.exit", review ? "" : "suspend");
    const isSuspended = this.#set("cmi.suspend_data", text);
    return String(this.#api.LMSCommit("")) === "true" && isSuspended && isKept && isWhole;
  }
}

/** With no platform round it, the page says that nothing is reported, and `fallback` keeps its place. */
export function platformKeeper(checksum: string, fallback: Keeper): Keeper {
  const api = findApi();
  if (api && String(api.LMSInitialize("")) === "true") return new Platform(api, checksum);
  return {
    failure: "not_reported",
    resume: () => fallback.resume(),
    keep(bookmark, review) {
      fallback.keep(bookmark, review);
      return false;
    },
  };
}
