import { CircleAlert, MessageCircle, Package, Play, RotateCw, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { backend } from "../backend/commands";
import type { ApiError, OpenProject } from "../backend/types";
import { Button } from "../design/Button";
import { Log } from "../design/Log";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useInstallation } from "../packages/store";
import { showError } from "../toast/store";
import { SetupForm } from "./SetupForm";
import { askToFix, changeSetup, restartServer, useServerLog } from "./store";
import "./ServerCover.css";

const PACKAGES_NAMED = 3;

/** Stands in the page's place until there is one to show. */
export function ServerCover({ project }: { project: OpenProject }) {
  const { name, serving, setup } = project;
  switch (serving.type) {
    case "undecided":
      return (
        <Card
          icon={<Play />}
          title={`How should Fettle show ${name}?`}
          text="You can change this later in the project’s menu."
        >
          <SetupForm project={project} />
        </Card>
      );
    case "needs_packages":
      return <NeedsPackages {...serving} />;
    case "starting": {
      const verb = setup.way.type === "attach" ? "Connecting to" : "Running";
      const text = setup.way.type === "build" ? "is built" : "answers";
      return (
        <Card
          icon={<Spinner />}
          title={`${verb} ${serving.command}`}
          text={`The page appears as soon as it ${text}.`}
        >
          <ServerLog />
          <Actions />
        </Card>
      );
    }
    case "silent":
      return (
        <Card
          icon={<Unplug />}
          title={`Nothing answers at ${new URL(serving.url).host}`}
          text="The page comes back by itself once the server is running."
        >
          <ServerLog />
          <Actions>{setup.way.type === "serve" && <Restart>Restart</Restart>}</Actions>
        </Card>
      );
    case "failed":
      return <Failed name={name} error={serving.error} />;
    case "ready":
      return null;
  }
}

function NeedsPackages({ command, missing }: { command: string; missing: string[] }) {
  const isInstalling = useInstallation(({ installation }) => installation?.type === "running");
  if (isInstalling) {
    return (
      <Card
        icon={<Spinner />}
        title={`Running ${command}`}
        text="The project starts as soon as that is done."
      />
    );
  }
  const rest = missing.length - PACKAGES_NAMED;
  const names = new Intl.ListFormat("en-GB").format(
    rest > 1 ? [...missing.slice(0, PACKAGES_NAMED), `${rest} more`] : missing,
  );
  return (
    <Card icon={<Package />} title="Some packages are not installed" text={`This project needs ${names}.`}>
      <Actions>
        <Button look="outlined" onClick={restartServer}>
          Start anyway
        </Button>
        <Button look="primary" onClick={() => backend.install().catch(showError)}>
          Run {command}
        </Button>
      </Actions>
    </Card>
  );
}

function Failed({ name, error }: { name: string; error: ApiError }) {
  const log = useServerLog();
  return (
    <Card
      icon={<CircleAlert data-tone="danger" />}
      title={`${name} can’t be shown`}
      text={<Problem error={error} />}
    >
      <Log text={log} />
      <Actions>
        <Button look="outlined" onClick={() => askToFix(error, log)}>
          <MessageCircle />
          Send to chat
        </Button>
        <Restart>Try again</Restart>
      </Actions>
    </Card>
  );
}

type CardProps = { icon: ReactNode; title: string; text: ReactNode; children?: ReactNode };

function Card({ icon, title, text, children }: CardProps) {
  return (
    <main className="server-cover">
      <section className="server-card" aria-label={title}>
        <header className="server-card-header">
          <span className="server-card-icon">{icon}</span>
          <div role="status">
            <h2 className="server-card-title">{title}</h2>
            <div className="quiet">{text}</div>
          </div>
        </header>
        {children}
      </section>
    </main>
  );
}

function ServerLog() {
  return <Log text={useServerLog()} />;
}

function Actions({ children }: { children?: ReactNode }) {
  return (
    <footer className="server-card-actions">
      <Button className="quiet" onClick={changeSetup}>
        Show it another way…
      </Button>
      <span className="spacer" />
      {children}
    </footer>
  );
}

function Restart({ children }: { children: string }) {
  return (
    <Button look="primary" onClick={restartServer}>
      <RotateCw />
      {children}
    </Button>
  );
}
