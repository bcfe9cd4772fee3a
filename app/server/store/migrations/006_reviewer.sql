-- +goose Up
-- Each diff that a pull request wanted the reviewer's answer to.
CREATE TABLE readings (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    diff          TEXT NOT NULL,
    wanted_at     BIGINT NOT NULL,
    -- Set before the request leaves, on one row of a diff at most.
    sent          BOOLEAN NOT NULL DEFAULT FALSE,
    request       TEXT NOT NULL,
    answer        TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull, diff)
);
CREATE INDEX readings_by_diff ON readings (repository_id, diff);

-- The requests sent to the reviewer on each day, in UTC.
CREATE TABLE reviewer_days (
    day      TEXT PRIMARY KEY,
    requests INTEGER NOT NULL
);
