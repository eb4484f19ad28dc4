import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../design/Button";
import { requestInstantIdeas } from "../../jobs/store";
import { useTweaks } from "../store";

/** Says why tokens fall short of the accent, and leads to the job that reaches all of it. */
export function AccentOffer({ children, onTaken }: { children: ReactNode; onTaken?: () => void }) {
  const ask = () => {
    const { page } = useTweaks.getState();
    onTaken?.();
    return page && requestInstantIdeas(page);
  };
  return (
    <div className="knob-note token-offer">
      <p>{children}</p>
      <Button look="outlined" onClick={(event) => event.detail < 2 && ask()}>
        <Zap />
        Add an Accent knob with Instant ideas
      </Button>
    </div>
  );
}
