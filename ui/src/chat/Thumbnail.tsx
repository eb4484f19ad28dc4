import { ImageOff } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { backend } from "../backend/commands";
import type { ImageId } from "../backend/types";
import { drawWithin } from "./pictures";
import "./Thumbnail.css";

/** In pixels: enough for a wide picture to fill the square on a dense screen. */
const LONGEST_SIDE = 320;

/** Only a small copy is held, however large the picture is. */
export function Thumbnail({ id }: { id: ImageId }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isGone, setGone] = useState(false);

  useEffect(() => {
    async function draw() {
      const picture = await createImageBitmap(new Blob([await backend.image(id)]));
      if (canvas.current) drawWithin(canvas.current, picture, LONGEST_SIDE);
      picture.close();
    }
    draw().catch(() => setGone(true));
  }, [id]);

  return (
    <span
      className="thumbnail"
      role="img"
      aria-label={isGone ? "A picture that is no longer stored" : "Picture"}
    >
      {isGone ? <ImageOff className="quiet" /> : <canvas ref={canvas} />}
    </span>
  );
}
