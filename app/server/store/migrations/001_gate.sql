-- One schema for SQLite and PostgreSQL. Times are Unix milliseconds, 0 for none.
-- Columns named data hold JSON.

-- +goose Up
CREATE TABLE installations (
    id         BIGINT PRIMARY KEY,
    created_at BIGINT NOT NULL DEFAULT 0,
    -- Remembered so that losing sight of the floor is not taken for having none.
    has_floor  BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE repositories (
    id              BIGINT PRIMARY KEY,
    installation_id BIGINT NOT NULL,
    node_id         TEXT NOT NULL,
    owner           TEXT NOT NULL,
    name            TEXT NOT NULL,
    active          BOOLEAN NOT NULL DEFAULT TRUE,
    -- When the App was given the repository; 0 once its first survey is done.
    gated_since     BIGINT NOT NULL DEFAULT 0,
    -- Since when every pull request that merges is known; 0 until the first survey.
    watched_since   BIGINT NOT NULL DEFAULT 0,
    id_year         INTEGER NOT NULL DEFAULT 0,
    id_number       INTEGER NOT NULL DEFAULT 0,
    -- When the counter was last known to be past every id on GitHub.
    numbered_at     BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX repositories_by_installation ON repositories (installation_id);

CREATE TABLE pulls (
    repository_id  BIGINT NOT NULL,
    number         INTEGER NOT NULL,
    -- The newest webhook's word, which a read may still lag behind.
    hint           TEXT NOT NULL DEFAULT '{}',
    hinted_head    TEXT NOT NULL DEFAULT '',
    hinted_base    TEXT NOT NULL DEFAULT '',
    hinted_at      BIGINT NOT NULL DEFAULT 0,
    -- How many of its own webhooks have come.
    touches        BIGINT NOT NULL DEFAULT 0,
    -- The rest is from the last look, which saw the generation in judged.
    judged         BIGINT NOT NULL DEFAULT 0,
    looked_at      BIGINT NOT NULL DEFAULT 0,
    state          TEXT NOT NULL DEFAULT 'open',
    head           TEXT NOT NULL DEFAULT '',
    base           TEXT NOT NULL DEFAULT '',
    base_tip       TEXT NOT NULL DEFAULT '',
    -- Its first commits: the diff changes if the base gains one of them.
    roots          TEXT NOT NULL DEFAULT '[]',
    title          TEXT NOT NULL DEFAULT '',
    author         TEXT NOT NULL DEFAULT '',
    author_id      BIGINT NOT NULL DEFAULT 0,
    check_name     TEXT NOT NULL DEFAULT '',
    outcome        TEXT NOT NULL DEFAULT '',
    -- Digests that the sweep compares: of the governing files, and of activity.
    basis          TEXT NOT NULL DEFAULT '',
    activity       TEXT NOT NULL DEFAULT '',
    queued         BOOLEAN NOT NULL DEFAULT FALSE,
    watches_ci     BOOLEAN NOT NULL DEFAULT FALSE,
    watches_rights BOOLEAN NOT NULL DEFAULT FALSE,
    -- Set while something that the sweep's digests miss could change it.
    revisit        BOOLEAN NOT NULL DEFAULT FALSE,
    conduct        TEXT NOT NULL DEFAULT '{}',
    data           TEXT NOT NULL DEFAULT '{}',
    output         TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (repository_id, number)
);
CREATE INDEX pulls_by_head ON pulls (repository_id, head, state);
CREATE INDEX pulls_by_hinted_head ON pulls (repository_id, hinted_head);
CREATE INDEX pulls_by_state ON pulls (repository_id, state, number);
CREATE INDEX pulls_to_revisit ON pulls (repository_id, revisit, number);
CREATE INDEX pulls_by_author ON pulls (repository_id, author_id, number);

CREATE TABLE signals (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    -- What it is about, so that a second delivery adds nothing.
    name          TEXT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull, name)
);

CREATE TABLE pushes (
    repository_id BIGINT NOT NULL,
    after_sha     TEXT NOT NULL,
    before_sha    TEXT NOT NULL,
    pusher_id     BIGINT NOT NULL,
    pusher        TEXT NOT NULL,
    bot           BOOLEAN NOT NULL,
    -- 0 for a push seen only on its branch.
    pull          INTEGER NOT NULL,
    seen_at       BIGINT NOT NULL,
    PRIMARY KEY (repository_id, after_sha, before_sha, pusher_id, pull)
);
CREATE INDEX pushes_by_pull ON pushes (repository_id, pull);

-- The last push to each base branch, which a read may still lag behind.
CREATE TABLE branches (
    repository_id BIGINT NOT NULL,
    name          TEXT NOT NULL,
    before_sha    TEXT NOT NULL,
    after_sha     TEXT NOT NULL,
    seen_at       BIGINT NOT NULL,
    PRIMARY KEY (repository_id, name)
);

CREATE TABLE decisions (
    repository_id BIGINT NOT NULL,
    id            TEXT NOT NULL,
    pull          INTEGER NOT NULL,
    head          TEXT NOT NULL,
    kind          TEXT NOT NULL,
    -- Derived at each look, and kept here only for the pages.
    status        TEXT NOT NULL,
    asked_at      BIGINT NOT NULL,
    expires_at    BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, id)
);
CREATE INDEX decisions_by_pull ON decisions (repository_id, pull);
CREATE INDEX decisions_by_head ON decisions (repository_id, head, pull);
CREATE INDEX decisions_by_status ON decisions (status, expires_at);

