# The sentences of en.yml in Japanese, under the same keys.
# A mention needs a space after it, and so does the closing ** of bold text.

join.list: "、"
join.sentences: ""
list.more: "{list} ほか{n}件"
count.files: "{n}ファイル"
cut.text: "…（以下省略）"
cut.document: GitHub の文字数上限に収めるため、一部を省略しました。詳しくは `approval-gate status` や `approval-gate check` で確認できます。
cut.files: "…ほか{n}ファイル"
cut.items: "…ほか{n}件"
cut.excerpts: 該当する箇所は、差分にあと{n}件あります。

risk.low: 低リスク
risk.medium: 中リスク
risk.high: 高リスク
risk.deny: 禁止

status.draft: 依頼前
status.waiting_human: 回答待ち
status.approved: 承認済み
status.rejected: 却下
status.smaller_plan_requested: 分割を依頼
status.expired: 期限切れ
status.superseded: 無効

outcome.auto_approved: 自動で承認されました
outcome.approved: 承認されました
outcome.break_glass: 緊急承認（break-glass）で通過しました
outcome.waiting_for_checks: 必須チェックの完了を待っています
outcome.needs_approval: オーナーの承認が必要です
outcome.expired: 回答がないまま期限が切れました
outcome.smaller_plan_requested: オーナーが変更の分割を求めています
outcome.rejected: オーナーが却下しました
outcome.invalid_contract: 承認ポリシーを適用できません
outcome.denied: この変更は誰も承認できません
outcome.closed: プルリクエストはクローズされています

field.summary: 概要
field.affected_files: 対象ファイル
field.risk_reason: リスク
field.alternatives: 検討した代替案
field.test_plan: テスト
field.rollback_plan: ロールバック方法
field.owner_review: オーナーのレビュー
field.user_visible_change: ユーザーへの影響
field.related_issue: 関連Issue
hint.summary: 何を、なぜ変更するのかを書いてください。
hint.risk_reason: どんな問題が起こりうるか、誰に影響するかを書いてください。
hint.alternatives: ほかに検討した案と、採用しなかった理由を書いてください。
hint.test_plan: 実行したコマンドとその結果など、確認した方法を書いてください。
hint.rollback_plan: 問題が起きたときに元に戻す手順を、1文以上で書いてください。
hint.user_visible_change: ユーザーから見て何が変わるかを書いてください。
hint.related_issue: この変更のもとになった Issue やチケットを書いてください。

rule.docs: ドキュメント
rule.tests: 追加のみのテスト
rule.other: 低リスクのルールに該当しない変更
rule.deletion: ファイルの削除
rule.weakened_tests: テストの削減や無効化
rule.dependencies: 依存関係の変更
rule.schema: DBスキーマの変更
rule.schema.high: データを削除または書き換えるマイグレーション
rule.file_mode: ファイルのモードや種類の変更
rule.binary: 内容を検査できないバイナリ
rule.unscanned: 大きすぎるか読み取れないため、検査できなかった内容
rule.auth: 認証・認可に関わる変更
rule.payments: 決済・請求に関わる変更
rule.personal_data: 個人情報に関わる変更
rule.ci: CI の実行内容の変更
rule.deploy: デプロイや本番設定の変更
rule.network: 新しい外部ホストへの通信
rule.agent_rules: コーディングエージェントへの指示や設定の変更
rule.governance: 承認ポリシーまたは CODEOWNERS の変更
rule.secret: シークレットとみられる値の追加
rule.destructive_command: 本番環境に対する破壊的なコマンド
rule.low_risk_files: 承認ポリシーで低リスクに指定されたパス
rule.medium_risk_files: 承認ポリシーで中リスクに指定されたパス
rule.high_risk_files: 承認ポリシーで高リスクに指定されたパス
why.custom: 承認ポリシーのルールに該当
why.rule: "{why}（ルール {rule}）"
why.detail: "{why}。{detail}"
remark.missing_where: "`WHERE` がないため、全行が対象になります"
remark.allowed_secret: "`gitleaks:allow` の指定あり"
remark.skipped_test: スキップされるテストあり
remark.symlink: シンボリックリンク
remark.submodule: サブモジュール
remark.unread: 内容を読み取れなかったため、該当するものとして扱います

