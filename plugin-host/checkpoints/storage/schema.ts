/** Each takes a store from one format to the next. A new store goes through all of them. */
export const UPGRADES = [
  `
  CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
  INSERT INTO counters VALUES ('clock', 0), ('sweeps', 0);
  CREATE TABLE blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE TABLE objects (
    hash BLOB PRIMARY KEY, block INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE stamps (folder TEXT PRIMARY KEY, tree TEXT NOT NULL, data BLOB NOT NULL);
  CREATE TABLE turns (
    id INTEGER PRIMARY KEY, workspace TEXT NOT NULL, messageId TEXT NOT NULL, sessionId TEXT NOT NULL,
    time INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER, owner TEXT NOT NULL,
    before TEXT, after TEXT, head TEXT, refusal TEXT
  );
  CREATE INDEX turns_by_message ON turns (messageId);
  CREATE INDEX running_turns ON turns (sessionId) WHERE ended IS NULL;
  CREATE INDEX turns_by_end ON turns (ended);
  CREATE TABLE edits (
    turn INTEGER NOT NULL, path TEXT NOT NULL, before TEXT NOT NULL, after TEXT, PRIMARY KEY (turn, path)
  ) WITHOUT ROWID;
  CREATE TABLE history (
    id TEXT NOT NULL UNIQUE, action TEXT NOT NULL, workspace TEXT NOT NULL, sessionId TEXT NOT NULL,
    time INTEGER NOT NULL, state TEXT NOT NULL, owner TEXT NOT NULL, pruned INTEGER NOT NULL,
    undoes TEXT, details TEXT NOT NULL, changes TEXT NOT NULL
  );
  CREATE INDEX pending_history ON history (state) WHERE state = 'pending';
  CREATE INDEX history_by_undoes ON history (undoes);
  PRAGMA user_version = 1;`,
  `
  ALTER TABLE turns ADD format INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE turns ADD open TEXT;
  ALTER TABLE history ADD extent TEXT NOT NULL DEFAULT '{}';
  CREATE TABLE steps (
    id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL,
    time INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE INDEX steps_by_turn ON steps (turn);
  CREATE INDEX steps_by_end ON steps (ended);
  CREATE TABLE marks (
    restore TEXT NOT NULL, clock INTEGER NOT NULL, messageId TEXT NOT NULL, path TEXT NOT NULL,
    isOut INTEGER NOT NULL, written TEXT NOT NULL, step INTEGER, side TEXT
  );
  CREATE INDEX marks_by_message ON marks (messageId);
  CREATE INDEX marks_by_restore ON marks (restore);
  INSERT INTO marks
    SELECT history.id, (SELECT value FROM counters WHERE name = 'clock'), prompt.value, change.value ->> 'path',
      way.key = 'removed', change.value ->> 'path', NULL, NULL
    FROM history, json_each(details, '$.work') AS way, json_each(way.value) AS prompt, json_each(changes) AS change
    ORDER BY history.rowid;
  -- A cache, whose trees lack the ids by which moves are followed.
  DELETE FROM stamps;
  PRAGMA user_version = 2;`,
]
