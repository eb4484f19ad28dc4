import { Bot } from "lucide-react";
import { memo } from "react";
import type { Step } from "../backend/types";
import { ProblemNote } from "../design/Problem";
import { elapsed } from "../design/words";
import { Finding } from "./Finding";
import { Markdown } from "./Markdown";
import { StepState, ToolCard } from "./ToolCard";
import "./StepRow.css";

type StepRowProps = {
  step: Step;
  startedAt: number;
  above: Step | undefined;
  isUnfolded: boolean;
  onToggle: (index: number) => void;
};

export const StepRow = memo(function StepRow(props: StepRowProps) {
  const { step, above } = props;
  const lastNamed = above?.type === "agent_row" ? above.task : above?.agent;
  return (
    <div className="step" data-type={step.type} data-helper={step.agent !== null || undefined}>
      {step.agent !== null && step.agent !== lastNamed && (
        <p className="step-agent truncated">{step.agent}</p>
      )}
      <StepBody {...props} />
    </div>
  );
});

function StepBody({ step, startedAt, isUnfolded, onToggle }: StepRowProps) {
  switch (step.type) {
    case "assistant_message":
      return <Markdown text={step.text} />;
    case "tool_card":
      return <ToolCard card={step} isUnfolded={isUnfolded} onToggle={() => onToggle(step.index)} />;
    case "status_row":
      return (
        <p className="status-row">
          <span className="selectable">{step.text}</span>
          {step.status && <time className="figures">{elapsed(step.at - startedAt)}</time>}
        </p>
      );
    case "error_row": {
      const retried = { ...step.error, fix: "Tried again." };
      return step.retrying ? (
        <ProblemNote error={retried} tone="warning" />
      ) : (
        <ProblemNote error={step.error} />
      );
    }
    case "finding":
      return (
        <Finding
          text={step.text}
          pictures={step.pictures}
          isEnlarged={isUnfolded}
          onToggle={() => onToggle(step.index)}
        />
      );
    case "agent_row":
      return (
        <div className="agent-row">
          <Bot className="quiet" />
          <p className="selectable">
            <span className="strong">Helper</span> <span className="quiet">{step.task}</span>
          </p>
          <StepState status={step.status} />
          {step.summary && <Markdown text={step.summary} />}
        </div>
      );
  }
}
