PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO goose_db_version VALUES(1,0,1,'2027-01-02 16:21:18');
INSERT INTO goose_db_version VALUES(2,1,1,'2027-01-02 16:21:18');
INSERT INTO goose_db_version VALUES(3,2,1,'2027-01-02 16:21:18');
INSERT INTO goose_db_version VALUES(4,3,1,'2027-01-02 16:21:18');
CREATE TABLE installations (
    id         BIGINT PRIMARY KEY,
    created_at BIGINT NOT NULL DEFAULT 0,
    -- Remembered so that losing sight of the floor is not taken for having none.
    has_floor  BOOLEAN NOT NULL DEFAULT FALSE
);
INSERT INTO installations VALUES(1012,1772442000000,0);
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
INSERT INTO repositories VALUES(1004,1012,'R_1004','acme','shop',1,0,1772442000000,2026,8,1772442071000);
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
INSERT INTO pulls VALUES(1004,1,'{}','','',0,1,1,1772442061000,'open','bc23a5d028a478b6239b3de091f8467c9a7b5f0b','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["bc23a5d028a478b6239b3de091f8467c9a7b5f0b"]','A change','author',1005,'approval-gate','needs_approval','084788ff3d5e027580115bdee33f7e76','',0,0,1,0,'{}','{"memory":{"head":"bc23a5d028a478b6239b3de091f8467c9a7b5f0b","base":"main","head_since":"2026-03-02T09:01:01Z","outcome":"needs_approval","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"bc23a5d028a478b6239b3de091f8467c9a7b5f0b":"804aa3c8f90c870c6c32c72b45ae24f797ec702213bf2a666dd7f3406ce67508"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001061":true},"last_comment":3300001061,"questions":[{"marker":"GDRKK7BFMXZUWNVO-1-DQ-2026-001","decisions":["DQ-2026-001"],"mentions":["@acme/security"],"released":true}],"quiet_until":"2026-03-02T09:03:01Z","checks_since":"2026-03-02T09:01:01Z"},"language":"en","updated_at":"2026-03-02T09:01:01Z","shape":"81d90c851c795e82ac4eff548e9d0ae0","touches":1,"ledger":"9eda713b30d5f1a16b19d0ca3cde58cc4bb3c395ee6c5a0c5dd62e35fc41f647"}','{"check":{"conclusion":"action_required","title":"High risk: DQ-2026-001 is waiting for @acme/security","summary":"### Decisions\n\n- **DQ-2026-001** · waiting for an answer · High risk · May this change to authentication or access control merge?\n  - Waiting for `@acme/security`. Reply `/approve DQ-2026-001`, `/reject DQ-2026-001 \u003creason\u003e` or `/request-smaller-plan DQ-2026-001 \u003creason\u003e`.\n  - `@author` cannot approve, having had a part in this change.\n\n### Files\n\n- `src/auth/waiting.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"needs_approval\",\"files\":[{\"path\":\"src/auth/waiting.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-001\",\"status\":\"waiting_human\",\"risk\":\"high\",\"files\":[\"src/auth/waiting.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"]}],\"pull_request\":1,\"commit\":\"bc23a5d028a478b6239b3de091f8467c9a7b5f0b\"}\n```","annotations":[{"path":"src/auth/waiting.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"9eda713b30d5f1a16b19d0ca3cde58cc4bb3c395ee6c5a0c5dd62e35fc41f647"}');
INSERT INTO pulls VALUES(1004,2,'{}','','',0,2,2,1772442063000,'open','bdbff106b4890aef8dd9e48142fe362a42d9903d','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["bdbff106b4890aef8dd9e48142fe362a42d9903d"]','A change','author',1005,'approval-gate','approved','084788ff3d5e027580115bdee33f7e76','',0,0,1,1,'{"passed":true}','{"memory":{"head":"bdbff106b4890aef8dd9e48142fe362a42d9903d","base":"main","head_since":"2026-03-02T09:01:02Z","outcome":"approved","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"bdbff106b4890aef8dd9e48142fe362a42d9903d":"d9aabf0a161ca24cd5ff20c9e5c45b51f01582cedd77ec15a2fc9c3d930be986"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001070":true,"comment/3300001079":true},"last_comment":3300001079,"questions":[{"marker":"5QJVAAM6FSR7KT6I-1-DQ-2026-002","decisions":["DQ-2026-002"],"mentions":["@acme/security"],"released":true,"seen":true}],"quiet_until":"2026-03-02T09:03:02Z","checks_since":"2026-03-02T09:01:03Z","conduct":{"passed":true}},"language":"en","updated_at":"2026-03-02T09:01:03Z","shape":"d45e309a086a81e0b29e69f622187521","touches":2,"ledger":"690eafa2c5d58a3605145d2e38052401fb46c94b60f2ca0aec1ed3be8d656ba5"}','{"check":{"conclusion":"success","title":"High risk: approved by @security-owner","summary":"Commit `bdbff10` has every approval it needs.\n\n### Decisions\n\n- **DQ-2026-002** · approved · High risk · May this change to authentication or access control merge?\n  - Approved by `@security-owner`.\n  - An approver can take it back with `/revoke DQ-2026-002`.\n\n### Files\n\n- `src/auth/approved.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"approved\",\"files\":[{\"path\":\"src/auth/approved.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-002\",\"status\":\"approved\",\"risk\":\"high\",\"files\":[\"src/auth/approved.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"],\"answers\":[{\"by\":\"security-owner\",\"verb\":\"approve\",\"source\":\"comment\"}]}],\"pull_request\":2,\"commit\":\"bdbff106b4890aef8dd9e48142fe362a42d9903d\"}\n```","annotations":[{"path":"src/auth/approved.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"690eafa2c5d58a3605145d2e38052401fb46c94b60f2ca0aec1ed3be8d656ba5"}');
INSERT INTO pulls VALUES(1004,3,'{}','','',0,2,2,1772442065000,'open','173171f6c2f59e97f0546b051bba205a3e8d0283','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["173171f6c2f59e97f0546b051bba205a3e8d0283"]','A change','author',1005,'approval-gate','rejected','084788ff3d5e027580115bdee33f7e76','',0,0,1,0,'{"struck_at":"2026-03-02T09:01:05Z"}','{"memory":{"head":"173171f6c2f59e97f0546b051bba205a3e8d0283","base":"main","head_since":"2026-03-02T09:01:04Z","outcome":"rejected","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"173171f6c2f59e97f0546b051bba205a3e8d0283":"adc727dfa3aa80d87fd1179a94f55cb563e7380d9efd987bf92f78549b7adf52"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001087":true,"comment/3300001096":true},"last_comment":3300001096,"questions":[{"marker":"2JXYKALQYCJ5DGTE-1-DQ-2026-003","decisions":["DQ-2026-003"],"mentions":["@acme/security"],"released":true,"seen":true}],"quiet_until":"2026-03-02T09:03:04Z","checks_since":"2026-03-02T09:01:05Z","conduct":{"struck_at":"2026-03-02T09:01:05Z"}},"language":"en","updated_at":"2026-03-02T09:01:05Z","shape":"c889019163072f167c11ead3c0427ef0","touches":2,"ledger":"5c980e2a7a98d85b5edad93180c2c575b928807dad784208420ab44ee7309549"}','{"check":{"conclusion":"failure","title":"High risk: DQ-2026-003 was rejected by @security-owner","summary":"### Decisions\n\n- **DQ-2026-003** · rejected · High risk · May this change to authentication or access control merge?\n  - Rejected by `@security-owner`.\n    \u003e This signs everyone out.\n  - The author can push a new commit that deals with it, or `@security-owner` or an admin can ask again with `/reopen DQ-2026-003`.\n\n### Files\n\n- `src/auth/rejected.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"rejected\",\"files\":[{\"path\":\"src/auth/rejected.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-003\",\"status\":\"rejected\",\"risk\":\"high\",\"files\":[\"src/auth/rejected.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"],\"answers\":[{\"by\":\"security-owner\",\"verb\":\"reject\",\"source\":\"comment\",\"note\":\"This signs everyone out.\"}]}],\"pull_request\":3,\"commit\":\"173171f6c2f59e97f0546b051bba205a3e8d0283\"}\n```","annotations":[{"path":"src/auth/rejected.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"5c980e2a7a98d85b5edad93180c2c575b928807dad784208420ab44ee7309549"}');
INSERT INTO pulls VALUES(1004,4,'{}','','',0,2,2,1772442067000,'open','c1ee9f67c4a1b7b44e75455af8e469fad2749d48','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["c1ee9f67c4a1b7b44e75455af8e469fad2749d48"]','A change','author',1005,'approval-gate','approved','084788ff3d5e027580115bdee33f7e76','',0,0,1,1,'{"passed":true}','{"memory":{"head":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","base":"main","head_since":"2026-03-02T09:01:06Z","outcome":"approved","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"c1ee9f67c4a1b7b44e75455af8e469fad2749d48":"c23d5ae71ddf57e322f324be93cd1fb3652cf40d8facb7ee757a83375f76dca9"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001104":true,"comment/3300001113":true},"last_comment":3300001113,"questions":[{"marker":"KNCWW7SJIFAL6Y6B-1-DQ-2026-004","decisions":["DQ-2026-004"],"mentions":["@acme/platform"],"released":true,"seen":true}],"quiet_until":"2026-03-02T09:03:06Z","checks_since":"2026-03-02T09:01:07Z","conduct":{"passed":true}},"language":"en","updated_at":"2026-03-02T09:01:07Z","shape":"f22cb40df85be686e14aa33b6d4dd50e","touches":2,"ledger":"9e5dd100426f41160f381a71f259cf413e7525eaf436d0092fd35dc04200ca4b"}','{"check":{"conclusion":"success","title":"Medium risk: approved by @platform-owner","summary":"Commit `c1ee9f6` has every approval it needs.\n\n### Decisions\n\n- **DQ-2026-004** · approved · Medium risk · May this change merge?\n  - Approved by `@platform-owner`. It is also a standing approval of medium-risk changes by `@author` to `src/cart/`, until 2026-03-09 09:01 UTC.\n  - An approver can take it back with `/revoke DQ-2026-004`.\n\n### Files\n\n- `src/cart/granting.go` · new · +1 −0 · **Medium risk** · owned by `@acme/platform`\n  - a change that no rule marks as low risk (rule `other`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"medium\",\"outcome\":\"approved\",\"files\":[{\"path\":\"src/cart/granting.go\",\"risk\":\"medium\",\"rules\":[\"other\"],\"owners\":[\"@acme/platform\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-004\",\"status\":\"approved\",\"risk\":\"medium\",\"files\":[\"src/cart/granting.go\"],\"kind\":\"change\",\"owners\":[\"@acme/platform\"],\"barred\":[\"author\"],\"answers\":[{\"by\":\"platform-owner\",\"verb\":\"approve\",\"source\":\"comment\"}]}],\"pull_request\":4,\"commit\":\"c1ee9f67c4a1b7b44e75455af8e469fad2749d48\"}\n```","language":"en"},"ledger":"9e5dd100426f41160f381a71f259cf413e7525eaf436d0092fd35dc04200ca4b"}');
INSERT INTO pulls VALUES(1004,5,'{}','','',0,1,1,1772442068000,'open','0d7e5548566773472e6d56e91dcac8fcc8d560d3','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["0d7e5548566773472e6d56e91dcac8fcc8d560d3"]','A change','author',1005,'approval-gate','approved','084788ff3d5e027580115bdee33f7e76','',0,0,1,1,'{"passed":true}','{"memory":{"head":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","base":"main","head_since":"2026-03-02T09:01:08Z","outcome":"approved","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"0d7e5548566773472e6d56e91dcac8fcc8d560d3":"02814b1f72d25074b2a348299f09f5f612e6cb58c3aba933cb16d0d956f86b8d"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001121":true},"last_comment":3300001121,"questions":[{"marker":"6LQJ5KSKKWNID46W-1-DQ-2026-005","decisions":["DQ-2026-005"],"released":true}],"quiet_until":"2026-03-02T09:03:08Z","checks_since":"2026-03-02T09:01:08Z","conduct":{"passed":true}},"language":"en","updated_at":"2026-03-02T09:01:08Z","shape":"7bc55c105425102ec4b17d5464e3a9f5","touches":1,"ledger":"e60f14168def32b425e70651a76bdcb5ec1bf536ef6fa8bc63606e6ba9563b5b"}','{"check":{"conclusion":"success","title":"Medium risk: approved by @platform-owner","summary":"Commit `0d7e554` has every approval it needs.\n\n### Decisions\n\n- **DQ-2026-005** · approved · Medium risk · May this change merge?\n  - Covered by the standing approval that `@platform-owner` gave on DQ-2026-004.\n  - An approver can take it back with `/revoke DQ-2026-005`.\n\n### Files\n\n- `src/cart/covered.go` · new · +1 −0 · **Medium risk** · owned by `@acme/platform`\n  - a change that no rule marks as low risk (rule `other`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"medium\",\"outcome\":\"approved\",\"files\":[{\"path\":\"src/cart/covered.go\",\"risk\":\"medium\",\"rules\":[\"other\"],\"owners\":[\"@acme/platform\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-005\",\"status\":\"approved\",\"risk\":\"medium\",\"files\":[\"src/cart/covered.go\"],\"kind\":\"change\",\"owners\":[\"@acme/platform\"],\"barred\":[\"author\"],\"answers\":[{\"by\":\"platform-owner\",\"verb\":\"approve\",\"source\":\"standing\"}]}],\"pull_request\":5,\"commit\":\"0d7e5548566773472e6d56e91dcac8fcc8d560d3\"}\n```","language":"en"},"ledger":"e60f14168def32b425e70651a76bdcb5ec1bf536ef6fa8bc63606e6ba9563b5b","rests_on":[4]}');
INSERT INTO pulls VALUES(1004,6,'{}','','',0,2,1,1772442069000,'open','1afd0236199bd97f16674a3178f9e8dee3ed172e','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["1afd0236199bd97f16674a3178f9e8dee3ed172e"]','A change','author',1005,'approval-gate','needs_approval','084788ff3d5e027580115bdee33f7e76','',0,0,1,0,'{}','{"memory":{"head":"1afd0236199bd97f16674a3178f9e8dee3ed172e","base":"main","head_since":"2026-03-02T09:01:09Z","outcome":"needs_approval","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"1afd0236199bd97f16674a3178f9e8dee3ed172e":"92a30f740e4cf138483f1bf10f2d4682516226eb9d706fc971230ba00ecf1c43"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001130":true},"last_comment":3300001130,"questions":[{"marker":"4Q2IJNNXG7UCSS57-1-DQ-2026-006","decisions":["DQ-2026-006"],"mentions":["@acme/security"],"released":true}],"quiet_until":"2026-03-02T09:03:09Z","checks_since":"2026-03-02T09:01:09Z"},"language":"en","updated_at":"2026-03-02T09:01:09Z","shape":"1d8dc20302afae1f4e9ec15dcbdfd556","touches":1,"ledger":"2f640c5615a65aec9a7cb69eef1f6488850715db691a8c337458e0cc26c10dd5"}','{"check":{"conclusion":"action_required","title":"High risk: DQ-2026-006 is waiting for @acme/security","summary":"### Decisions\n\n- **DQ-2026-006** · waiting for an answer · High risk · May this change to authentication or access control merge?\n  - Waiting for `@acme/security`. Reply `/approve DQ-2026-006`, `/reject DQ-2026-006 \u003creason\u003e` or `/request-smaller-plan DQ-2026-006 \u003creason\u003e`.\n  - `@author` cannot approve, having had a part in this change.\n\n### Files\n\n- `src/auth/unread.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"needs_approval\",\"files\":[{\"path\":\"src/auth/unread.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-006\",\"status\":\"waiting_human\",\"risk\":\"high\",\"files\":[\"src/auth/unread.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"]}],\"pull_request\":6,\"commit\":\"1afd0236199bd97f16674a3178f9e8dee3ed172e\"}\n```","annotations":[{"path":"src/auth/unread.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"2f640c5615a65aec9a7cb69eef1f6488850715db691a8c337458e0cc26c10dd5"}');
INSERT INTO pulls VALUES(1004,7,'{}','','',0,2,1,1772442070000,'open','3b60429876aa123353a465b2c6a9a852a821712e','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["3b60429876aa123353a465b2c6a9a852a821712e"]','A change','author',1005,'approval-gate','needs_approval','084788ff3d5e027580115bdee33f7e76','',0,0,1,0,'{}','{"memory":{"head":"3b60429876aa123353a465b2c6a9a852a821712e","base":"main","head_since":"2026-03-02T09:01:10Z","outcome":"needs_approval","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"3b60429876aa123353a465b2c6a9a852a821712e":"a1afe5382cbbbc3f150df7e697a57a6aea28adf3e3e4f8da549cac340bb8820d"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001139":true},"last_comment":3300001139,"questions":[{"marker":"LUDJNFVDBWER4D7G-1-DQ-2026-007","decisions":["DQ-2026-007"],"mentions":["@acme/security"],"released":true}],"quiet_until":"2026-03-02T09:03:10Z","checks_since":"2026-03-02T09:01:10Z"},"language":"en","updated_at":"2026-03-02T09:01:10Z","shape":"ed66e5c19e2838347d07d13f4d1ba597","touches":1,"ledger":"49696afd85917555ad05879eb75f97c94408472362a6acbad46778a5db8753a5"}','{"check":{"conclusion":"action_required","title":"High risk: DQ-2026-007 is waiting for @acme/security","summary":"### Decisions\n\n- **DQ-2026-007** · waiting for an answer · High risk · May this change to authentication or access control merge?\n  - Waiting for `@acme/security`. Reply `/approve DQ-2026-007`, `/reject DQ-2026-007 \u003creason\u003e` or `/request-smaller-plan DQ-2026-007 \u003creason\u003e`.\n  - `@author` cannot approve, having had a part in this change.\n\n### Files\n\n- `src/auth/held.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"needs_approval\",\"files\":[{\"path\":\"src/auth/held.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-007\",\"status\":\"waiting_human\",\"risk\":\"high\",\"files\":[\"src/auth/held.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"]}],\"pull_request\":7,\"commit\":\"3b60429876aa123353a465b2c6a9a852a821712e\"}\n```","annotations":[{"path":"src/auth/held.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"49696afd85917555ad05879eb75f97c94408472362a6acbad46778a5db8753a5"}');
INSERT INTO pulls VALUES(1004,8,'{}','','',0,1,1,1772442071000,'open','95300896ac2dfd60aa60ce917db8513bffc6bfa4','main','88bb6d31fa53ef497168ad4d74747f89fa4c9a48','["95300896ac2dfd60aa60ce917db8513bffc6bfa4"]','A change','author',1005,'approval-gate','needs_approval','084788ff3d5e027580115bdee33f7e76','',0,0,1,0,'{}','{"memory":{"head":"95300896ac2dfd60aa60ce917db8513bffc6bfa4","base":"main","head_since":"2026-03-02T09:01:11Z","outcome":"needs_approval","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"lines":{"95300896ac2dfd60aa60ce917db8513bffc6bfa4":"91865c0b1e7e2eb60266b94a496047ec632bf6a3089e0aaff95e022bb2ab82b6"},"contributors":[{"id":1005,"login":"author"}],"judged":{"comment/3300001148":true},"last_comment":3300001148,"questions":[{"marker":"MF4RSLJQTDLJCPTL-1-DQ-2026-008","decisions":["DQ-2026-008"],"mentions":["@acme/security"],"released":true}],"quiet_until":"2026-03-02T09:03:11Z","checks_since":"2026-03-02T09:01:11Z"},"language":"en","updated_at":"2026-03-02T09:01:11Z","shape":"5ab760858c76de1d5368a42702df9ae0","touches":1,"ledger":"913c1c1d098bc34e405f0abadfa7418e1d408629d7ae5333b3ba13e35bb8603c"}','{"check":{"conclusion":"action_required","title":"High risk: DQ-2026-008 is waiting for @acme/security","summary":"### Decisions\n\n- **DQ-2026-008** · waiting for an answer · High risk · May this change to authentication or access control merge?\n  - Waiting for `@acme/security`. Reply `/approve DQ-2026-008`, `/reject DQ-2026-008 \u003creason\u003e` or `/request-smaller-plan DQ-2026-008 \u003creason\u003e`.\n  - `@author` cannot approve, having had a part in this change.\n\n### Files\n\n- `src/auth/unposted.go` · new · +1 −0 · **High risk** · owned by `@acme/security`\n  - touches authentication or access control (rule `auth`)","text":"The verdict, for programs:\n\n```json\n{\"risk\":\"high\",\"outcome\":\"needs_approval\",\"files\":[{\"path\":\"src/auth/unposted.go\",\"risk\":\"high\",\"rules\":[\"auth\"],\"owners\":[\"@acme/security\"]}],\"missing_packet\":[],\"decisions\":[{\"id\":\"DQ-2026-008\",\"status\":\"waiting_human\",\"risk\":\"high\",\"files\":[\"src/auth/unposted.go\"],\"kind\":\"change\",\"rule\":\"auth\",\"owners\":[\"@acme/security\"],\"barred\":[\"author\"]}],\"pull_request\":8,\"commit\":\"95300896ac2dfd60aa60ce917db8513bffc6bfa4\"}\n```","annotations":[{"path":"src/auth/unposted.go","line":1,"level":"warning","title":"High risk: auth","message":"touches authentication or access control"}],"language":"en"},"ledger":"913c1c1d098bc34e405f0abadfa7418e1d408629d7ae5333b3ba13e35bb8603c"}');
CREATE TABLE signals (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    -- What it is about, so that a second delivery adds nothing.
    name          TEXT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull, name)
);
INSERT INTO signals VALUES(1004,1,'remark/comment/3300001061','{"remarks":[{"ref":{"kind":"comment","id":3300001061},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:01Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:01Z"}]}');
INSERT INTO signals VALUES(1004,2,'remark/comment/3300001070','{"remarks":[{"ref":{"kind":"comment","id":3300001070},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:02Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:02Z"}]}');
INSERT INTO signals VALUES(1004,2,'remark/comment/3300001079','{"remarks":[{"ref":{"kind":"comment","id":3300001079},"author":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:03Z","commands":[{"verb":"approve","ids":["DQ-2026-002"]}],"received":"2026-03-02T09:01:03Z"}]}');
INSERT INTO signals VALUES(1004,3,'remark/comment/3300001087','{"remarks":[{"ref":{"kind":"comment","id":3300001087},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:04Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:04Z"}]}');
INSERT INTO signals VALUES(1004,3,'remark/comment/3300001096','{"remarks":[{"ref":{"kind":"comment","id":3300001096},"author":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:05Z","commands":[{"verb":"reject","ids":["DQ-2026-003"],"note":"This signs everyone out."}],"received":"2026-03-02T09:01:05Z"}]}');
INSERT INTO signals VALUES(1004,4,'remark/comment/3300001104','{"remarks":[{"ref":{"kind":"comment","id":3300001104},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:06Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:06Z"}]}');
INSERT INTO signals VALUES(1004,4,'remark/comment/3300001113','{"remarks":[{"ref":{"kind":"comment","id":3300001113},"author":{"id":1009,"login":"platform-owner"},"at":"2026-03-02T09:01:07Z","commands":[{"verb":"approve","ids":["DQ-2026-004"],"for":604800000000000,"paths":["src/cart/"]}],"received":"2026-03-02T09:01:07Z"}]}');
INSERT INTO signals VALUES(1004,5,'remark/comment/3300001121','{"remarks":[{"ref":{"kind":"comment","id":3300001121},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:08Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:08Z"}]}');
INSERT INTO signals VALUES(1004,6,'remark/comment/3300001130','{"remarks":[{"ref":{"kind":"comment","id":3300001130},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:09Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:09Z"}]}');
INSERT INTO signals VALUES(1004,7,'remark/comment/3300001139','{"remarks":[{"ref":{"kind":"comment","id":3300001139},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:10Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:10Z"}]}');
INSERT INTO signals VALUES(1004,8,'remark/comment/3300001148','{"remarks":[{"ref":{"kind":"comment","id":3300001148},"author":{"id":1005,"login":"author"},"at":"2026-03-02T09:01:11Z","commands":[{"verb":"recheck"}],"received":"2026-03-02T09:01:11Z"}]}');
INSERT INTO signals VALUES(1004,6,'remark/comment/3300001155','{"remarks":[{"ref":{"kind":"comment","id":3300001155},"author":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:12Z","commands":[{"verb":"approve","ids":["DQ-2026-006"]}],"received":"2026-03-02T09:01:12Z"}]}');
INSERT INTO signals VALUES(1004,7,'remark/comment/3300001157','{"remarks":[{"ref":{"kind":"comment","id":3300001157},"author":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:12Z","commands":[{"verb":"approve","ids":["DQ-2026-007"]}],"received":"2026-03-02T09:01:12Z"}]}');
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
INSERT INTO pushes VALUES(1004,'bc23a5d028a478b6239b3de091f8467c9a7b5f0b','0000000000000000000000000000000000000000',1005,'author',0,1,1772442061000);
INSERT INTO pushes VALUES(1004,'bdbff106b4890aef8dd9e48142fe362a42d9903d','0000000000000000000000000000000000000000',1005,'author',0,2,1772442062000);
INSERT INTO pushes VALUES(1004,'173171f6c2f59e97f0546b051bba205a3e8d0283','0000000000000000000000000000000000000000',1005,'author',0,3,1772442064000);
INSERT INTO pushes VALUES(1004,'c1ee9f67c4a1b7b44e75455af8e469fad2749d48','0000000000000000000000000000000000000000',1005,'author',0,4,1772442066000);
INSERT INTO pushes VALUES(1004,'0d7e5548566773472e6d56e91dcac8fcc8d560d3','0000000000000000000000000000000000000000',1005,'author',0,5,1772442068000);
INSERT INTO pushes VALUES(1004,'1afd0236199bd97f16674a3178f9e8dee3ed172e','0000000000000000000000000000000000000000',1005,'author',0,6,1772442069000);
INSERT INTO pushes VALUES(1004,'3b60429876aa123353a465b2c6a9a852a821712e','0000000000000000000000000000000000000000',1005,'author',0,7,1772442070000);
INSERT INTO pushes VALUES(1004,'95300896ac2dfd60aa60ce917db8513bffc6bfa4','0000000000000000000000000000000000000000',1005,'author',0,8,1772442071000);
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
INSERT INTO decisions VALUES(1004,'DQ-2026-001',1,'bc23a5d028a478b6239b3de091f8467c9a7b5f0b','change','waiting_human',1772442061000,1773046861000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/waiting.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"waiting_human","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"id":"DQ-2026-001","pull":1,"head":"bc23a5d028a478b6239b3de091f8467c9a7b5f0b","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:e7f0ef98af91f77cb3a27cfc1e3148c0dac4ff2918c6fd986794c479d912800d","asked_at":"2026-03-02T09:01:01Z","expires_at":"2026-03-09T09:01:01Z"}');
INSERT INTO decisions VALUES(1004,'DQ-2026-002',2,'bdbff106b4890aef8dd9e48142fe362a42d9903d','change','approved',1772442062000,1773046862000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/approved.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"approved","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"approvals":[{"key":"comment/3300001079/approve/DQ-2026-002","verb":"approve","source":"comment","by":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:03Z","decision":"DQ-2026-002","pull":2,"head":"bdbff106b4890aef8dd9e48142fe362a42d9903d","base":"main","comment":{"kind":"comment","id":3300001079}}],"id":"DQ-2026-002","pull":2,"head":"bdbff106b4890aef8dd9e48142fe362a42d9903d","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:a046a09a67c15a35d62db39afa66d06dafc0d14b5ab01cb2a6d8dca905bbc686","asked_at":"2026-03-02T09:01:02Z","expires_at":"2026-03-09T09:01:02Z","posted":{"comment_id":3300001076,"at":"2026-03-02T09:01:02Z"}}');
INSERT INTO decisions VALUES(1004,'DQ-2026-003',3,'173171f6c2f59e97f0546b051bba205a3e8d0283','change','rejected',1772442064000,1773046864000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/rejected.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"rejected","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"block":{"key":"comment/3300001096/reject/DQ-2026-003","verb":"reject","source":"comment","by":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:05Z","note":"This signs everyone out.","decision":"DQ-2026-003","pull":3,"head":"173171f6c2f59e97f0546b051bba205a3e8d0283","base":"main","comment":{"kind":"comment","id":3300001096}},"id":"DQ-2026-003","pull":3,"head":"173171f6c2f59e97f0546b051bba205a3e8d0283","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:077820eb01d2aee538ef663cb79b7c95e92936ace9b0b53bf506a7f7e003708d","asked_at":"2026-03-02T09:01:04Z","expires_at":"2026-03-09T09:01:04Z","posted":{"comment_id":3300001093,"at":"2026-03-02T09:01:04Z"}}');
INSERT INTO decisions VALUES(1004,'DQ-2026-004',4,'c1ee9f67c4a1b7b44e75455af8e469fad2749d48','change','approved',1772442066000,1773046866000,'{"kind":"change","risk":"medium","owners":["@acme/platform"],"files":[{"path":"src/cart/granting.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"medium","findings":[{"rule":"other","risk":"medium"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","test_plan","rollback_plan"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"approved","panel":{"tier":"owners","owners":["@acme/platform"],"barred":[{"id":1005,"login":"author"}]},"approvals":[{"key":"comment/3300001113/approve/DQ-2026-004","verb":"approve","source":"comment","by":{"id":1009,"login":"platform-owner"},"at":"2026-03-02T09:01:07Z","decision":"DQ-2026-004","pull":4,"head":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","base":"main","comment":{"kind":"comment","id":3300001113},"scope":{"author":{"id":1005,"login":"author"},"until":"2026-03-09T09:01:07Z","patterns":["src/cart/"]}}],"id":"DQ-2026-004","pull":4,"head":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:55de477f0258de851cc109aa0d6ef6f56c0a4c64121ac0befa9b7ee58cd86621","asked_at":"2026-03-02T09:01:06Z","expires_at":"2026-03-09T09:01:06Z","posted":{"comment_id":3300001110,"at":"2026-03-02T09:01:06Z"}}');
INSERT INTO decisions VALUES(1004,'DQ-2026-005',5,'0d7e5548566773472e6d56e91dcac8fcc8d560d3','change','approved',1772442068000,1773046868000,'{"kind":"change","risk":"medium","owners":["@acme/platform"],"files":[{"path":"src/cart/covered.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"medium","findings":[{"rule":"other","risk":"medium"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","test_plan","rollback_plan"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"approved","panel":{"tier":"owners","owners":["@acme/platform"],"barred":[{"id":1005,"login":"author"}]},"approvals":[{"key":"DQ-2026-005\u003ccomment/3300001113/approve/DQ-2026-004","verb":"approve","source":"standing","by":{"id":1009,"login":"platform-owner"},"at":"2026-03-02T09:01:08Z","decision":"DQ-2026-005","pull":5,"head":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","base":"main","comment":{"kind":"comment","id":3300001113},"from":"comment/3300001113/approve/DQ-2026-004","from_decision":"DQ-2026-004"}],"id":"DQ-2026-005","pull":5,"head":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:52a9ca63b3bcf05d5a017fe68f400d1384eed91510d3236c6e346ecc2443c58f","asked_at":"2026-03-02T09:01:08Z","expires_at":"2026-03-09T09:01:08Z"}');
INSERT INTO decisions VALUES(1004,'DQ-2026-006',6,'1afd0236199bd97f16674a3178f9e8dee3ed172e','change','waiting_human',1772442069000,1773046869000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/unread.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"waiting_human","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"id":"DQ-2026-006","pull":6,"head":"1afd0236199bd97f16674a3178f9e8dee3ed172e","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:2258f1175f327f7b91a47a0ab68ea00cafcc9ef1155b21209b8ffa34348632f9","asked_at":"2026-03-02T09:01:09Z","expires_at":"2026-03-09T09:01:09Z"}');
INSERT INTO decisions VALUES(1004,'DQ-2026-007',7,'3b60429876aa123353a465b2c6a9a852a821712e','change','waiting_human',1772442070000,1773046870000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/held.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"waiting_human","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"id":"DQ-2026-007","pull":7,"head":"3b60429876aa123353a465b2c6a9a852a821712e","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:ab4f9b21c6e064689f319fea111b4b283f1987f4f51c1a6f4988a7c4a95a1af0","asked_at":"2026-03-02T09:01:10Z","expires_at":"2026-03-09T09:01:10Z"}');
INSERT INTO decisions VALUES(1004,'DQ-2026-008',8,'95300896ac2dfd60aa60ce917db8513bffc6bfa4','change','waiting_human',1772442071000,1773046871000,'{"kind":"change","risk":"high","rule":"auth","owners":["@acme/security"],"files":[{"path":"src/auth/unposted.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}],"file_count":1,"requirements":{"packet":["summary","affected_files","risk_reason","alternatives","test_plan","rollback_plan","owner_review"],"approvals":1,"barred":"contributors","confirm":"comment","expires_after":604800000000000,"fallback_if_expired":"request_smaller_plan","valid_for":1209600000000000,"standing_max":2592000000000000},"status":"waiting_human","panel":{"tier":"owners","owners":["@acme/security"],"barred":[{"id":1005,"login":"author"}]},"id":"DQ-2026-008","pull":8,"head":"95300896ac2dfd60aa60ce917db8513bffc6bfa4","base":"main","merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","packet":{"fields":{"alternatives":"Leave the lifetime as it is.","rollback_plan":"Revert this commit and deploy again.","summary":"Shorten the life of session tokens.","test_plan":"go test ./..."}},"fingerprint":"1:84022904bdb5bbf8cebf70708af71974fb87756a98621834fb88b6aaa4858ee5","asked_at":"2026-03-02T09:01:11Z","expires_at":"2026-03-09T09:01:11Z"}');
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
INSERT INTO answers VALUES(1004,'comment/3300001079/approve/DQ-2026-002',2,'bdbff106b4890aef8dd9e48142fe362a42d9903d','comment','',0,0,'{"key":"comment/3300001079/approve/DQ-2026-002","verb":"approve","source":"comment","by":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:03Z","decision":"DQ-2026-002","pull":2,"head":"bdbff106b4890aef8dd9e48142fe362a42d9903d","base":"main","comment":{"kind":"comment","id":3300001079}}');
INSERT INTO answers VALUES(1004,'comment/3300001096/reject/DQ-2026-003',3,'173171f6c2f59e97f0546b051bba205a3e8d0283','comment','',0,0,'{"key":"comment/3300001096/reject/DQ-2026-003","verb":"reject","source":"comment","by":{"id":1008,"login":"security-owner"},"at":"2026-03-02T09:01:05Z","note":"This signs everyone out.","decision":"DQ-2026-003","pull":3,"head":"173171f6c2f59e97f0546b051bba205a3e8d0283","base":"main","comment":{"kind":"comment","id":3300001096}}');
INSERT INTO answers VALUES(1004,'comment/3300001113/approve/DQ-2026-004',4,'c1ee9f67c4a1b7b44e75455af8e469fad2749d48','comment','',1005,1773046867000,'{"key":"comment/3300001113/approve/DQ-2026-004","verb":"approve","source":"comment","by":{"id":1009,"login":"platform-owner"},"at":"2026-03-02T09:01:07Z","decision":"DQ-2026-004","pull":4,"head":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","base":"main","comment":{"kind":"comment","id":3300001113},"scope":{"author":{"id":1005,"login":"author"},"until":"2026-03-09T09:01:07Z","patterns":["src/cart/"]}}');
INSERT INTO answers VALUES(1004,'DQ-2026-005<comment/3300001113/approve/DQ-2026-004',5,'0d7e5548566773472e6d56e91dcac8fcc8d560d3','standing','comment/3300001113/approve/DQ-2026-004',0,0,'{"key":"DQ-2026-005\u003ccomment/3300001113/approve/DQ-2026-004","verb":"approve","source":"standing","by":{"id":1009,"login":"platform-owner"},"at":"2026-03-02T09:01:08Z","decision":"DQ-2026-005","pull":5,"head":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","base":"main","comment":{"kind":"comment","id":3300001113},"from":"comment/3300001113/approve/DQ-2026-004","from_decision":"DQ-2026-004"}');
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
INSERT INTO outbox VALUES(1004,1,'GDRKK7BFMXZUWNVO-1-DQ-2026-001',0,'{"comment":"\u003c!-- approval-gate:GDRKK7BFMXZUWNVO-1-DQ-2026-001 --\u003e\n### DQ-2026-001 · High risk · waiting for an answer\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/waiting.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...bc23a5d028a478b6239b3de091f8467c9a7b5f0b) · Commit `bc23a5d` into `main` · Expires 2026-03-09 09:01 UTC\n\n@acme/security, please reply with one of these:\n- To approve: `/approve DQ-2026-001`\n- To reject: `/reject DQ-2026-001 \u003creason\u003e`\n- To ask for a smaller change: `/request-smaller-plan DQ-2026-001 \u003creason\u003e`\n\n`@author` cannot approve, having had a part in this change.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is.\n\n\u003csub\u003eAn approval is good for this commit only. Start a line of a new comment with the command.\u003c/sub\u003e"}','ddee3315b7d16a357be3d07ee961d00f',0,1,1,1,1772442061000,3300001067,1772442061000);
INSERT INTO outbox VALUES(1004,1,'reaction/comment/3300001061',1,'{"reaction":{"kind":"comment","id":3300001061}}','262bf9a3e7b23e9c482bbedc66ae9946',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,2,'5QJVAAM6FSR7KT6I-1-DQ-2026-002',0,'{"comment":"\u003c!-- approval-gate:5QJVAAM6FSR7KT6I-1-DQ-2026-002 --\u003e\n### DQ-2026-002 · High risk · approved\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/approved.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...bdbff106b4890aef8dd9e48142fe362a42d9903d) · Commit `bdbff10` into `main`\n\nApproved by `@security-owner`.\n\nAn approver can take it back with `/revoke DQ-2026-002`.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is."}','568c4977e0d789e106709dd8633bdcc0',0,2,2,1,1772442062000,3300001076,1772442062000);
INSERT INTO outbox VALUES(1004,2,'reaction/comment/3300001070',1,'{"reaction":{"kind":"comment","id":3300001070}}','c96c397084b48b7fe5251807250b8596',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,2,'reaction/comment/3300001079',2,'{"reaction":{"kind":"comment","id":3300001079}}','4ef0003269a861e4387e2fc55d686a9a',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,3,'2JXYKALQYCJ5DGTE-1-DQ-2026-003',0,'{"comment":"\u003c!-- approval-gate:2JXYKALQYCJ5DGTE-1-DQ-2026-003 --\u003e\n### DQ-2026-003 · High risk · rejected\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/rejected.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...173171f6c2f59e97f0546b051bba205a3e8d0283) · Commit `173171f` into `main`\n\nRejected by `@security-owner`.\n\u003e This signs everyone out.\n\nThe author can push a new commit that deals with it, or `@security-owner` or an admin can ask again with `/reopen DQ-2026-003`.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is."}','b9cd88068ebef37c470d331724ef98c9',0,2,2,1,1772442064000,3300001093,1772442064000);
INSERT INTO outbox VALUES(1004,3,'reaction/comment/3300001087',1,'{"reaction":{"kind":"comment","id":3300001087}}','df14fad6639f073a76b5da9463708d9b',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,3,'reaction/comment/3300001096',2,'{"reaction":{"kind":"comment","id":3300001096}}','dbdf9b04da470a84f27601ff2da69807',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,4,'KNCWW7SJIFAL6Y6B-1-DQ-2026-004',0,'{"comment":"\u003c!-- approval-gate:KNCWW7SJIFAL6Y6B-1-DQ-2026-004 --\u003e\n### DQ-2026-004 · Medium risk · approved\n\n**May this change merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** a change that no rule marks as low risk (rule `other`)\n\n**1 file** · +1 −0\n- `src/cart/granting.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...c1ee9f67c4a1b7b44e75455af8e469fad2749d48) · Commit `c1ee9f6` into `main`\n\nApproved by `@platform-owner`. It is also a standing approval of medium-risk changes by `@author` to `src/cart/`, until 2026-03-09 09:01 UTC.\n\nAn approver can take it back with `/revoke DQ-2026-004`.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is."}','9fda0e7db4527770a1592be2257b3389',0,2,2,1,1772442066000,3300001110,1772442066000);
INSERT INTO outbox VALUES(1004,4,'reaction/comment/3300001104',1,'{"reaction":{"kind":"comment","id":3300001104}}','d3002859a78678aa8d65438d249ff4d7',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,4,'reaction/comment/3300001113',2,'{"reaction":{"kind":"comment","id":3300001113}}','96b92e14c8dc3314ab333ad45e6d9ecf',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,5,'6LQJ5KSKKWNID46W-1-DQ-2026-005',0,'{"comment":"\u003c!-- approval-gate:6LQJ5KSKKWNID46W-1-DQ-2026-005 --\u003e\n### DQ-2026-005 · Medium risk · approved\n\n**May this change merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** a change that no rule marks as low risk (rule `other`)\n\n**1 file** · +1 −0\n- `src/cart/covered.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...0d7e5548566773472e6d56e91dcac8fcc8d560d3) · Commit `0d7e554` into `main`\n\nCovered by the standing approval that `@platform-owner` gave on DQ-2026-004.\n\nAn approver can take it back with `/revoke DQ-2026-005`.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is."}','4db3939f2d8fbb3db14764b25a4c1d21',0,1,1,1,1772442068000,3300001127,1772442068000);
INSERT INTO outbox VALUES(1004,5,'reaction/comment/3300001121',1,'{"reaction":{"kind":"comment","id":3300001121}}','c93cfe4bc90626f8b184cb5aabf75523',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,6,'4Q2IJNNXG7UCSS57-1-DQ-2026-006',0,'{"comment":"\u003c!-- approval-gate:4Q2IJNNXG7UCSS57-1-DQ-2026-006 --\u003e\n### DQ-2026-006 · High risk · waiting for an answer\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/unread.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...1afd0236199bd97f16674a3178f9e8dee3ed172e) · Commit `1afd023` into `main` · Expires 2026-03-09 09:01 UTC\n\n@acme/security, please reply with one of these:\n- To approve: `/approve DQ-2026-006`\n- To reject: `/reject DQ-2026-006 \u003creason\u003e`\n- To ask for a smaller change: `/request-smaller-plan DQ-2026-006 \u003creason\u003e`\n\n`@author` cannot approve, having had a part in this change.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is.\n\n\u003csub\u003eAn approval is good for this commit only. Start a line of a new comment with the command.\u003c/sub\u003e"}','21681d1a819f4842ff995faf082207ea',0,1,1,1,1772442069000,3300001136,1772442069000);
INSERT INTO outbox VALUES(1004,6,'reaction/comment/3300001130',1,'{"reaction":{"kind":"comment","id":3300001130}}','7aaa4906747aa2841bdf47c609d2784b',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,7,'LUDJNFVDBWER4D7G-1-DQ-2026-007',0,'{"comment":"\u003c!-- approval-gate:LUDJNFVDBWER4D7G-1-DQ-2026-007 --\u003e\n### DQ-2026-007 · High risk · waiting for an answer\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/held.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...3b60429876aa123353a465b2c6a9a852a821712e) · Commit `3b60429` into `main` · Expires 2026-03-09 09:01 UTC\n\n@acme/security, please reply with one of these:\n- To approve: `/approve DQ-2026-007`\n- To reject: `/reject DQ-2026-007 \u003creason\u003e`\n- To ask for a smaller change: `/request-smaller-plan DQ-2026-007 \u003creason\u003e`\n\n`@author` cannot approve, having had a part in this change.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is.\n\n\u003csub\u003eAn approval is good for this commit only. Start a line of a new comment with the command.\u003c/sub\u003e"}','f29bd8cd2f1045ef713627732953a84f',0,1,1,1,1772442070000,3300001145,1772442070000);
INSERT INTO outbox VALUES(1004,7,'reaction/comment/3300001139',1,'{"reaction":{"kind":"comment","id":3300001139}}','59f50180f6b397d7e97f208b28fd385c',0,1,1,0,0,0,0);
INSERT INTO outbox VALUES(1004,8,'MF4RSLJQTDLJCPTL-1-DQ-2026-008',0,'{"comment":"\u003c!-- approval-gate:MF4RSLJQTDLJCPTL-1-DQ-2026-008 --\u003e\n### DQ-2026-008 · High risk · waiting for an answer\n\n**May this change to authentication or access control merge?**\n\n\u003e Shorten the life of session tokens.\n\n**Why:** touches authentication or access control (rule `auth`)\n\n**1 file** · +1 −0\n- `src/auth/unposted.go` · new · +1 −0\n\n[View exactly this diff](http://127.0.0.1/acme/shop/compare/88bb6d31fa53ef497168ad4d74747f89fa4c9a48...95300896ac2dfd60aa60ce917db8513bffc6bfa4) · Commit `9530089` into `main` · Expires 2026-03-09 09:01 UTC\n\n@acme/security, please reply with one of these:\n- To approve: `/approve DQ-2026-008`\n- To reject: `/reject DQ-2026-008 \u003creason\u003e`\n- To ask for a smaller change: `/request-smaller-plan DQ-2026-008 \u003creason\u003e`\n\n`@author` cannot approve, having had a part in this change.\n\n### From the description\n\n**Test plan**\n\u003e go test ./...\n\n**Rollback plan**\n\u003e Revert this commit and deploy again.\n\n**Alternatives**\n\u003e Leave the lifetime as it is.\n\n\u003csub\u003eAn approval is good for this commit only. Start a line of a new comment with the command.\u003c/sub\u003e"}','50b835a033c5627bd5efe83d05c91d8f',0,1,0,1,1772442071000,0,0);
INSERT INTO outbox VALUES(1004,8,'reaction/comment/3300001148',1,'{"reaction":{"kind":"comment","id":3300001148}}','d4fa7158dcf3d7ecc35938b213722a6b',0,1,1,0,0,0,0);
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
INSERT INTO published VALUES(1004,'bc23a5d028a478b6239b3de091f8467c9a7b5f0b','approval-gate','action_required','89f3e1c002116ff2897749a93cb5ccdd',1772442061000,0);
INSERT INTO published VALUES(1004,'bdbff106b4890aef8dd9e48142fe362a42d9903d','approval-gate','success','175b196b10a6278c50713116efbd0d90',1772442063000,0);
INSERT INTO published VALUES(1004,'173171f6c2f59e97f0546b051bba205a3e8d0283','approval-gate','failure','b3d446c40e0e01bb95fabf7057df019a',1772442065000,0);
INSERT INTO published VALUES(1004,'c1ee9f67c4a1b7b44e75455af8e469fad2749d48','approval-gate','success','f7eaa932dbd3b2d283e4903d81e91bdf',1772442067000,0);
INSERT INTO published VALUES(1004,'0d7e5548566773472e6d56e91dcac8fcc8d560d3','approval-gate','success','20d66de30623b121f6ee045705d4993e',1772442068000,0);
INSERT INTO published VALUES(1004,'1afd0236199bd97f16674a3178f9e8dee3ed172e','approval-gate','action_required','222614a95f0277307f2eaac1f4d2f1b6',1772442069000,0);
INSERT INTO published VALUES(1004,'3b60429876aa123353a465b2c6a9a852a821712e','approval-gate','action_required','ec6640d7158357106767afd3f9058b34',1772442070000,0);
INSERT INTO published VALUES(1004,'95300896ac2dfd60aa60ce917db8513bffc6bfa4','approval-gate','action_required','cfe97a89ba3f7d065a3da34b8f66037f',1772442071000,0);
CREATE TABLE merge_groups (
    repository_id BIGINT NOT NULL,
    head          TEXT NOT NULL,
    live          BOOLEAN NOT NULL,
    seen_at       BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, head)
);
CREATE TABLE analyses (
    repository_id BIGINT NOT NULL,
    pull          INTEGER NOT NULL,
    made_at       BIGINT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, pull)
);
INSERT INTO analyses VALUES(1004,1,1772442061000,'{"program":"","head":"bc23a5d028a478b6239b3de091f8467c9a7b5f0b","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"bc23a5d028a478b6239b3de091f8467c9a7b5f0b","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"804aa3c8f90c870c6c32c72b45ae24f797ec702213bf2a666dd7f3406ce67508"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/waiting.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
INSERT INTO analyses VALUES(1004,2,1772442062000,'{"program":"","head":"bdbff106b4890aef8dd9e48142fe362a42d9903d","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"bdbff106b4890aef8dd9e48142fe362a42d9903d","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"d9aabf0a161ca24cd5ff20c9e5c45b51f01582cedd77ec15a2fc9c3d930be986"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/approved.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
INSERT INTO analyses VALUES(1004,3,1772442064000,'{"program":"","head":"173171f6c2f59e97f0546b051bba205a3e8d0283","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"173171f6c2f59e97f0546b051bba205a3e8d0283","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"adc727dfa3aa80d87fd1179a94f55cb563e7380d9efd987bf92f78549b7adf52"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/rejected.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
INSERT INTO analyses VALUES(1004,4,1772442066000,'{"program":"","head":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"c23d5ae71ddf57e322f324be93cd1fb3652cf40d8facb7ee757a83375f76dca9"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/cart/granting.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"medium","findings":[{"rule":"other","risk":"medium"}]}]}]}');
INSERT INTO analyses VALUES(1004,5,1772442068000,'{"program":"","head":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"02814b1f72d25074b2a348299f09f5f612e6cb58c3aba933cb16d0d956f86b8d"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/cart/covered.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"medium","findings":[{"rule":"other","risk":"medium"}]}]}]}');
INSERT INTO analyses VALUES(1004,6,1772442069000,'{"program":"","head":"1afd0236199bd97f16674a3178f9e8dee3ed172e","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"1afd0236199bd97f16674a3178f9e8dee3ed172e","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"92a30f740e4cf138483f1bf10f2d4682516226eb9d706fc971230ba00ecf1c43"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/unread.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
INSERT INTO analyses VALUES(1004,7,1772442070000,'{"program":"","head":"3b60429876aa123353a465b2c6a9a852a821712e","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"3b60429876aa123353a465b2c6a9a852a821712e","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"a1afe5382cbbbc3f150df7e697a57a6aea28adf3e3e4f8da549cac340bb8820d"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/held.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
INSERT INTO analyses VALUES(1004,8,1772442071000,'{"program":"","head":"95300896ac2dfd60aa60ce917db8513bffc6bfa4","base":"main","diff":{"merge_base":"88bb6d31fa53ef497168ad4d74747f89fa4c9a48","commits":[{"sha":"95300896ac2dfd60aa60ce917db8513bffc6bfa4","parents":["88bb6d31fa53ef497168ad4d74747f89fa4c9a48"],"author":{"id":1005,"login":"author"}}],"lines":"91865c0b1e7e2eb60266b94a496047ec632bf6a3089e0aaff95e022bb2ab82b6"},"terms":[{"blob":"41a2cb31b60872d4d123c88ce7ad2a8a179c8838","files":[{"path":"src/auth/unposted.go","operation":"create","new_blob":"8a7815fbeed354161f5d3c3c193182ff258dd792","new_mode":"100644","additions":1,"risk":"high","findings":[{"rule":"auth","risk":"high"}]}]}]}');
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
INSERT INTO work VALUES('sweep',0,'',1,1,1858842000000,0,0,'',0,1772442000000,'');
INSERT INTO work VALUES('installation',0,'1012',1,1,0,0,0,'',0,1772442000000,'');
INSERT INTO work VALUES('pull',1004,'1',1,1,1773046861000,0,0,'',0,1772442061000,'00000000-0000-4000-8000-000000000426');
INSERT INTO work VALUES('outbox',1004,'1',1,1,0,0,0,'',0,1772442061000,'00000000-0000-4000-8000-000000000426');
INSERT INTO work VALUES('check',1004,'bc23a5d028a478b6239b3de091f8467c9a7b5f0b approval-gate',1,1,0,0,0,'',0,1772442061000,'00000000-0000-4000-8000-000000000426');
INSERT INTO work VALUES('pull',1004,'2',2,2,1773046862000,0,0,'',0,1772442063000,'00000000-0000-4000-8000-000000000438');
INSERT INTO work VALUES('outbox',1004,'2',2,2,0,0,0,'',0,1772442063000,'00000000-0000-4000-8000-000000000438');
INSERT INTO work VALUES('check',1004,'bdbff106b4890aef8dd9e48142fe362a42d9903d approval-gate',2,2,0,0,0,'',0,1772442063000,'00000000-0000-4000-8000-000000000438');
INSERT INTO work VALUES('pull',1004,'3',2,2,0,0,0,'',0,1772442065000,'00000000-0000-4000-8000-000000000449');
INSERT INTO work VALUES('outbox',1004,'3',2,2,0,0,0,'',0,1772442065000,'00000000-0000-4000-8000-000000000449');
INSERT INTO work VALUES('check',1004,'173171f6c2f59e97f0546b051bba205a3e8d0283 approval-gate',2,2,0,0,0,'',0,1772442065000,'00000000-0000-4000-8000-000000000449');
INSERT INTO work VALUES('pull',1004,'4',2,2,1773046866000,0,0,'',0,1772442067000,'00000000-0000-4000-8000-00000000045a');
INSERT INTO work VALUES('outbox',1004,'4',2,2,0,0,0,'',0,1772442067000,'00000000-0000-4000-8000-00000000045a');
INSERT INTO work VALUES('check',1004,'c1ee9f67c4a1b7b44e75455af8e469fad2749d48 approval-gate',2,2,0,0,0,'',0,1772442067000,'00000000-0000-4000-8000-00000000045a');
INSERT INTO work VALUES('pull',1004,'5',1,1,1773046867000,0,0,'',0,1772442068000,'00000000-0000-4000-8000-000000000462');
INSERT INTO work VALUES('outbox',1004,'5',1,1,0,0,0,'',0,1772442068000,'00000000-0000-4000-8000-000000000462');
INSERT INTO work VALUES('check',1004,'0d7e5548566773472e6d56e91dcac8fcc8d560d3 approval-gate',1,1,0,0,0,'',0,1772442068000,'00000000-0000-4000-8000-000000000462');
INSERT INTO work VALUES('pull',1004,'6',2,1,1772442072000,0,0,'',0,1772442072000,'00000000-0000-4000-8000-000000000484');
INSERT INTO work VALUES('outbox',1004,'6',1,1,0,0,0,'',0,1772442069000,'00000000-0000-4000-8000-00000000046b');
INSERT INTO work VALUES('check',1004,'1afd0236199bd97f16674a3178f9e8dee3ed172e approval-gate',1,1,0,0,0,'',0,1772442069000,'00000000-0000-4000-8000-00000000046b');
INSERT INTO work VALUES('pull',1004,'7',2,1,1772442072000,0,0,'killed',1772442084000,1772442072000,'00000000-0000-4000-8000-000000000486');
INSERT INTO work VALUES('outbox',1004,'7',1,1,0,0,0,'',0,1772442070000,'00000000-0000-4000-8000-000000000474');
INSERT INTO work VALUES('check',1004,'3b60429876aa123353a465b2c6a9a852a821712e approval-gate',1,1,0,0,0,'',0,1772442070000,'00000000-0000-4000-8000-000000000474');
INSERT INTO work VALUES('pull',1004,'8',1,1,1773046871000,0,0,'',0,1772442071000,'00000000-0000-4000-8000-00000000047d');
INSERT INTO work VALUES('outbox',1004,'8',1,1,1772442071500,0,1,'',0,1772442071000,'00000000-0000-4000-8000-00000000047d');
INSERT INTO work VALUES('check',1004,'95300896ac2dfd60aa60ce917db8513bffc6bfa4 approval-gate',1,1,0,0,0,'',0,1772442071000,'00000000-0000-4000-8000-00000000047d');
CREATE TABLE probe (data TEXT NOT NULL);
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
INSERT INTO ledger VALUES(1,1772442061000,1004,1,'asked','high','','author','9eda713b30d5f1a16b19d0ca3cde58cc4bb3c395ee6c5a0c5dd62e35fc41f647','{"seq":1,"at":"2026-03-02T09:01:01Z","repository_id":1004,"repository":"acme/shop","pull":1,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"bc23a5d028a478b6239b3de091f8467c9a7b5f0b","decision":"DQ-2026-001","about":"change","risk":"high","rule":"auth","files":["src/auth/waiting.go"],"asked_at":"2026-03-02T09:01:01Z","previous":""}');
INSERT INTO ledger VALUES(2,1772442062000,1004,2,'asked','high','','author','969c8edf89756bf6784ba91852826984723969bac978909a94b41c42f772dd14','{"seq":2,"at":"2026-03-02T09:01:02Z","repository_id":1004,"repository":"acme/shop","pull":2,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"bdbff106b4890aef8dd9e48142fe362a42d9903d","decision":"DQ-2026-002","about":"change","risk":"high","rule":"auth","files":["src/auth/approved.go"],"asked_at":"2026-03-02T09:01:02Z","previous":"9eda713b30d5f1a16b19d0ca3cde58cc4bb3c395ee6c5a0c5dd62e35fc41f647"}');
INSERT INTO ledger VALUES(3,1772442063000,1004,2,'approved','high','security-owner','author','690eafa2c5d58a3605145d2e38052401fb46c94b60f2ca0aec1ed3be8d656ba5','{"seq":3,"at":"2026-03-02T09:01:03Z","repository_id":1004,"repository":"acme/shop","pull":2,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"approved","commit":"bdbff106b4890aef8dd9e48142fe362a42d9903d","actor":{"id":1008,"login":"security-owner"},"decision":"DQ-2026-002","about":"change","risk":"high","rule":"auth","files":["src/auth/approved.go"],"asked_at":"2026-03-02T09:01:02Z","source":"comment","previous":"969c8edf89756bf6784ba91852826984723969bac978909a94b41c42f772dd14"}');
INSERT INTO ledger VALUES(4,1772442064000,1004,3,'asked','high','','author','1d68e03e11c679a4ce24ad427fbf293d45e44205b0144255bebb2900501cb0a2','{"seq":4,"at":"2026-03-02T09:01:04Z","repository_id":1004,"repository":"acme/shop","pull":3,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"173171f6c2f59e97f0546b051bba205a3e8d0283","decision":"DQ-2026-003","about":"change","risk":"high","rule":"auth","files":["src/auth/rejected.go"],"asked_at":"2026-03-02T09:01:04Z","previous":"690eafa2c5d58a3605145d2e38052401fb46c94b60f2ca0aec1ed3be8d656ba5"}');
INSERT INTO ledger VALUES(5,1772442065000,1004,3,'rejected','high','security-owner','author','5c980e2a7a98d85b5edad93180c2c575b928807dad784208420ab44ee7309549','{"seq":5,"at":"2026-03-02T09:01:05Z","repository_id":1004,"repository":"acme/shop","pull":3,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"rejected","commit":"173171f6c2f59e97f0546b051bba205a3e8d0283","actor":{"id":1008,"login":"security-owner"},"decision":"DQ-2026-003","about":"change","risk":"high","rule":"auth","files":["src/auth/rejected.go"],"asked_at":"2026-03-02T09:01:04Z","source":"comment","note":"This signs everyone out.","previous":"1d68e03e11c679a4ce24ad427fbf293d45e44205b0144255bebb2900501cb0a2"}');
INSERT INTO ledger VALUES(6,1772442066000,1004,4,'asked','medium','','author','17baddfa052b4c044e2933586aae0c8bc9f86d231584512a697dfad5226820bf','{"seq":6,"at":"2026-03-02T09:01:06Z","repository_id":1004,"repository":"acme/shop","pull":4,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","decision":"DQ-2026-004","about":"change","risk":"medium","files":["src/cart/granting.go"],"asked_at":"2026-03-02T09:01:06Z","previous":"5c980e2a7a98d85b5edad93180c2c575b928807dad784208420ab44ee7309549"}');
INSERT INTO ledger VALUES(7,1772442067000,1004,4,'approved','medium','platform-owner','author','9e5dd100426f41160f381a71f259cf413e7525eaf436d0092fd35dc04200ca4b','{"seq":7,"at":"2026-03-02T09:01:07Z","repository_id":1004,"repository":"acme/shop","pull":4,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"approved","commit":"c1ee9f67c4a1b7b44e75455af8e469fad2749d48","actor":{"id":1009,"login":"platform-owner"},"decision":"DQ-2026-004","about":"change","risk":"medium","files":["src/cart/granting.go"],"asked_at":"2026-03-02T09:01:06Z","source":"comment","scope":{"author":{"id":1005,"login":"author"},"until":"2026-03-09T09:01:07Z","patterns":["src/cart/"]},"previous":"17baddfa052b4c044e2933586aae0c8bc9f86d231584512a697dfad5226820bf"}');
INSERT INTO ledger VALUES(8,1772442068000,1004,5,'asked','medium','','author','f76244656e5d4f2b43df3801d8673e2037974b97fa8a37890fccb51f0b7b8de4','{"seq":8,"at":"2026-03-02T09:01:08Z","repository_id":1004,"repository":"acme/shop","pull":5,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","decision":"DQ-2026-005","about":"change","risk":"medium","files":["src/cart/covered.go"],"asked_at":"2026-03-02T09:01:08Z","previous":"9e5dd100426f41160f381a71f259cf413e7525eaf436d0092fd35dc04200ca4b"}');
INSERT INTO ledger VALUES(9,1772442068000,1004,5,'approved','medium','platform-owner','author','e60f14168def32b425e70651a76bdcb5ec1bf536ef6fa8bc63606e6ba9563b5b','{"seq":9,"at":"2026-03-02T09:01:08Z","repository_id":1004,"repository":"acme/shop","pull":5,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"approved","commit":"0d7e5548566773472e6d56e91dcac8fcc8d560d3","actor":{"id":1009,"login":"platform-owner"},"decision":"DQ-2026-005","about":"change","risk":"medium","files":["src/cart/covered.go"],"asked_at":"2026-03-02T09:01:08Z","source":"standing","previous":"f76244656e5d4f2b43df3801d8673e2037974b97fa8a37890fccb51f0b7b8de4"}');
INSERT INTO ledger VALUES(10,1772442069000,1004,6,'asked','high','','author','2f640c5615a65aec9a7cb69eef1f6488850715db691a8c337458e0cc26c10dd5','{"seq":10,"at":"2026-03-02T09:01:09Z","repository_id":1004,"repository":"acme/shop","pull":6,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"1afd0236199bd97f16674a3178f9e8dee3ed172e","decision":"DQ-2026-006","about":"change","risk":"high","rule":"auth","files":["src/auth/unread.go"],"asked_at":"2026-03-02T09:01:09Z","previous":"e60f14168def32b425e70651a76bdcb5ec1bf536ef6fa8bc63606e6ba9563b5b"}');
INSERT INTO ledger VALUES(11,1772442070000,1004,7,'asked','high','','author','49696afd85917555ad05879eb75f97c94408472362a6acbad46778a5db8753a5','{"seq":11,"at":"2026-03-02T09:01:10Z","repository_id":1004,"repository":"acme/shop","pull":7,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"3b60429876aa123353a465b2c6a9a852a821712e","decision":"DQ-2026-007","about":"change","risk":"high","rule":"auth","files":["src/auth/held.go"],"asked_at":"2026-03-02T09:01:10Z","previous":"2f640c5615a65aec9a7cb69eef1f6488850715db691a8c337458e0cc26c10dd5"}');
INSERT INTO ledger VALUES(12,1772442071000,1004,8,'asked','high','','author','913c1c1d098bc34e405f0abadfa7418e1d408629d7ae5333b3ba13e35bb8603c','{"seq":12,"at":"2026-03-02T09:01:11Z","repository_id":1004,"repository":"acme/shop","pull":8,"title":"A change","author":{"id":1005,"login":"author"},"base":"main","contracts":["41a2cb31b60872d4d123c88ce7ad2a8a179c8838"],"kind":"asked","commit":"95300896ac2dfd60aa60ce917db8513bffc6bfa4","decision":"DQ-2026-008","about":"change","risk":"high","rule":"auth","files":["src/auth/unposted.go"],"asked_at":"2026-03-02T09:01:11Z","previous":"49696afd85917555ad05879eb75f97c94408472362a6acbad46778a5db8753a5"}');
CREATE TABLE ledger_head (
    seq  INTEGER NOT NULL,
    hash TEXT NOT NULL
);
INSERT INTO ledger_head VALUES(12,'913c1c1d098bc34e405f0abadfa7418e1d408629d7ae5333b3ba13e35bb8603c');
CREATE TABLE ledger_days (
    day       BIGINT PRIMARY KEY,
    first_seq INTEGER NOT NULL,
    last_seq  INTEGER NOT NULL
);
INSERT INTO ledger_days VALUES(1772409600000,1,12);
CREATE TABLE ledger_counts (
    grain         TEXT NOT NULL,
    start         BIGINT NOT NULL,
    repository_id BIGINT NOT NULL,
    facet         TEXT NOT NULL,
    entries       BIGINT NOT NULL,
    waited        BIGINT NOT NULL,
    PRIMARY KEY (grain, start, repository_id, facet)
);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"asked","t":{"risk":"high","rule":"auth"}}',6,0);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"asked","t":{"risk":"high","rule":"auth"}}',6,0);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"approved","t":{"risk":"high","rule":"auth"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"approved","t":{"risk":"high","rule":"auth"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"rejected","t":{"risk":"high","rule":"auth"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"rejected","t":{"risk":"high","rule":"auth"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"asked","t":{"risk":"medium"}}',2,0);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"asked","t":{"risk":"medium"}}',2,0);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"approved","t":{"risk":"medium"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"approved","t":{"risk":"medium"},"s":"comment","w":1}',1,1);
INSERT INTO ledger_counts VALUES('day',1772409600000,1004,'{"k":"approved","t":{"risk":"medium"},"s":"standing"}',1,0);
INSERT INTO ledger_counts VALUES('month',1772323200000,1004,'{"k":"approved","t":{"risk":"medium"},"s":"standing"}',1,0);
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    token      TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    data       TEXT NOT NULL
);
CREATE TABLE slack_messages (
    repository_id BIGINT NOT NULL,
    decision      TEXT NOT NULL,
    channel       TEXT NOT NULL,
    data          TEXT NOT NULL,
    PRIMARY KEY (repository_id, decision, channel)
);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
INSERT INTO river_migration VALUES('main',1,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',2,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',3,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',4,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',5,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',6,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',7,'2027-01-02 16:21:18');
INSERT INTO river_migration VALUES('main',8,'2027-01-02 16:21:18');
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('goose_db_version',4);
INSERT INTO sqlite_sequence VALUES('river_job',0);
CREATE INDEX repositories_by_installation ON repositories (installation_id);
CREATE INDEX pulls_by_head ON pulls (repository_id, head, state);
CREATE INDEX pulls_by_hinted_head ON pulls (repository_id, hinted_head);
CREATE INDEX pulls_by_state ON pulls (repository_id, state, number);
CREATE INDEX pulls_to_revisit ON pulls (repository_id, revisit, number);
CREATE INDEX pulls_by_author ON pulls (repository_id, author_id, number);
CREATE INDEX pushes_by_pull ON pushes (repository_id, pull);
CREATE INDEX decisions_by_pull ON decisions (repository_id, pull);
CREATE INDEX decisions_by_head ON decisions (repository_id, head, pull);
CREATE INDEX decisions_by_status ON decisions (status, expires_at);
CREATE INDEX answers_by_pull ON answers (repository_id, pull, name, rests_on);
CREATE INDEX answers_by_head ON answers (repository_id, head);
CREATE INDEX answers_by_origin ON answers (repository_id, rests_on, pull);
CREATE INDEX answers_by_scope ON answers (repository_id, scope_author);
CREATE INDEX work_by_due ON work (due_at) WHERE due_at > 0;
CREATE INDEX work_failing ON work (repository_id) WHERE failures > 0;
CREATE INDEX ledger_by_repository ON ledger (repository_id, seq);
CREATE INDEX ledger_by_pull ON ledger (repository_id, pull, seq);
CREATE INDEX ledger_by_kind ON ledger (kind, risk, repository_id, seq);
CREATE INDEX ledger_by_actor ON ledger (actor, kind, risk, seq, repository_id);
CREATE INDEX ledger_by_author ON ledger (author, kind, risk, seq, repository_id);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
COMMIT;
