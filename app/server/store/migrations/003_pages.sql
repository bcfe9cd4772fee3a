-- +goose Up
-- id is a hash of the browser's cookie, and token is encrypted with a key that
-- only the cookie gives: neither is of use to someone who reads this table.
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    token      TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    data       TEXT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

CREATE TABLE slack_messages (
    repository_id BIGINT NOT NULL,
    decision      TEXT NOT NULL,
    channel       TEXT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, decision, channel)
);
