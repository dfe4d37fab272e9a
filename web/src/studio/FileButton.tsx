import type { ComponentChildren, JSX } from "preact";

interface Props {
  accept?: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

/** A button that asks for files from the disk. */
export function FileButton({ accept, multiple, onFiles, children }: Props): JSX.Element {
  return (
    <label class="button">
      {children}
      <input
        type="file"
        class="unseen"
        accept={accept}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          // So that the same file can be chosen again.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
