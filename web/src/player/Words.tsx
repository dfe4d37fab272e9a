// An author's words with their gloss, and what goes with them.

import type { JSX } from "preact";
import type { Phrase } from "../engine/protocol";
import { IconButton } from "../parts/Icon";
import { useVisit } from "./context";
import type { Utterance } from "./voices";

interface WordsProps {
  phrase: Phrase;
  /** If it is not that of the narration. */
  language?: string | null;
  /** The gloss stays even where the learner has hidden translations. */
  isGlossed?: boolean;
}

export function Words({ phrase, language, isGlossed }: WordsProps): JSX.Element {
  const { setting, showsGloss } = useVisit();
  return (
    <span class="words">
      <span class="text" dir="auto" lang={language ?? setting.value?.language}>
        {phrase.text}
      </span>
      {phrase.gloss && (isGlossed || showsGloss.value) && (
        <span class="gloss" dir="auto" lang={setting.value?.gloss ?? "en"}>
          {phrase.gloss}
        </span>
      )}
    </span>
  );
}

export function Labelled({
  label,
  phrase,
}: {
  label: string;
  phrase: Phrase | null;
}): JSX.Element | null {
  return (
    phrase && (
      <p class="labelled">
        <span class="label">{label}</span>
        <Words phrase={phrase} isGlossed />
      </p>
    )
  );
}

export function Listen({ utterance }: { utterance: Utterance }): JSX.Element | null {
  const { voices, say } = useVisit();
  if (!utterance.recording && !voices.has(utterance.language)) return null;
  return <IconButton icon="sound" label={say("listen")} onClick={() => voices.sayNow(utterance)} />;
}

/** A picture is of the words that it goes with. */
export function Pictures({ paths = [], of }: { paths?: string[]; of: Phrase }): JSX.Element {
  const { media } = useVisit();
  const found = paths.map((path) => media.find(path));
  return (
    <>
      {found.map(
        (medium) =>
          medium?.isPicture && (
            <img key={medium.url} class="medium" src={medium.url} alt={of.gloss ?? of.text} />
          ),
      )}
    </>
  );
}
