import { ChevronsUpDown } from "lucide-react";
import { useId, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, EndpointChange, EndpointStatus } from "../backend/types";
import { Button } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { TextField } from "../design/TextField";
import "./RunnerFields.css";

type EndpointFieldsProps = { endpoint: EndpointStatus; onChanged: () => void };

/** The server, model and key of a local or API model. Each is saved as it is given, and a key never comes back. */
export function EndpointFields({ endpoint, onChanged }: EndpointFieldsProps) {
  const id = useId();
  const [error, setError] = useState<ApiError>();
  // A new address stands in its field while it is being checked, which can take seconds. One that is refused
  // stays there, so that a key which is meant for it never goes to the old one.
  const [typed, setTyped] = useState<{ address: string; savedOver?: EndpointStatus }>();
  const isUnconfirmed = typed !== undefined && (typed.savedOver ?? endpoint) === endpoint;
  const address = isUnconfirmed ? typed.address : endpoint.address;
  const key = isUnconfirmed ? null : endpoint.key;
  const { local_servers } = endpoint;

  async function change(change: EndpointChange) {
    const attempt = "address" in change ? { address: change.address } : undefined;
    if (attempt) setTyped(attempt);
    try {
      // A key is for the address on show, even if another server has been found since.
      if ("key" in change && address) await backend.changeEndpoint({ address });
      await backend.changeEndpoint(change);
      if (attempt) setTyped((latest) => (latest === attempt ? { ...attempt, savedOver: endpoint } : latest));
      setError(undefined);
      onChanged();
    } catch (thrown) {
      setError(asApiError(thrown));
    }
  }

  const otherServers = local_servers.filter((server) => server.address !== address);
  return (
    <div className="runner-fields">
      <label className="runner-field runner-wide field" htmlFor={`${id}address`}>
        <span className="quiet">Address</span>
        <TextField
          id={`${id}address`}
          aria-label="Server address"
          placeholder="https://openrouter.ai/api/v1"
          value={address ?? ""}
          onCommit={(text) => change({ address: text })}
        />
        <span className="quiet">{local_servers.find((server) => server.address === address)?.name}</span>
      </label>
      {otherServers.length > 0 && (
        <div className="runner-field runner-wide">
          <span className="quiet">Also running</span>
          {otherServers.map((server) => (
            <Button key={server.address} look="outlined" onClick={() => change({ address: server.address })}>
              {server.name}
            </Button>
          ))}
        </div>
      )}
      {address && !isUnconfirmed && (
        <ModelField endpoint={endpoint} onChoose={(model) => change({ model })} />
      )}
      {address && (
        <div className="runner-field runner-wide">
          <label className="runner-field spacer field" htmlFor={`${id}key`}>
            <span className="quiet">Key</span>
            <TextField
              id={`${id}key`}
              type="password"
              aria-label="Server key"
              placeholder={
                key === "keychain" ? "In your keychain" : (key ?? "Paste one if needed, or $VARIABLE")
              }
              value=""
              onCommit={(text) => change({ key: text })}
            />
          </label>
          {key && (
            <Button look="outlined" onClick={() => change({ key: "" })}>
              Forget key
            </Button>
          )}
        </div>
      )}
      {error && <ProblemNote error={error} />}
    </div>
  );
}

/** A menu of the server's models, or a field where it lists none. */
function ModelField({ endpoint, onChoose }: { endpoint: EndpointStatus; onChoose: (model: string) => void }) {
  const id = useId();
  const { model, models } = endpoint;
  return (
    <label className="runner-field runner-wide field" htmlFor={id}>
      <span className="quiet">Model</span>
      {models.length === 0 ? (
        <TextField
          id={id}
          aria-label="Server model"
          placeholder="Its name"
          value={model ?? ""}
          onCommit={onChoose}
        />
      ) : (
        <>
          <select
            id={id}
            aria-label="Server model"
            value={model ?? ""}
            onChange={(event) => onChoose(event.target.value)}
          >
            {!models.includes(model ?? "") && (
              <option value={model ?? ""} disabled>
                {model ?? "Choose…"}
              </option>
            )}
            {models.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <ChevronsUpDown />
        </>
      )}
    </label>
  );
}