question.auth: 認証・認可に関わるこの変更をマージしてよいですか？
question.payments: 決済に関わるこの変更をマージしてよいですか？
question.personal_data: 個人情報の扱いに関わるこの変更をマージしてよいですか？
question.ci: CI へのこの変更をマージしてよいですか？
question.deploy: デプロイや本番設定へのこの変更をマージしてよいですか？
question.schema: データを削除または書き換えるこのマイグレーションをマージしてよいですか？
question.network: 本番のコードから、この新しい外部ホストに通信してよいですか？
question.agent_rules: コーディングエージェント向けのルールを変更してよいですか？
question.governance: 承認ポリシーやコードオーナーを変更してよいですか？
question.secret: "`gitleaks:allow` が付いたこの値は、公開しても問題ないものですか？"
question.destructive_command: この破壊的なコマンドをマージしてよいですか？
question.high_risk_files: 高リスクのパスへのこの変更をマージしてよいですか？
asks.custom: ルール `{rule}` に該当するこの変更をマージしてよいですか？
asks.files: この変更をマージしてよいですか？
asks.review: この変更はオーナーの承認なしでマージされました。適切な変更でしたか？
asks.break_glass: この緊急の変更は適切でしたか？

cause.stated_risk: 説明欄に、ファイルから判定されるよりも高いリスクが記載されています。
cause.incomplete: GitHub から変更ファイルをすべて取得できないため、プルリクエスト全体を高リスクとして扱います。
cause.checks_asked: 必須チェックが通っていない状態で、代わりにオーナーの判断が求められました。
cause.no_checks: 10分たっても CI から報告がないため、代わりにオーナーに確認します。
cause.slow_checks: 2時間たっても CI が終わらないため、代わりにオーナーに確認します。
cause.strikes: この作成者のプルリクエストは、禁止や却下の件数が上限に達しました。オーナーが1件承認すると、自動承認が再開されます。
cause.ask_refused: このプルリクエストの `/ask` をオーナーが認めなかったため、自動では承認されません。
cause.sample: 自動承認でマージされたプルリクエストから、無作為に選ばれました。
cause.break_glass: 緊急承認（break-glass）で通過した変更は、必ず事後にレビューします。

ending.push: 新しいコミットがプッシュされたためです。
ending.retarget: ベースブランチが変更されたためです。
ending.change: 説明欄、ファイル、オーナー、承認ポリシーのいずれかが変わったためです。
ending.checks: 必須チェックが通ったためです。
ending.lapse: 承認の有効期間が過ぎたためです。
ending.reopen: 再依頼されたためです。
ending.restore: App の記録が以前の状態に復元されたためです。

tier.owners: これらのファイルのコードオーナーが回答します。
tier.fallback: 回答できるコードオーナーがいないため、承認ポリシーの代理オーナーが回答します。
tier.admins: 回答できるコードオーナーも代理オーナーもいないため、リポジトリの管理者が回答します。
tier.self: 書き込み権限を持つ人が作成者だけのため、作成者本人が承認できます。自己承認として記録されます。
tier.nobody: 回答できる人がいません。候補者は全員、この変更の承認者になれないか、書き込み権限がありません。
panel.short: "{n}人の承認が必要ですが、承認できる人が足りません。"
panel.ways_out: 先に進めるには、管理者が別の人をオーナーのチームに追加するか、回答できるオーナーがいない場合は別の人を管理者にしてください。または別の人がプルリクエストを作成して、CODEOWNERS か `approval.yml` の `fallback_owners` に人を追加するか、`barred` や `approvals` の設定を緩めてください。それも承認できる人がいなければ、管理者がチェックをバイパスしてマージする必要があります。そのあと `/recheck` とコメントしてください。
panel.barred: この変更に関わった {people} は承認できません。
panel.anyone: コードオーナー
panel.unowned: 代理オーナーまたは管理者

type.reason: <理由>
type.note: <確認した内容>
type.choice: <選んだ案>
answer.call: "{owners} 次のいずれかで回答してください。"
answer.approve: 承認する：{approve}
answer.reject: 却下する：{reject}
answer.smaller: 分割を求める：{smaller}
answer.inline: "{owners} の回答待ちです。{approve}、{reject}、{smaller} のいずれかをコメントしてください。"
answer.inline.review: "事後レビューのため、回答を待たずにマージできます。{owners} は {approve} か {reject} をコメントしてください。"
answer.together: "{owners} は担当分をまとめて承認できます：{command}"
answer.quorum: "{needed}人のオーナーの承認が必要です（現在{given}人）。"
answer.note: 承認するときは、ID のあとに確認した内容を書いてください。
answer.confirm: コメントしたあと、[サインインして確定]({url})してください。確定するまで承認は有効になりません。
answer.confirm.no_pages: "承認にはブラウザでの確定が必要ですが、このサーバーにはサインイン用のページがありません。運用者が `APPROVAL_GATE_PUBLIC_URL`、`GITHUB_OAUTH_CLIENT_ID`、`GITHUB_OAUTH_CLIENT_SECRET` を設定するか、承認ポリシーを `confirm: comment` に変更してください。"
answer.revoke: 承認した本人は {command} で取り消せます。

