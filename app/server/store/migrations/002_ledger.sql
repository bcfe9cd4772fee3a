-- +goose Up
-- hash is the SHA-256 of data, which names the hash before it. The other
-- columns repeat parts of data for the indexes; verifying compares them.
CREATE TABLE ledger (
    seq           INTEGER PRIMARY KEY,
    at            BIGINT NOT NULL,
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    kind          TEXT NOT NULL,
    risk          TEXT NOT NULL,
    actor         TEXT NOT NULL,
    author        TEXT NOT NULL,
    hash          TEXT NOT NULL,
    data          TEXT NOT NULL
);
CREATE INDEX ledger_by_repository ON ledger (repository_id, seq);
CREATE INDEX ledger_by_pull ON ledger (repository_id, pull, seq);
CREATE INDEX ledger_by_kind ON ledger (kind, risk, repository_id, seq);
CREATE INDEX ledger_by_actor ON ledger (actor, kind, risk, seq, repository_id);
CREATE INDEX ledger_by_author ON ledger (author, kind, risk, seq, repository_id);

-- The newest entry. Writers take turns by locking this one row.
CREATE TABLE ledger_head (
    seq  INTEGER NOT NULL,
    hash TEXT NOT NULL
);
INSERT INTO ledger_head (seq, hash) VALUES (0, '');

-- Turns dates into a range of entries, although replicas' clocks differ.
CREATE TABLE ledger_days (
    day       BIGINT PRIMARY KEY,
    first_seq INTEGER NOT NULL,
    last_seq  INTEGER NOT NULL
);

-- What the report reads: entries counted by day and by month.
CREATE TABLE ledger_counts (
    grain         TEXT NOT NULL,
    start         BIGINT NOT NULL,
    repository_id BIGINT NOT NULL,
    facet         TEXT NOT NULL,
    entries       BIGINT NOT NULL,
    waited        BIGINT NOT NULL,
    PRIMARY KEY (grain, start, repository_id, facet)
);
