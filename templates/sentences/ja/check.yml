title: "{risk}：{state}"
title.more: "{state}（ほか{n}件）"
title.approved_by: "{people} が承認しました"
title.break_glass_by: "{by} が緊急承認（break-glass）で通過させました"
title.check_failed: 必須チェックが失敗しました
title.denied_by: この変更は誰も承認できません（ルール {rule}）
title.waiting: "{id} は {owners} の回答待ちです"
title.nobody: "{id} に回答できる人がいません"
title.hold.packet: 説明欄に「{fields}」がありません
title.hold.draft_pull: ドラフトを解除するとオーナーに依頼します
title.hold.idle: オーナーに依頼するには /recheck とコメントしてください
title.expired_id: "{id} は回答がないまま期限が切れました"
title.reject: "{id} は {by} が却下しました"
title.changes: "{by} が変更をリクエストしました"
title.commit: このコミット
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

denied.lead: "**この変更は誰も承認できません。** 作成者は、次の箇所を取り除いたコミットをプッシュしてください。"
denied.secret: 本物のシークレットであれば、漏えいしたものとして失効させ、ブランチの履歴からも削除してください。シークレットでなければ、その行にコメントで `gitleaks:allow` と書くと、オーナーへの承認依頼に切り替わります。
denied.rule: この変更を禁止する承認ポリシーのほうが誤っている場合は、別のプルリクエストで `approval.yml` を変更してください。

fault.proposed: "**このプルリクエストの {path} には誤りがあります。** 作成者は修正してプッシュしてください。`approval-gate validate` を使うと、同じ検査を手元で実行できます。"
fault.repository: "**デフォルトブランチの {path} に誤りがあるため、すべてのプルリクエストがブロックされています。** このファイルの修正だけを含むプルリクエストを作成し、オーナーの承認を受けてください。修正内容は `approval-gate validate` で手元で確認できます。"
fault.organization: "**Organization の `.github` リポジトリにある {path} に誤りがあります。** そのリポジトリに書き込み権限のある人が修正してください。修正内容は `approval-gate validate` で手元で確認できます。そのあと `/recheck` とコメントしてください。"
fault.unreadable: "**このリポジトリには Organization の承認ポリシーが適用されますが、App から読み取れません。** Organization のオーナーは、App に `.github` リポジトリへのアクセスを許可してください。そのあと `/recheck` とコメントしてください。"