source.comment: "{by} が承認しました。"
source.review: "{by} がレビューで承認しました。"
source.carried: ファイルに変更がないため、{from} での {by} の承認を引き継ぎました。
source.standing: "{by} が {from} で与えた継続承認が適用されました。"
source.break_glass: "{by} が緊急承認（break-glass）で通過させました。事後にオーナーがレビューします。"
source.earlier: 以前の承認依頼
approval.self: 自己承認として記録されています。
approval.scope: "{author} による {paths} への中リスクの変更についても、{until} まで継続承認されます。"
approval.scope.files: 同じファイル
approval.scope.uses: 適用できるプルリクエストは最大{n}件です。
approval.discounted: "{by} の承認は有効になっていません。{reason}"

block.reject: "{by} が却下しました。"
block.request-smaller-plan: "{by} が変更の分割を求めました。"
block.elsewhere: プルリクエスト {pull} での回答ですが、同じコミットであればどのプルリクエストにも適用されます。
block.next.reject: 作成者が指摘に対応したコミットをプッシュするか、{by} または管理者が {command} で再依頼してください。
block.next.request-smaller-plan: 作成者が変更を小さく分けてプッシュするか、{by} または管理者が {command} で再依頼してください。
block.next.question: 作成者は別のコミットをプッシュできますが、マージにはオーナーの承認が必要です。{by} または管理者は {command} で再依頼できます。
block.next.review: マージ済みであれば、書き込み権限のある人が変更を revert するか、新しいプルリクエストで対応してください。
expired.request_smaller_plan: "{time} までに回答がそろわなかったため、分割の依頼として扱います。"
expired.reject: "{time} までに回答がそろわなかったため、却下として扱います。"
expired.next: 作成者またはオーナーは {command} で再依頼できます。
expired.review: "{time} までに回答がありませんでした。"

decision.index: 承認依頼が **{n}件** あります。
decision.superseded: "{id} は無効になりました。"
decision.replaced: 新しい ID は {id} です。
decision.kind.question: これは `/ask` による質問です。回答があるまでマージできません。また、回答してもコードを承認したことにはなりません。
decision.kind.review: これは事後レビューです。回答を待たずにマージできます。
decision.why: "**理由：**"
decision.options: 選択肢
decision.commit: コミット {sha}（マージ先 {base}）
decision.diff: "[対象の差分を見る]({url})"
decision.page: "[詳細]({url})"
decision.expires: 期限 {time}
decision.since: 前回の回答はコミット {sha} に対するものです。[それ以降の変更を見る]({url})
decision.since.same: コミットは前回の回答時と同じです。
decision.earlier: これまでの回答
decision.earlier.item: "{id}（コミット {sha}）：{answer}"
decision.packet: 説明欄より
decision.binding: 承認はこのコミットに限り有効です。コマンドは新しいコメントの行頭に書いてください。
file.create: 新規
file.delete: 削除
file.renamed: "{path} から名前を変更"
file.at: "{line}行目"
file.owners: オーナー {owners}

draft.title: "{risk}：オーナーに依頼する前に、説明欄への追記が必要です"
draft.call: "{people} この変更にはオーナーの承認が必要です。"
draft.body: 次の内容をプルリクエストの説明欄に貼り付けて記入してください。テンプレートのままの文、`N/A`、`TODO` は未記入とみなします。保存するとすぐにオーナーへ依頼します。
draft.done: 説明欄への追記は必要なくなりました。

bypass.title: 承認なしでマージされました
bypass.body: コミット {sha} は、`approval-gate` チェックが成功していない状態でマージされました。
bypass.by: マージしたのは {by} です。
bypass.next: この操作はバイパスとして記録されます。オーナーは変更を確認し、必要であれば revert してください。再発を防ぐには、管理者が `approval-gate doctor` を実行して、このチェックが必須になっているか確認してください。

