// The requests that the pages make, and their replies. The first few are `serve`'s own, and the rest
// are added by engine/page.

export interface Phrase {
  text: string;
  gloss: string | null;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  hint: string;
  path: string | null;
  line: number | null;
  column: number | null;
}

export interface Objective {
  says: Phrase;
  met: boolean;
}

export interface Answered {
  name: string;
  asks: Phrase;
  given: Phrase | null;
  right: boolean;
  right_answers: Phrase[];
  explanation: Phrase | null;
  source: string | null;
}

export interface Custom {
  norm: string;
  title: Phrase;
  standing: "kept" | "broken" | "not tried";
  mended: boolean;
  explanation: Phrase | null;
  advice: Phrase | null;
  source: string | null;
}

export interface Conduct {
  norm: string;
  kept: boolean;
  breach: Phrase | null;
  reactions: Phrase[];
  cue: Phrase | null;
  choice: Phrase | null;
  moment: number | null;
  mended: boolean;
}

export interface Debrief {
  score: number | null;
  objectives: Objective[];
  customs: Custom[];
  conduct: Conduct[];
  questions: Answered[];
  phrases: (Phrase & { spoken: boolean })[];
  flashcards: string;
  meanings: Record<"said" | "meant", Phrase>[];
}

export interface Explanation {
  summary: string;
  reasons: { depth: number; topic: string; text: string }[];
}

export interface Tale {
  text: string;
  lines: { id: number; when: string; text: string }[];
}

export interface Person {
  id: string;
  name: string;
}

/** Each list has an item for each of the debrief's customs, conduct or questions. */
export interface Review {
  debrief: Debrief;
  headings: Record<"objectives" | "customs" | "questions" | "phrases", string> &
    Record<"score" | "rule", string | null>;
  verdicts: string[];
  offences: string[];
  choice_headings: string[];
  answer_verdicts: string[];
  common_source: string | null;
  result: string;
}

export interface Said extends Phrase {
  speech: { speaker: string | null; name: string | null; language?: string } | null;
  media: string[];
  clock: string;
  is_players: boolean;
  is_notable: boolean;
}

export type Entry =
  ({ type: "line" } & Said) | { type: "answer"; verdict: string; answered: Answered };

export interface Choice {
  id: string;
  words: Phrase;
  language: string | null;
  group: "answer" | "deed" | "walk" | "wait";
  heading: string | null;
  media: string[];
}

export interface Turn {
  place: Phrase;
  status: Phrase[];
  notes: string[];
  question: { asks: Phrase; media?: string[] } | null;
  choices: Choice[];
}

export interface Setting {
  title: string;
  language: string;
  gloss: string | null;
  interface: string;
  words: Record<string, string>;
  you_are: string | null;
  briefing: Phrase | null;
}

export interface Made {
  id: string;
  position: number;
}

export interface State {
  setting: Setting | null;
  progress: { made: Made[]; retries: number; has_left: boolean } | null;
  time: number;
  just_now: number;
  day: string;
  clock: string;
  is_continued: boolean;
  entries: Entry[];
  turn: Turn | null;
  objectives: Objective[];
  is_over: boolean;
  selected: Person | null;
  is_searching: boolean;
  is_directed: boolean;
  faults: Diagnostic[];
}

export type Point = [number, number];
type Triple = [number, number, number];
/** Where some bytes start in a reply's attachment, and where they end. */
export type Range = [number, number];

export interface Mesh {
  corners: Range;
  indices: Range;
  texels: Range;
  texture: number | null;
  is_pane: boolean;
  bounds: [number, number, number, number];
}

export interface Meshes {
  is_map_new: boolean;
  groups: [string, Mesh[]][];
  textures: [number, Range][];
}

export interface View
  extends Record<"eye" | "sunbeam" | "fill_beam" | "sun" | "fill" | "ambient", Triple> {
  matrix: number[];
  sun_matrix: number[];
  sun_span: number;
  sky: Triple;
  panes: Triple;
  haze: Point;
}

export interface Figure {
  id: string;
  name: string | null;
  at: Point;
  side: number;
  mood: "pleased" | "offended" | "surprised" | null;
  says: Said | null;
}

export interface Picture {
  view: View;
  meshes: Meshes;
  figures: Figure[];
  signs: [string, Point][];
}

export interface Steering {
  turn: Point;
  pan: Point;
  zoom: number;
}

/** Which run a page is of. */
export interface Source {
  scene: string;
  seed?: string | null;
  population?: number | null;
  language?: string | null;
  gloss?: string | null;
  speech?: string | null;
  /** With nobody to play, the scene is watched. */
  play: string | null;
}

/** How far a visit has got. Choices go by id, or if the files are the same, by position. */
export interface Progress {
  choices?: (string | number)[];
  retries?: number;
  has_left?: boolean;
  following?: string | null;
}

export interface Problem extends Diagnostic {
  columns: Point | null;
}

export interface Scene {
  path: string;
  loaded: { title: string; languages: string[]; written: string[]; player: string | null } | null;
}

export interface Starter {
  name: string;
  title: string | null;
  languages: string[];
  is_lesson: boolean;
}

export interface Outcome {
  has_passed: boolean;
  runs: number;
  failures: {
    text: string;
    position: string;
    tally: string;
    seed: string | null;
    account: string | null;
  }[];
  error: string | null;
}

export interface Marks {
  learners: { name: string; score: number | null; notes: string[] }[];
  page: string;
  table: string;
}

/** What one resident thinks that others believe. It `differs` from what they believe themselves. */
export interface Surmise {
  text: string;
  differs: boolean;
}

export interface Cursor {
  path: string;
  line: number;
  column: number;
}

type None = Record<string, never>;
/** A path, and its contents in Base64. */
export type PackedFile = [string, string];

/** Each method's parameters, and its result. */
export interface Methods {
  why: [{ agent: string; at: number; not?: string }, Explanation];
  frame: [None, { figures: Person[] }];
  missing: [{ words: string }, { lines: string[] }];

  files: [{ files: [string, string | null][] }, null];
  open: [Source & { progress: Progress; size: Point }, State];
  refresh: [None, State];
  tick: [
    Steering & { seconds: number; speed: number; hurries_to?: number; size: Point } & Record<
        "is_calm" | "draws" | "is_blank",
        boolean
      >,
    { state: State; picture: Picture | null; is_still: boolean },
  ];
  choose: [{ id: string }, State];
  skip: [None, State];
  finish: [None, State];
  again: [{ moment: number }, State];
  review: [{ learner?: string }, Review];
  follow: [{ agent?: string | null; at?: Point; tells_all?: boolean }, State];
  /** Those that have ended, and those that are under way. */
  tales: [None, [Tale[], Tale[]]];
  surmises: [None, Surmise[]];
  rules: [None, [string[], string[]]];

  starters: [None, Starter[]];
  starter: [{ name: string }, [string, string][]];
  decode: [{ contents: string }, string | null];
  check: [None, { scenes: Scene[]; problems: Problem[] }];
  complete: [Cursor, { label: string; type: string; detail: string }[]];
  describe: [Cursor, { code: string; comment: string } | null];
  format: [{ path: string }, string];
  tests: [None, [string, string][]];
  test: [{ index: number }, Outcome];
  mark: [{ scene: string; papers: PackedFile[] }, Marks];
  publish: [Source & { scorm: boolean; engine: string; player: string }, null];
}

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0];
export type Result<M extends Method> = Methods[M][1];