CREATE TABLE answers (
    repository_id BIGINT NOT NULL,
    name          TEXT NOT NULL,
    pull          INTEGER NOT NULL,
    head          TEXT NOT NULL,
    source        TEXT NOT NULL,
    rests_on      TEXT NOT NULL,
    -- For a standing approval: whom it covers, and until when.
    scope_author  BIGINT NOT NULL,
    scope_until   BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, name)
);
CREATE INDEX answers_by_pull ON answers (repository_id, pull, name, rests_on);
CREATE INDEX answers_by_head ON answers (repository_id, head);
CREATE INDEX answers_by_origin ON answers (repository_id, rests_on, pull);
CREATE INDEX answers_by_scope ON answers (repository_id, scope_author);

CREATE TABLE outbox (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    name          TEXT NOT NULL,
    position      BIGINT NOT NULL,
    data          TEXT NOT NULL,
    digest        TEXT NOT NULL,
    moot          BOOLEAN NOT NULL,
    -- A write is due while sent is behind revision.
    revision      BIGINT NOT NULL DEFAULT 1,
    sent          BIGINT NOT NULL DEFAULT 0,
    tried         BIGINT NOT NULL DEFAULT 0,
    tried_at      BIGINT NOT NULL DEFAULT 0,
    comment_id    BIGINT NOT NULL DEFAULT 0,
    posted_at     BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (repository_id, pull, name)
);

-- What GitHub was last told under one check name on one commit.
CREATE TABLE published (
    repository_id BIGINT NOT NULL,
    head          TEXT NOT NULL,
    check_name    TEXT NOT NULL,
    conclusion    TEXT NOT NULL,
    digest        TEXT NOT NULL,
    -- When GitHub was last known to show it; 0 while a write's fate is unknown.
    confirmed_at  BIGINT NOT NULL,
    -- Until when a write that went unanswered may still land.
    settles_at    BIGINT NOT NULL,
    PRIMARY KEY (repository_id, head, check_name)
);

CREATE TABLE merge_groups (
    repository_id BIGINT NOT NULL,
    head          TEXT NOT NULL,
    live          BOOLEAN NOT NULL,
    seen_at       BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, head)
);

-- What a pull request's commits determine. Pruned; anything here can be read again.
CREATE TABLE analyses (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    made_at       BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull)
);

-- One row for each thing that is looked at: its generation, timer and lease.
CREATE TABLE work (
    kind          TEXT NOT NULL,
    repository_id BIGINT NOT NULL,
    subject       TEXT NOT NULL,
    generation    BIGINT NOT NULL DEFAULT 1,
    done          BIGINT NOT NULL DEFAULT 0,
    due_at        BIGINT NOT NULL,
    queued_until  BIGINT NOT NULL DEFAULT 0,
    failures      INTEGER NOT NULL DEFAULT 0,
    lease_holder  TEXT NOT NULL DEFAULT '',
    lease_until   BIGINT NOT NULL DEFAULT 0,
    woken_at      BIGINT NOT NULL,
    delivery      TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (kind, repository_id, subject)
);
CREATE INDEX work_by_due ON work (due_at) WHERE due_at > 0;
CREATE INDEX work_failing ON work (repository_id) WHERE failures > 0;

-- Written by /readyz.
CREATE TABLE probe (data TEXT NOT NULL);
