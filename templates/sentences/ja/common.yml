# The sentences of en/ in Japanese, under the same keys.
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
