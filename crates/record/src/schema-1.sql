-- Ids of players, objects and instances are u64, stored with the same bits. Times are seconds since 1970.

CREATE TABLE worlds (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    incidents INTEGER NOT NULL DEFAULT 0
);

-- How many reports had each verdict, in each hour.
CREATE TABLE tallies (
    world INTEGER NOT NULL,
    hour INTEGER NOT NULL,
    -- Empty if they were judged. Otherwise why they were not.
    unjudged TEXT NOT NULL,
    reports INTEGER NOT NULL,
    PRIMARY KEY (world, hour, unjudged)
) WITHOUT ROWID;

CREATE TABLE players (
    world INTEGER NOT NULL,
    id INTEGER NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    account TEXT NOT NULL DEFAULT '',
    -- Both in lower case, which SQLite can make only of ASCII.
    folded_name TEXT NOT NULL DEFAULT '',
    folded_account TEXT NOT NULL DEFAULT '',
    last_seen REAL NOT NULL,
    -- The log2 of what its score was in 1970, had it been halving since. NULL for a score of 0.
    rank REAL,
    incidents INTEGER NOT NULL DEFAULT 0,
    -- Its incidents with a reject that nobody has dismissed, counted or not.
    rejected INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (world, id)
) WITHOUT ROWID;
CREATE INDEX players_by_rank ON players (world, rank DESC, rejected DESC, incidents DESC) WHERE incidents > 0;

CREATE TABLE incidents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    world INTEGER NOT NULL,
    player INTEGER NOT NULL,
    instance INTEGER NOT NULL,
    began REAL NOT NULL,
    ended REAL NOT NULL,
    -- The same on the world's own clock, which holds only under this epoch.
    epoch INTEGER NOT NULL,
    clock_began REAL NOT NULL,
    clock_ended REAL NOT NULL,
    check_name TEXT NOT NULL,
    -- With commas between, as are the captures.
    checks TEXT NOT NULL,
    reason TEXT NOT NULL,
    cell INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    z REAL NOT NULL,
    obstacle TEXT NOT NULL,
    shut_seconds REAL,
    rejects INTEGER NOT NULL DEFAULT 0,
    suspects INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    -- Whether a finding of it is of a kind that no place can be to blame for.
    is_placeless INTEGER NOT NULL DEFAULT 0,
    excused INTEGER NOT NULL DEFAULT 0,
    -- 0, or the API's number for confirmed or dismissed.
    review INTEGER NOT NULL DEFAULT 0,
    note TEXT NOT NULL DEFAULT '',
    reviewer TEXT NOT NULL DEFAULT '',
    pinned INTEGER NOT NULL DEFAULT 0,
    points REAL NOT NULL DEFAULT 0,
    captures TEXT NOT NULL DEFAULT ''
);
CREATE INDEX incidents_by_world ON incidents (world, id);
CREATE INDEX incidents_by_player ON incidents (world, player, id, began, points, rejects, review);
CREATE INDEX incidents_by_check ON incidents (world, check_name, id, review);
CREATE INDEX incidents_by_review ON incidents (world, review, id, check_name) WHERE review > 0;
CREATE INDEX incidents_by_age ON incidents (world, began) WHERE NOT pinned;
CREATE INDEX rejects_by_age ON incidents (world, began, check_name, cell, player, points, review, rejects) WHERE rejects > 0;

CREATE TABLE paths (
    incident INTEGER PRIMARY KEY REFERENCES incidents ON DELETE CASCADE,
    -- A protobuf GetIncidentResponse that has only its path.
    points BLOB NOT NULL
);

CREATE TABLE pinned_captures (
    incident INTEGER PRIMARY KEY REFERENCES incidents ON DELETE CASCADE,
    capture BLOB NOT NULL
);

CREATE TABLE places (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    world INTEGER NOT NULL,
    -- It is an object, whatever the check, or else one check in one patch of ground. The other is 0.
    object INTEGER NOT NULL,
    patch INTEGER NOT NULL,
    check_name TEXT NOT NULL,
    cell INTEGER NOT NULL,
    x REAL NOT NULL,
    y REAL NOT NULL,
    z REAL NOT NULL,
    obstacle TEXT NOT NULL,
    -- When the object had last changed as of the last failure, and whether the mirror was following it then.
    epoch INTEGER,
    solid_since REAL,
    is_mirrored INTEGER NOT NULL DEFAULT 0,
    players INTEGER NOT NULL DEFAULT 0,
    incidents INTEGER NOT NULL DEFAULT 0,
    marked INTEGER NOT NULL DEFAULT 0,
    last_failure REAL NOT NULL
);
CREATE INDEX places_by_key ON places (world, patch, object);
CREATE INDEX places_by_rank ON places (world, marked DESC, players DESC, id);

CREATE TABLE failures (
    place INTEGER NOT NULL REFERENCES places ON DELETE CASCADE,
    incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
    player INTEGER NOT NULL,
    is_reject INTEGER NOT NULL,
    -- Whether the mirror was following the object, so that the place is not to blame.
    is_mirrored INTEGER NOT NULL,
    -- It stays so when the place is mended.
    excused INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (place, incident)
) WITHOUT ROWID;
CREATE INDEX failures_by_incident ON failures (incident);
CREATE INDEX failures_by_player ON failures (place, player);

-- The players who have been accepted in a patch of ground since somebody failed there.
CREATE TABLE visits (
    world INTEGER NOT NULL,
    patch INTEGER NOT NULL,
    player INTEGER NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (world, patch, player)
) WITHOUT ROWID;
