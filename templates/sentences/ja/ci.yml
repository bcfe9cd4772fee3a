required.pending: "{name} は CI の完了を待っています。"
required.failed: "{name} が失敗しました。作成者は修正してプッシュするか、再実行してください。"
required.unproven: "{name} は満たされていません。CI は完了しましたが、テストの実行を示すチェックがありません。テストがスキップされた場合は、作成者がテストの走るコミットをプッシュしてください。テストを実行するチェックがある場合は、デフォルトブランチの `approval.yml` の `checks` の下に `unit_tests_pass: [\"NAME\"]` と書いてください。"
required.note.maintainer: ワークフローがメンテナーの承認を待っています。書き込み権限のある人が、このプルリクエストの **Approve workflows to run** で開始できます。
required.note.more_jobs: 該当するチェックは成功していますが、実行中のワークフローがジョブを追加する可能性があります。
required.note.unknown_workflow: 失敗した実行が新しい実行に置き換わっている場合は、失敗した実行そのものを再実行してください。それぞれがどのワークフローのものかを App が読み取れませんでした。読み取りには Actions（read）の権限が必要です。
required.production: "{name} が失敗しました。承認ポリシーにより、本番設定の変更を含んだままではマージできません。作成者がその変更を別のプルリクエストに分けるか、オーナーが `required_checks` を見直してください。"
required.preview: "有効にした場合は、{name} の成功も必要です。"
required.runs: 対象は {runs} です。
required.next: 結果はこのチェックに自動で反映されます。再判定するには `/recheck` とコメントしてください。
required.escape: 代わりにオーナーの判断を求めるには、作成者またはオーナーが `/reopen` とコメントしてください。
cause.no_tests: "CI は完了しましたが、テストの実行を示すチェックがないため、代わりにオーナーに確認します。テストを実行するチェックがある場合は、`approval.yml` の `checks` の下に `unit_tests_pass: [\"NAME\"]` と書いてください。"