refused: コマンド {command} は受け付けられませんでした。
refused.unconfirmed: コマンド {command} には、もう1つ手順が必要です。
refused.old_commit: コマンド {command} は記録しましたが、現在のコミットはブロックされません。
refused.review_only: このレビューは承認依頼への回答になっていません。
refused.review_unfit: このレビューは承認依頼への回答になっていません。
refused.who: 実行できるのは {owners} です。
reply.now: 現在の状況
reply.nothing: 回答待ちの承認依頼はありません。

reason.no_id: 承認依頼の ID が指定されていません。
reason.unknown_id: このプルリクエストの承認依頼に、その ID はありません。
reason.superseded: その承認依頼は無効になっているため、回答できません。
reason.old_commit: その ID は以前のコミットのものです。
reason.too_early: 承認依頼が投稿される前に書かれたものです。
reason.wrong_sha: 対象のコミットが正しく指定されていません。
reason.edited: コメントが編集されています。編集されたコメントでは承認できません。
reason.note_required: 承認ポリシーにより、確認した内容の記入が必要です。
reason.review_only: 承認ポリシーで `accept_reviews` が有効でない限り、レビューでの承認にもコマンドが必要です。
reason.review_unfit: "レビューが承認になるのは、現在のコミットに対するもので、再依頼のあとに提出され、必要な確認内容が書かれている場合だけです。`confirm: browser` のときは承認になりません。"
reason.bad_option: 不足しているか、読み取れないオプションがあります。
reason.bad_ask: このままではオーナーに質問できません。
reason.no_reason: 緊急承認（break-glass）には理由が必要です。
reason.bot: bot からの投稿です。回答できるのは人だけです。
reason.via_app: App がユーザーのトークンで投稿したものです。回答できるのは人だけです。
reason.no_write: このアカウントには、リポジトリへの書き込み権限がありません。
reason.not_owner: このアカウントは、対象ファイルについて回答できる人に含まれていません。
reason.author: 作成者は自分のプルリクエストを承認できません。
reason.commissioner: エージェントに作業を依頼した人は、そのプルリクエストを承認できません。
reason.contributor: この変更の一部を書いた人やプッシュした人は承認できません。
reason.not_involved: 再依頼できるのは、作成者またはオーナーだけです。
reason.not_blocker: ブロックを解除できるのは、ブロックした本人または管理者だけです。
reason.not_on_call: このアカウントは、承認ポリシーの `break_glass` に含まれていません。
reason.blocked: このコミットには却下または分割の依頼があり、承認よりも優先されます。
reason.expired: この承認依頼は期限が切れています。
reason.closed: このプルリクエストはクローズされています。
reason.denied: 禁止された変更や、承認ポリシーに誤りがある変更は、誰も通過させられません。
reason.nothing_to_revoke: このアカウントには、取り消せる承認がありません。
reason.nothing_to_reopen: 期限切れ、ブロック中、CI 待ちのものはありません。
reason.unconfirmed: ブラウザで確定すると有効になります。
reason.withdrawn: 承認は取り消されました。
reason.lapsed: 承認ポリシーの `approval_valid_for` の期間を過ぎています。
reason.carry_off: 以前のコミットから引き継がれた承認ですが、現在の承認ポリシーは引き継ぎを認めていません。
reason.standing_off: 承認ポリシーで継続承認が許可されていません。
reason.standing_long: 承認ポリシーで許可された期間を超えています。
reason.standing_scope: 継続承認の対象は、削除を含まない中リスクの変更だけです。
reason.break_glass_off: 承認ポリシーで緊急承認（break-glass）が許可されていません。

instead.id: 新しいコメントに {command} と書いてください。
instead.live: 下記の ID を使って、新しいコメントに {command} と書いてください。
instead.again: 新しいコメントにもう一度書いてください。
instead.later: 承認依頼のコメントのあとに、新しいコメントでもう一度書いてください。まだ投稿されていなければ、2分以内に投稿されます。
instead.confirm: "[サインインして確定]({url})してください。"
instead.sha: 対象のコミットは {sha} です。内容を確認してから、新しいコメントに {command} と書いてください。
instead.option: 指定した {option} を確認してください。継続承認は {command} のように書きます。
instead.shorter: 最長の期間にするには、新しいコメントに {command} と書いてください。
instead.in_person: ご本人が GitHub 上で、新しいコメントに書いてください。
instead.closed: プルリクエストを再オープンするか新しく作成し、そこに表示される承認依頼に回答してください。
instead.ask: 新しいコメントに `/ask` と書き、次の行から以下の形式で続けてください。
ask.example: |-
  summary: 何を、なぜ行う予定か
  question: 判断してほしいこと（1つだけ）
  options:
    - 1つ目の案
    - 2つ目の案
  files:
    - path/to/file
  rollback_plan: 元に戻すときの手順

