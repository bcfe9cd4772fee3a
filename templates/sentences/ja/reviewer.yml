cause.reviewer_asked: レビュアー（言語モデル）が人の確認を求めました。このプルリクエストは、以降のコミットもオーナーが判断します。
cause.reviewer_failed: レビュアーの判定が得られなかったため、代わりにオーナーに確認します。
cause.no_write_access: このプルリクエストはレビュアーでは通せないため、オーナーに確認します。

reviewer.title.reading: レビュアーが差分を読んでいます
reviewer.title.draft: レビュー可能になるとレビュアーが差分を読みます
reviewer.title.not_asked: レビュアーが読む対象になります（プレビュー）

reviewer.wait.reading: レビュアー（言語モデル）が差分を読んでいます。1 分以内に、このチェックが成功するか、オーナーに確認が届きます。
reviewer.wait.checks: 必須チェックが成功すると、レビュアー（言語モデル）が差分を読みます。
reviewer.wait.draft: レビュアー（言語モデル）はドラフトを読みません。作成者は **Ready for review** にしてください。
reviewer.wait.not_asked: レビュアー（言語モデル）が確認は不要と判断した場合に限り、人の承認なしでマージできます。まだ問い合わせていません。

reviewer.earlier: "以前のコミットに対するレビュアーのモデル {model} の意見です（誤っていることがあります）:"
reviewer.http: "（HTTP {status}）"
reviewer.result.pass: レビュアーが差分を読み、人の確認は不要と判断しました。モデルは {model}、プロンプトのダイジェストは {prompt} です。
reviewer.result.ask: "レビュアーのモデル {model} の意見です（誤っていることがあります）:"
reviewer.result.no_write_access: レビュアーが読むのは、書き込み権限のある人による変更のうち、このリポジトリか作成者自身のフォークのブランチにあるものだけです。
reviewer.result.not_set_up: approval.yml はレビュアーを求めていますが、このサーバーには設定されていませんでした。今後の変更で使うには、運用者は `APPROVAL_GATE_REVIEWER_URL` と `APPROVAL_GATE_REVIEWER_MODEL` を設定してください。
reviewer.result.daily_limit: レビュアーへのリクエストが 1 日の上限に達しました。今後の変更のために、サーバーの運用者は `APPROVAL_GATE_REVIEWER_DAILY_LIMIT` で引き上げられます。
reviewer.result.too_large: 差分が大きすぎて、レビュアーは全体を読めません{http}。
reviewer.result.late: レビュアーが時間内に応答しませんでした。
reviewer.result.interrupted: レビュアーが応答する前にサーバーが停止しました。同じ差分を再び送ることはありません。
reviewer.result.unreachable: レビュアーに接続できませんでした。サーバーの運用者は `APPROVAL_GATE_REVIEWER_URL` を確認してください。
reviewer.result.unauthorized: レビュアーの API がキーを受け付けませんでした{http}。サーバーの運用者は `APPROVAL_GATE_REVIEWER_KEY` を確認してください。
reviewer.result.rate_limited: レビュアーの API がレート制限または利用枠の上限に達しています{http}。
reviewer.result.api_error: レビュアーの API がエラーを返しました{http}。
reviewer.result.refused: レビュアーのモデルが回答を拒否しました。
reviewer.result.cut_off: レビュアーの応答が途中で切れていました。
reviewer.result.malformed: レビュアーの応答が、求めた形式の JSON オブジェクトではありませんでした。
