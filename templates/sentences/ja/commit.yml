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
ungated.title: このチェックの対象外：ベースブランチが approval.yml の branches にありません
ungated.summary: このプルリクエストのベースブランチ {base} は、デフォルトブランチではなく、`approval.yml` の `branches` にも含まれていません。そのため、判定は `approval-gate` ではなくチェック {check} に表示されます。このブランチで `approval-gate` が必須の場合は、デフォルトブランチの `approval.yml` の `branches` に追加するか、ベースブランチを変更してください。
