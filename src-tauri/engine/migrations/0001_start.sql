-- Format 1. Columns that end in _json hold the serde form of the type of that name in model/.

CREATE TABLE projects (
  root TEXT PRIMARY KEY,
  opened_at INTEGER NOT NULL,
  -- The page last shown, and the preview's port, which a page's own storage is tied to.
  page TEXT,
  port INTEGER
) STRICT;

CREATE TABLE runs (
  -- Queue order.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  lane TEXT NOT NULL,
  status TEXT NOT NULL,
  runner TEXT,
  model TEXT,
  title TEXT NOT NULL,
  spec_json TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  started_at INTEGER,
  finished_at INTEGER,
  changes_json TEXT NOT NULL DEFAULT '[]',
  added_knobs_json TEXT NOT NULL DEFAULT '[]',
  hold_json TEXT,
  error_json TEXT,
  progress_json TEXT NOT NULL DEFAULT '{}',
  cancelling INTEGER NOT NULL DEFAULT 0,
  -- Rises with every change to any run, so that a reader can ask for what is new.
  revision INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_project ON runs (project, seq);
CREATE INDEX runs_by_status ON runs (status, seq);
CREATE INDEX runs_by_revision ON runs (revision);

CREATE TRIGGER run_added AFTER INSERT ON runs BEGIN
  UPDATE runs SET revision = (SELECT max(revision) + 1 FROM runs) WHERE seq = NEW.seq;
END;
CREATE TRIGGER run_changed AFTER UPDATE OF status, runner, changes_json, hold_json, progress_json, cancelling ON runs BEGIN
  UPDATE runs SET revision = (SELECT max(revision) + 1 FROM runs) WHERE seq = NEW.seq;
END;

CREATE TABLE run_events (
  seq INTEGER PRIMARY KEY,
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  at INTEGER NOT NULL,
  event_json TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_run ON run_events (run);

-- The projection of run_events, written with them, so that a long transcript opens without being replayed.
CREATE TABLE run_steps (
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  position INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  step_json TEXT NOT NULL,
  PRIMARY KEY (run, position)
) STRICT;
CREATE INDEX steps_by_revision ON run_steps (run, revision);

CREATE TABLE drafts (
  project TEXT NOT NULL,
  -- The file that declares the knob, so that pages which share it share the draft.
  file TEXT NOT NULL,
  name TEXT NOT NULL,
  value_json TEXT NOT NULL,
  PRIMARY KEY (project, file, name)
) STRICT;
