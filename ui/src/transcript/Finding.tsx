import { ImageOff, ScanEye } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { reader } from "../backend/reader";
import type { ImageId } from "../backend/types";
import "./Finding.css";

type FindingProps = {
  text: string;
  pictures: [ImageId, ImageId] | null;
  isEnlarged: boolean;
  onToggle: () => void;
};

export function Finding({ text, pictures, isEnlarged, onToggle }: FindingProps) {
  return (
    <div className="finding">
      <ScanEye className="quiet" />
      <p className="selectable">
        <span className="strong">Page check</span> {text}
      </p>
      {pictures && (
        <button type="button" className="finding-pictures" aria-expanded={isEnlarged} onClick={onToggle}>
          <Picture key={`before ${isEnlarged}`} id={pictures[0]} caption="Before" />
          <Picture key={`after ${isEnlarged}`} id={pictures[1]} caption="After" />
        </button>
      )}
    </div>
  );
}

/** It is drawn at the size that it shows at, since a canvas that the browser shrinks is jagged. */
function Picture({ id, caption }: { id: ImageId; caption: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isGone, setGone] = useState(false);

  useEffect(() => {
    async function draw() {
      const file = new Blob([await reader.image(id)]);
      const resizeHeight = Math.ceil((canvas.current?.clientHeight || 1) * devicePixelRatio);
      const picture = await createImageBitmap(file, { resizeHeight, resizeQuality: "high" });
      if (!canvas.current) return picture.close();
      Object.assign(canvas.current, { width: picture.width, height: picture.height });
      canvas.current.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
    }
    draw().catch(() => setGone(true));
  }, [id]);

  return (
    <span className="finding-picture">
      <span>{isGone ? <ImageOff className="quiet" /> : <canvas ref={canvas} />}</span>
      {caption}
    </span>
  );
}