ask.not_yaml: コマンドに続くテキストを YAML として読み取れません（{text}）。コロンを含む値や記号で始まる値は、引用符で囲んでください。
ask.too_long: コマンドに続くテキストは {n} KB 以内にしてください。また、質問は1つのプルリクエストにつき100件までです。
ask.no_summary: "`summary` に、行う予定の内容を書いてください。"
ask.no_question: "`question` に質問を書いてください。"
ask.many_questions: "`question` は1つだけにしてください。"
ask.few_options: "`options` に、異なる選択肢を2つ以上書いてください。"
ask.no_files: "`files` に、対象のファイルを書いてください。"
ask.no_rollback: "`rollback_plan` に、元に戻す手順を1文以上で書いてください。"
ask.bad_risk: "`risk` は `low`、`medium`、`high` のいずれかにするか、省略してください。"
ask.bad_expiry: "`expires_at` は `2030-01-31T18:00:00+09:00` のようにタイムゾーン付きで書くか、省略してください。"
ask.past_expiry: "`expires_at` は未来の日時にするか、省略してください。"
ask.bad_fallback: "`fallback_if_expired` は `request_smaller_plan` か `reject` にしてください。無回答が承認になることはありません。"
ask.asks_for_secret: パスワード、キー、トークンを尋ねることはできません。シークレットの保管先に登録するよう、オーナーに依頼してください。

title: "{risk}：{state}"
title.more: "{state}（ほか{n}件）"
title.approved_by: "{people} が承認しました"
title.glass_by: "{by} が緊急承認（break-glass）で通過させました"
title.check_failed: 必須チェックが失敗しました
title.denied_by: この変更は誰も承認できません（ルール {rule}）
title.waiting: "{id} は {owners} の回答待ちです"
title.nobody: "{id} に回答できる人がいません"
title.hold.packet: 説明欄に「{fields}」がありません
title.hold.draft_pull: ドラフトを解除するとオーナーに依頼します
title.hold.idle: オーナーに依頼するには /recheck とコメントしてください
title.expired_id: "{id} は回答がないまま期限が切れました"
title.reject: "{id} は {by} が却下しました"
title.request-smaller-plan: "{id} で {by} が変更の分割を求めています"
title.preview.passes: 自動で承認される変更です（プレビュー）
title.preview.checks: チェックが通れば自動で承認される変更です（プレビュー）
title.preview.asks: オーナーの承認が必要になる変更です（プレビュー）
title.preview.blocked: ブロックされる変更です（プレビュー）
title.blocked_by: "{title}（{pull} がブロック中）"

preview.no_contract: "**これはプレビューです。マージはブロックしません。** リポジトリに `approval.yml` がないため、既定のポリシーでの判定を表示しています。有効にするには、`approval.yml` をマージし（`approval-gate init` で生成できます。`version: 1` の1行だけでも動きます）、デフォルトブランチで `approval-gate` チェックを必須にしてください。"
preview.observe: "**これはプレビューです。マージはブロックしません。** 承認ポリシーが `mode: observe` になっています。有効にするには、`mode: enforce` に変更し、デフォルトブランチで `approval-gate` チェックを必須にしてください。"
preview.missing: 有効にした場合は、説明欄に「{fields}」の記入が必要です。
check.auto_approved: 承認ポリシーにより、この変更は人の承認なしでマージできます。
check.approved: コミット {sha} に必要な承認はすべてそろっています。
check.floor: リポジトリの承認ポリシーに加えて、Organization の承認ポリシーも適用されます。
check.decisions: 承認依頼
check.required: 必須チェック
check.files: ファイル
check.no_files: 変更されたファイルはありません。
check.draft: 依頼先は {owners} です。
check.json: プログラム向けの判定結果：
check.json.cut: プログラム向けの判定結果（上限に収めるため、リスクの高いものを残して一部を省略しています）：
check.ledger: 台帳のエントリ：{hash}
check.blocked_by: "**プルリクエスト {pull} が同じコミットを使っていて、そちらの判定のほうが厳しくなっています。** チェックはコミット単位のため、{pull} が通過するかクローズされるまでブロックされます。以下は {pull} の内容です。回答はそちらで行ってください。"

