-- +goose Up
-- The latest comment that the pages posted for a person, so that a double press
-- or a lost reply from GitHub posts no second one.
CREATE TABLE page_answers (
    person_id     BIGINT NOT NULL,
    repository_id BIGINT NOT NULL,
    decision      TEXT NOT NULL,
    verb          TEXT NOT NULL,
    pull          INTEGER NOT NULL,
    -- Until when one request may post it.
    claimed_until BIGINT NOT NULL,
    pressed_at    BIGINT NOT NULL DEFAULT 0,
    comment_id    BIGINT NOT NULL DEFAULT 0,
    previous_id   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (person_id, repository_id, decision, verb)
);
