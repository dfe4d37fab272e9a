// How the scene is told, both beside the editor and once it is published.

import type { JSX } from "preact";
import { languagesOf, type Project } from "./project";

const NAMES = new Intl.DisplayNames("en", { type: "language" });

export function languageName(tag: string): string {
  try {
    return NAMES.of(tag) ?? tag;
  } catch {
    return tag;
  }
}

interface SelectProps {
  label: string;
  value?: string;
  options: (readonly [string, string])[];
  onChange: (value: string) => void;
}

function Select({ label, value, options, onChange }: SelectProps): JSX.Element {
  const shown = options.find(([each]) => each === value) ?? options[0];
  return (
    <label class="field">
      {label}
      <select value={shown?.[0]} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([each, name]) => (
          <option key={each} value={each}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Options({ project }: { project: Project }): JSX.Element {
  const [cover, scene] = [project.cover.value, project.scene.value];
  const [scenes, loaded] = [project.report.value?.scenes ?? [], project.lastLoaded];
  const languages = languagesOf(loaded).map((tag) => [tag, languageName(tag)] as const);
  return (
    <div class="row options">
      {scenes.length > 1 && (
        <Select
          label="Scene"
          value={scene?.path}
          options={scenes.map(({ path }) => [path, path])}
          onChange={(scene) => project.adjust({ scene })}
        />
      )}
      {loaded?.player && (
        <Select
          label="Mode"
          value={cover.watches ? "watch" : "play"}
          options={[
            ["play", "Play"],
            ["watch", "Watch"],
          ]}
          onChange={(mode) => project.adjust({ watches: mode === "watch" })}
        />
      )}
      {languages.length > 1 && (
        <>
          <Select
            label="Language"
            value={cover.language}
            options={languages}
            onChange={(language) => project.adjust({ language })}
          />
          <Select
            label="Speech"
            value={cover.speech}
            options={[["", "Same"], ...languages]}
            onChange={(speech) => project.adjust({ speech })}
          />
          <Select
            label="Translation"
            value={cover.gloss}
            options={[["", "None"], ...languages]}
            onChange={(gloss) => project.adjust({ gloss })}
          />
        </>
      )}
      <label class="field" title="Another seed gives another variation">
        Seed
        <input
          inputMode="numeric"
          placeholder="Scene's"
          maxLength={18}
          value={cover.seed ?? ""}
          onInput={({ currentTarget }) =>
            project.adjust({ seed: currentTarget.value.replace(/\D/g, "") })
          }
        />
      </label>
    </div>
  );
}
