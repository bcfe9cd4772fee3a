-- +goose Up
-- Each repository's own valid contract as last read, for the report to suggest patches to.
CREATE TABLE contracts (
    repository_id BIGINT PRIMARY KEY,
    -- Its blob id and path.
    version       TEXT NOT NULL,
    data          TEXT NOT NULL
);

-- The filters that read inside an entry. A query must repeat the condition word for word.
CREATE INDEX ledger_merged_unapproved ON ledger (kind, risk, repository_id, seq)
    WHERE kind = 'merged' AND data NOT LIKE '%"outcome":"approved"%';
CREATE INDEX ledger_merged_by_reviewer ON ledger (kind, risk, repository_id, seq)
    WHERE kind = 'merged_unattended' AND data LIKE '%"reviewer":{%';

-- The entries up to last_seq were counted before a decision had only one outcome.
CREATE TABLE ledger_recount (last_seq INTEGER NOT NULL);
INSERT INTO ledger_recount (last_seq) SELECT seq FROM ledger_head WHERE seq > 0;
