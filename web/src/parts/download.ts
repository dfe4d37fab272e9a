/** A name that every system takes for a file. */
export function fileName(...parts: string[]): string {
  const words = parts.join(" ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["folkways"];
  return [...words.join("-")].slice(0, 70).join("");
}

export function download(name: string, contents: BlobPart, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  link.download = name;
  link.click();
  // Some browsers ask where to save it before they read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
}
