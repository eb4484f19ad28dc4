import type { DiffLine, FileDiff, Hunk, LineKind } from "../backend/types";

/** A line's text, cut around the part that differs from its counterpart. */
type Parts = { before: string; marked: string; after: string };

export type Row =
  | { type: "file"; file: FileDiff }
  | { type: "note"; text: string }
  | { type: "gap" }
  | ({ type: "line"; kind: LineKind; number: number } & Parts);

/** A minified file is one enormous line, of which only the surroundings of the change are worth reading. */
const CONTEXT_LENGTH = 120;
const CHANGE_LENGTH = 2000;

/** Lays diffs out as one flat list, so that a long one can be virtualised. */
export function diffRows(files: FileDiff[]): Row[] {
  return files.flatMap((file): Row[] => [
    { type: "file", file },
    ...(file.note ? [{ type: "note", text: file.note } as const] : []),
    ...rowsOfHunks(file.hunks),
  ]);
}

export function rowsOfHunks(hunks: Hunk[]): Row[] {
  return hunks.flatMap((hunk, index): Row[] =>
    index > 0 ? [{ type: "gap" }, ...hunkRows(hunk)] : hunkRows(hunk),
  );
}

function hunkRows({ old_start, new_start, lines }: Hunk): Row[] {
  const counterparts = pairUp(lines);
  const indent = sharedIndent(lines);
  let [oldNumber, newNumber] = [old_start, new_start];
  return lines.map((line) => {
    const number = line.kind === "removed" ? oldNumber : newNumber;
    if (line.kind !== "added") oldNumber++;
    if (line.kind !== "removed") newNumber++;
    const text = line.text.slice(indent);
    const other = counterparts.get(line)?.text.slice(indent);
    const whole = {
      before: "",
      marked: "",
      after: keepStart(text, line.kind === "same" ? CONTEXT_LENGTH : CHANGE_LENGTH),
    };
    return {
      type: "line",
      kind: line.kind,
      number,
      ...((other !== undefined && markChange(text, other)) || whole),
    };
  });
}

/** Where some lines give way to as many others, each is most likely an edit of the one in its place. */
function pairUp(lines: DiffLine[]): Map<DiffLine, DiffLine> {
  const pairs = new Map<DiffLine, DiffLine>();
  const shape = lines.map((line) => line.kind[0]).join("");
  for (const { 0: run, index } of shape.matchAll(/r+a*/g)) {
    const half = run.indexOf("a");
    if (half * 2 !== run.length) continue;
    for (let at = index; at < index + half; at++) {
      const [removed, added] = [lines[at], lines[at + half]];
      if (removed && added) pairs.set(removed, added).set(added, removed);
    }
  }
  return pairs;
}

/** Marks what lies between the words that both lines start and end with; `null` where they share none. */
function markChange(text: string, other: string): Parts | null {
  const [words, others] = [splitWords(text), splitWords(other)];
  const most = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && words[head] === others[head]) head++;
  while (head + tail < most && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const before = words.slice(0, head).join("");
  const after = words.slice(words.length - tail).join("");
  if ((before + after).trim() === "") return null;
  return {
    before: before.length > CONTEXT_LENGTH ? `…${before.slice(-CONTEXT_LENGTH)}` : before,
    marked: keepStart(words.slice(head, words.length - tail).join(""), CHANGE_LENGTH),
    after: keepStart(after, CONTEXT_LENGTH),
  };
}

function splitWords(text: string): string[] {
  return text.match(/[\p{L}\p{N}#.]+|./gsu) ?? [];
}

function sharedIndent(lines: DiffLine[]): number {
  const indents = lines.map((line) => line.text.search(/\S/)).filter((indent) => indent >= 0);
  return indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
}

function keepStart(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
