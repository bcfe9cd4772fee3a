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
cause.objected: オーナーがこのプルリクエストに異議を示したため、自動ではマージされません。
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
tier.shortfall: 承認できるコードオーナーが足りないため、代替オーナーが不足分を補います。承認のうち1件はコードオーナーのものが必要です。
tier.fallback: 回答できるコードオーナーがいないため、承認ポリシーの代理オーナーが回答します。
tier.admins: 回答できるコードオーナーも代理オーナーもいないため、リポジトリの管理者が回答します。
tier.self: 書き込み権限を持つ人が作成者だけのため、作成者本人が承認できます。自己承認として記録されます。
tier.nobody: 回答できる人がいません。候補者は全員、この変更の承認者になれないか、書き込み権限がありません。
approvers.short: "{n}人の承認が必要ですが、承認できる人が足りません。"
approvers.ways_out: 先に進めるには、管理者が別の人をオーナーのチームに追加するか、回答できるオーナーがいない場合は別の人を管理者にしてください。または別の人がプルリクエストを作成して、CODEOWNERS か `approval.yml` の `fallback_owners` に人を追加するか、`barred` や `approvals` の設定を緩めてください。それも承認できる人がいなければ、管理者がチェックをバイパスしてマージする必要があります。そのあと `/recheck` とコメントしてください。
approvers.barred: この変更に関わった {people} は承認できません。
approvers.anyone: コードオーナー
approvers.unowned: 代理オーナーまたは管理者

type.reason: <理由>
type.note: <確認した内容>
type.choice: <選んだ案>
answer.call: "{owners}、承認するには次をコメントしてください。"
answer.page: "[差分を読んでページ上で回答する]({url})"
several.call: "{owners}、次の{n}件を承認するには、これをコメントしてください。"
several.others: ほかの回答方法：
several.everyone: 自分が回答できるものをすべて承認するには、これをコメントしてください。それ以外には影響しません。
count.decisions: "承認依頼{n}件"
count.waiting: "回答待ち{n}件"
count.superseded: "{n}件の承認依頼は置き換え済みです"
cut.lines: "差分にはほかに{n}行の変更があります。"
answer.reject: 却下する：{reject}
answer.smaller: 分割を求める：{smaller}
answer.inline: "{owners} の回答待ちです。{approve}、{reject}、{smaller} のいずれかをコメントしてください。"
answer.inline.review: "事後レビューのため、回答を待たずにマージできます。{owners} は {approve} か {reject} をコメントしてください。"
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
approval.uncounted: "{by} の承認は有効になっていません。{reason}"

block.reject: "{by} が却下しました。"
block.changes: "{by} が変更をリクエストしました。"
block.request-smaller-plan: "{by} が変更の分割を求めました。"
block.elsewhere: プルリクエスト {pull} での回答ですが、同じコミットであればどのプルリクエストにも適用されます。
block.next.reject: 作成者が指摘に対応したコミットをプッシュするか、{by} または管理者が {command} で再依頼してください。
block.next.changes: 作成者が対応したコミットを push するか、{by} が {approve} で解除できます。レビューを取り下げるか、{by} または管理者が {command} と書くと、オーナーに改めて確認します。
block.next.request-smaller-plan: 作成者が変更を小さく分けてプッシュするか、{by} または管理者が {command} で再依頼してください。
block.next.question: 作成者は別のコミットをプッシュできますが、マージにはオーナーの承認が必要です。{by} または管理者は {command} で再依頼できます。
block.next.review: マージ済みであれば、書き込み権限のある人が変更を revert するか、新しいプルリクエストで対応してください。
expired.request_smaller_plan: "{time} までに回答がそろわなかったため、分割の依頼として扱います。"
expired.reject: "{time} までに回答がそろわなかったため、却下として扱います。"
expired.next: 作成者またはオーナーは {command} で再依頼できます。
expired.review: "{time} までに回答がありませんでした。"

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
decision.earlier.item: "{on}：{answer}"
decision.packet: 説明欄より
decision.binding: 承認はこのコミットに対してのみ有効です。
file.create: 新規
file.delete: 削除
file.renamed: "{path} から名前を変更"
file.at: "{line}行目"
file.owners: オーナー {owners}

bypass.title: 承認なしでマージされました
bypass.body: コミット {sha} は、`approval-gate` チェックが成功していない状態でマージされました。
bypass.by: マージしたのは {by} です。
bypass.next: この操作はバイパスとして記録されます。オーナーは変更を確認し、必要であれば revert してください。再発を防ぐには、管理者が `approval-gate doctor` を実行して、このチェックが必須になっているか確認してください。
