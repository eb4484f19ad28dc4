import { type FormEvent, type ReactNode, useId, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Offers, OpenProject, Setup } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { Switch } from "../design/Switch";
import "./SetupForm.css";

type SetupFormProps = { project: OpenProject; onChosen?: () => void };

/** A script, by its place among the offers, or one of the two ways that run nothing. */
type Picked = number | "attach" | "files";

/** Asks how the project is to be shown. Choosing a script is the consent to run it. */
export function SetupForm(props: SetupFormProps) {
  const { value: offers, error } = useAnswer(backend.offers);
  if (error) return <ProblemNote error={error} />;
  return offers && <Choices offers={offers} {...props} />;
}

function Choices({ project, offers, onChosen }: SetupFormProps & { offers: Offers }) {
  const { way } = project.setup;
  const [picked, pick] = useState(() => pickedAtFirst(project, offers));
  const [url, setUrl] = useState(way.type === "attach" ? way.url : "");
  const [inWorkspace, setInWorkspace] = useState(true);
  const [error, setError] = useState<ApiError | null>(null);
  const [isBusy, setBusy] = useState(false);
  const id = useId();
  const offer = typeof picked === "number" ? offers.scripts[picked] : undefined;
  const hasApps = offers.scripts.some(({ setup }) => setup.app !== null);

  function submit(event: FormEvent) {
    event.preventDefault();
    if (isBusy) return;
    // A server that is running already is most likely that of the app that was chosen, or of the likeliest.
    const app = project.setup.app ?? offers.scripts[0]?.setup.app ?? null;
    const other: Setup =
      picked === "attach" ? { app, way: { type: "attach", url } } : { app: null, way: { type: "files" } };
    setBusy(true);
    backend
      .chooseSetup(offer?.setup ?? other, inWorkspace && picked !== "files")
      .then(onChosen, (thrown) => setError(asApiError(thrown)))
      .finally(() => setBusy(false));
  }

  const choice = (value: Picked) => ({
    group: id,
    isChosen: picked === value,
    onChoose() {
      pick(value);
      setError(null);
    },
  });
  return (
    <form className="setup" onSubmit={submit}>
      <div className="setup-choices" role="radiogroup" aria-label="How to show it">
        {offers.scripts.map(({ setup, command, runs }, index) => (
          <Choice
            key={`${setup.app} ${command}`}
            title={hasApps ? (setup.app ?? project.name) : titleOf(setup)}
            aside={<code className="setup-command">{command}</code>}
            {...choice(index)}
          >
            <code className="setup-script">{runs}</code>
            {setup.way.type === "build" && (
              <span>Shows {setup.way.output ?? "the site"}, and rebuilds it after each change</span>
            )}
          </Choice>
        ))}
        <Choice title="Use a server that is already running" {...choice("attach")}>
          {picked === "attach" ? (
            <input
              type="text"
              className="field"
              aria-label="Server address"
              placeholder="localhost:3000"
              spellCheck={false}
              required
              value={url}
              onChange={(event) => setUrl(event.target.value)}
            />
          ) : (
            "Any address on this computer"
          )}
        </Choice>
        <Choice title="Show the files as they are" {...choice("files")}>
          For plain HTML. Nothing is run
        </Choice>
      </div>
      {offers.workspace && picked !== "files" && (
        <div className="setup-workspace">
          <div className="spacer">
            <label htmlFor={`${id}-workspace`} className="strong">
              Open all of {offers.workspace}
            </label>
            <p className="quiet">
              {project.name} is part of that workspace. This lets you tune shared packages too.
            </p>
          </div>
          <Switch id={`${id}-workspace`} isOn={inWorkspace} onChange={setInWorkspace} />
        </div>
      )}
      {error && <ProblemNote error={error} />}
      <footer className="setup-footer">
        <p className="quiet spacer">
          {offer && "This runs the project’s code on your computer, now and whenever you open it."}
        </p>
        <Button look="primary" type="submit" aria-busy={isBusy || undefined}>
          {offer ? `Run ${offer.command}` : picked === "attach" ? "Connect" : "Show the files"}
        </Button>
      </footer>
    </form>
  );
}

type ChoiceProps = {
  group: string;
  title: string;
  aside?: ReactNode;
  isChosen: boolean;
  onChoose: () => void;
  children: ReactNode;
};

function Choice({ group, title, aside, isChosen, onChoose, children }: ChoiceProps) {
  const id = useId();
  return (
    <div className="setup-choice">
      <input id={id} className="radio" type="radio" name={group} checked={isChosen} onChange={onChoose} />
      <label htmlFor={id} className="strong truncated">
        {title}
      </label>
      {aside}
      <div className="setup-details quiet">{children}</div>
    </div>
  );
}

function titleOf({ way }: Setup): string {
  return way.type === "build" ? "Build the site" : "Start the dev server";
}

function pickedAtFirst({ setup, serving }: OpenProject, { scripts }: Offers): Picked {
  const { type } = setup.way;
  if (serving.type !== "undecided" && (type === "files" || type === "attach")) return type;
  if (scripts.length === 0) return "files";
  const chosen = scripts.findIndex((offer) => offer.setup.app === setup.app && offer.setup.way.type === type);
  return Math.max(chosen, 0);
}
