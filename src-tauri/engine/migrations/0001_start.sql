-- Format 1. Columns that end in _json hold the serde form of the type of that name in model/.

CREATE TABLE projects (
  root TEXT PRIMARY KEY,
  opened_at INTEGER NOT NULL,
  -- The address last shown, and the preview's port, which a page's own storage is tied to.
  address TEXT,
  port INTEGER,
  -- The address of a page that froze the window, until the person asks for a page again.
  stuck_address TEXT,
  -- Null until the person has chosen.
  setup_json TEXT
) STRICT;

-- By which a project is known again after its folder was moved or renamed.
CREATE TABLE identities (
  project TEXT PRIMARY KEY,
  identity TEXT NOT NULL
) STRICT;

CREATE TABLE runs (
  -- Queue order.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  -- For a chat turn: its conversation, and the runner's own name for that.
  chat TEXT,
  session TEXT,
  status TEXT NOT NULL,
  runner TEXT,
  model TEXT,
  title TEXT NOT NULL,
  spec_json TEXT NOT NULL,
  key_marks_json TEXT NOT NULL DEFAULT '{}',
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
CREATE INDEX runs_by_chat ON runs (chat, seq) WHERE chat NOT NULL;
CREATE INDEX runs_by_set ON runs (spec_json ->> '$.variant.set');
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

-- The pictures of chat messages, which a run's spec names, and of the page check's findings.
CREATE TABLE images (
  id TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  -- Only for a finding's picture, which goes when its run does.
  run TEXT REFERENCES runs (id) ON DELETE CASCADE,
  media_type TEXT NOT NULL,
  bytes BLOB NOT NULL
) STRICT;

CREATE TABLE drafts (
  project TEXT NOT NULL,
  -- The file that declares the knob, so that pages which share it share the draft.
  file TEXT NOT NULL,
  name TEXT NOT NULL,
  value_json TEXT NOT NULL,
  -- 0 for a knob that only the running page declares; its file is then the page.
  in_source INTEGER NOT NULL,
  PRIMARY KEY (project, file, name)
) STRICT;

-- What the knobs of a result are turned to, until it is applied.
CREATE TABLE run_drafts (
  run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  value_json TEXT NOT NULL,
  PRIMARY KEY (run, name)
) STRICT;

CREATE TABLE presets (
  project TEXT NOT NULL,
  page TEXT NOT NULL,
  name TEXT NOT NULL,
  values_json TEXT NOT NULL,
  PRIMARY KEY (project, page, name)
) STRICT;

CREATE TABLE blobs (
  hash BLOB PRIMARY KEY,
  bytes BLOB NOT NULL
) STRICT;

-- What a run's result, a history entry or a journal changes. A hash without a mode is a link.
CREATE TABLE changes (
  owner TEXT NOT NULL,
  position INTEGER NOT NULL,
  path TEXT NOT NULL,
  before_hash BLOB,
  before_mode INTEGER,
  after_hash BLOB,
  after_mode INTEGER,
  PRIMARY KEY (owner, position)
) STRICT;

CREATE TABLE entries (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  at INTEGER NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0,
  pinned INTEGER NOT NULL,
  -- Rises each time one of the project's entries is made, undone or redone.
  touched INTEGER NOT NULL,
  changes_json TEXT NOT NULL,
  -- The folders that its last write made, which reversing it takes away if they are empty.
  folders_json TEXT NOT NULL,
  -- For a forced entry: the entry that it reversed, and whether it left that one undone.
  target TEXT,
  target_undone INTEGER
) STRICT;
CREATE INDEX entries_by_project ON entries (project, seq);
CREATE INDEX entries_by_touch ON entries (project, touched);

-- What each knob save wrote, by name, as source text.
CREATE TABLE slot_edits (
  entry TEXT NOT NULL REFERENCES entries (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  slot TEXT NOT NULL,
  old BLOB NOT NULL,
  new BLOB NOT NULL,
  PRIMARY KEY (entry, path, slot)
) STRICT;
CREATE INDEX slot_edits_by_path ON slot_edits (path);

-- A write to a project that has begun and not yet been cleared away.
CREATE TABLE journals (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  phase TEXT NOT NULL,
  folders_json TEXT NOT NULL
) STRICT;

CREATE TRIGGER run_removed AFTER DELETE ON runs BEGIN
  DELETE FROM changes WHERE owner = 'result ' || OLD.id;
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
  DELETE FROM changes WHERE owner = 'entry ' || OLD.id;
END;
CREATE TRIGGER journal_removed AFTER DELETE ON journals BEGIN
  DELETE FROM changes WHERE owner = 'journal ' || OLD.id;
END;
