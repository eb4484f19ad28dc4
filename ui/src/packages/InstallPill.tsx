import { CircleAlert, Package, X } from "lucide-react";
import { backend } from "../backend/commands";
import { Button, IconButton } from "../design/Button";
import { Log } from "../design/Log";
import { Pill, PillCard } from "../design/Pill";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { showError } from "../toast/store";
import { useInstallation } from "./store";

const install = () => backend.install().catch(showError);
const dismiss = () => backend.dismissInstallation().catch(showError);

export function InstallPill() {
  const installation = useInstallation((state) => state.installation);
  switch (installation?.type) {
    case "offered":
      return (
        <Pill role="status">
          <Package data-tone="accent" />
          <span className="strong truncated">package.json has changed</span>
          <span className="pill-divider" />
          <Button onClick={install}>Run {installation.command}</Button>
          <IconButton icon={X} label="Not now" onClick={dismiss} />
        </Pill>
      );
    case "running":
      return (
        <div className="progress-pill">
          <Pill role="group" aria-label="Installing">
            <Spinner />
            <span className="strong">Installing</span>
            <span className="quiet truncated spacer">{installation.line}</span>
            <span className="pill-divider" />
            <Button onClick={dismiss}>Stop</Button>
          </Pill>
        </div>
      );
    case "failed":
      return (
        <PillCard
          label="Failed install"
          icon={<CircleAlert data-tone="danger" />}
          title="The packages were not installed"
          corner={
            <>
              <Button onClick={install}>Try again</Button>
              <IconButton icon={X} label="Dismiss" onClick={dismiss} />
            </>
          }
        >
          <Problem error={installation.error} />
          <Log text={installation.log} />
        </PillCard>
      );
    default:
      return null;
  }
}
