import type { ControlProps } from "./props";
import "./SwatchControl.css";

/** The colours of each option, where every one is a colour or a list of them. */
export function swatchesOf(options: string[], isJson: boolean): string[][] | null {
  const swatches: unknown[][] = options.map((option) => [isJson ? JSON.parse(option) : option].flat());
  // A word such as "silver" is more often the name of a theme.
  const isColor = (text: unknown) =>
    typeof text === "string" && /^#|\)$/.test(text) && CSS.supports("color", text);
  return swatches.every((colors) => colors.length > 0 && colors.every(isColor))
    ? (swatches as string[][])
    : null;
}

type SwatchProps = ControlProps<string> & { options: string[]; swatches: string[][] };

export function SwatchControl({ id, label, value, onChange, options, swatches }: SwatchProps) {
  return (
    <div className="swatch-choices knob-wide" role="radiogroup" aria-label={label} id={id} tabIndex={-1}>
      {options.map((option, place) => (
        <input
          key={option}
          type="radio"
          name={id}
          aria-label={swatches[place]?.join(", ")}
          title={swatches[place]?.join(", ")}
          style={{ background: stripes(swatches[place] ?? []) }}
          checked={option === value}
          onChange={() => onChange(option)}
        />
      ))}
    </div>
  );
}

function stripes(colors: string[]): string {
  const edge = (place: number) => `${(100 * place) / colors.length}%`;
  const stops = colors.map((color, place) => `${color} ${edge(place)} ${edge(place + 1)}`);
  return `linear-gradient(to right, ${stops.join()})`;
}