hold.packet: 説明欄がそろうまで、オーナーには依頼しません。作成者は説明欄を編集して「{fields}」を追記してください。
hold.draft_pull: ドラフトの間は、オーナーには依頼しません。準備ができたら、作成者が **Ready for review** にしてください。
hold.idle: このプルリクエストは、承認ゲートの導入後に更新されていません。オーナーに依頼するには、作成者か書き込み権限のある人が `/recheck` とコメントしてください。

required.pending: "{name} は CI の完了を待っています。"
required.failed: "{name} が失敗しました。作成者は修正してプッシュするか、再実行してください。"
required.skipped: "{name} はスキップされたため、成功とはみなされません。"
required.production: "{name} が失敗しました。承認ポリシーにより、本番設定の変更を含んだままではマージできません。作成者がその変更を別のプルリクエストに分けるか、オーナーが `required_checks` を見直してください。"
required.preview: "有効にした場合は、{name} の成功も必要です。"
required.runs: 対象は {runs} です。
required.next: 結果はこのチェックに自動で反映されます。再判定するには `/recheck` とコメントしてください。
required.escape: 代わりにオーナーの判断を求めるには、作成者またはオーナーが `/reopen` とコメントしてください。

denied.lead: "**この変更は誰も承認できません。** 作成者は、次の箇所を取り除いたコミットをプッシュしてください。"
denied.secret: 本物のシークレットであれば、漏えいしたものとして失効させ、ブランチの履歴からも削除してください。シークレットでなければ、その行にコメントで `gitleaks:allow` と書くと、オーナーへの承認依頼に切り替わります。
denied.rule: この変更を禁止する承認ポリシーのほうが誤っている場合は、別のプルリクエストで `approval.yml` を変更してください。

fault.proposed: "**このプルリクエストの {path} には誤りがあります。** 作成者は修正してプッシュしてください。`approval-gate validate` を使うと、同じ検査を手元で実行できます。"
fault.repository: "**デフォルトブランチの {path} に誤りがあるため、すべてのプルリクエストがブロックされています。** このファイルの修正だけを含むプルリクエストを作成し、オーナーの承認を受けてください。修正内容は `approval-gate validate` で手元で確認できます。"
fault.organization: "**Organization の `.github` リポジトリにある {path} に誤りがあります。** そのリポジトリに書き込み権限のある人が修正してください。修正内容は `approval-gate validate` で手元で確認できます。そのあと `/recheck` とコメントしてください。"
fault.unreadable: "**このリポジトリには Organization の承認ポリシーが適用されますが、App から読み取れません。** Organization のオーナーは、App に `.github` リポジトリへのアクセスを許可してください。そのあと `/recheck` とコメントしてください。"

withdrawn.title: このコミットに対応するオープンなプルリクエストがありません
withdrawn.summary: 対象のプルリクエストでクローズ、ベースブランチの変更、またはプッシュがあったため、判定を取り消しました。再判定するには、このコミットのプルリクエストを作成するか再オープンしてください。
objection.title: 却下または承認の取り消しがあった可能性があります
objection.summary: 却下または承認の取り消しを受信しましたが、現在 GitHub から情報を取得できず、確認できていません。App は再試行を続け、このチェックを自動で更新します。すぐに再試行するには `/recheck` とコメントしてください。
unreadable.title: 未判定：GitHub から情報を取得できません
unreadable.summary: このコミットの判定に必要な情報を取得できませんでした。App は再試行を続けており、失われたものはありません。すぐに再試行するには、作成者が `/recheck` とコメントしてください。解消しない場合は、App の運用者がログか `approval-gate doctor OWNER/REPO` で原因を確認してください。よくある原因は権限の不足です。
group.passes.title: このマージグループのプルリクエストはすべて承認されています
group.passes.summary: このグループに含まれるのは {pulls} です。
group.blocked.title: マージグループは {blocking} によってブロックされています
group.blocked.summary: このグループに含まれる {pulls} のうち、{blocking} が通過していません。誰が何をすればよいかは、そのプルリクエストの `approval-gate` チェックに表示されています。チェックが成功したら、もう一度キューに追加してください。
group.unknown.title: このマージグループはマージキューにありません
group.unknown.summary: GitHub のマージキューにこのコミットがないため、含まれるプルリクエストを特定できません。プルリクエストをもう一度キューに追加してください。
