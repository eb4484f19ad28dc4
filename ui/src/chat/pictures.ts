// Pictures on their way into a message.

import type { ClipboardEvent } from "react";
import { create } from "zustand";
import { backend } from "../backend/commands";
import type { ApiError } from "../backend/types";
import { showError } from "../toast/store";
import { addToDraft, currentRoot, openChat } from "./draft";

/** In pixels. Models scale anything larger down themselves, or refuse it. */
const LONGEST_SIDE = 2000;
/** What is still 5 MB once it is sent as Base64. */
const MOST_BYTES = 3_750_000;

/** How many pictures are being read. */
export const useArriving = create(() => ({ amount: 0 }));

export async function attachPictures(files: Blob[]) {
  const root = currentRoot();
  if (!root) return;
  useArriving.setState(({ amount }) => ({ amount: amount + files.length }));
  openChat();
  for (const file of files) {
    try {
      const image = await backend.addImage(await (await fitted(file)).arrayBuffer());
      addToDraft({ text: "", images: [image] }, root);
    } catch (thrown) {
      showError(thrown);
    }
    useArriving.setState(({ amount }) => ({ amount: amount - 1 }));
  }
}

export async function pastePictures(event: ClipboardEvent) {
  const { files } = event.clipboardData;
  const text = event.clipboardData.getData("text/plain");
  if (files.length > 0) {
    // Text that comes along is pasted as usual, unless it only names the files, as a file manager's does.
    const isName = (line: string) => [...files].some(({ name }) => line.trim().split("/").at(-1) === name);
    if (text.trim().split("\n").every(isName)) event.preventDefault();
    return attachPictures([...files]);
  }
  if (text) return;
  // WebKitGTK leaves pictures out of the event, but lets its handler read the clipboard.
  const items = await navigator.clipboard.read().catch(() => []);
  const pictures = items.filter(({ types }) => types.includes("image/png"));
  return attachPictures(await Promise.all(pictures.map((item) => item.getType("image/png"))));
}

/** Draws a picture on the canvas, no longer than `longestSide`. */
export function drawWithin(canvas: HTMLCanvasElement, picture: ImageBitmap, longestSide: number) {
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
  canvas.width = Math.max(1, Math.round(picture.width * scale));
  canvas.height = Math.max(1, Math.round(picture.height * scale));
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
}

/** The file itself, unless it is too large to send. */
async function fitted(file: Blob): Promise<Blob> {
  const picture = await createImageBitmap(file).catch(() => Promise.reject(unreadable(file)));
  try {
    if (Math.max(picture.width, picture.height) <= LONGEST_SIDE && file.size <= MOST_BYTES) return file;
    const canvas = document.createElement("canvas");
    drawWithin(canvas, picture, LONGEST_SIDE);
    const encode = (type: string) => new Promise<Blob | null>((done) => canvas.toBlob(done, type, 0.9));
    // A screenshot's text stays sharp as a PNG, which only a photograph outgrows.
    const lossless = await encode("image/png");
    return (lossless && lossless.size <= MOST_BYTES ? lossless : await encode("image/jpeg")) ?? file;
  } finally {
    picture.close();
  }
}

function unreadable(file: Blob): ApiError {
  return {
    code: "bad_input",
    message: `${file instanceof File ? file.name : "That file"} could not be read as a picture.`,
    fix: "Export it as a PNG, JPEG, GIF or WebP.",
  };
}
