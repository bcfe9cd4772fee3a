refused: コマンド {command} は受け付けられませんでした。
refused.unconfirmed: コマンド {command} には、もう1つ手順が必要です。
refused.old_commit: コマンド {command} は記録しましたが、現在のコミットはブロックされません。
refused.whole_commit: "{command} により、現在のコミットをブロックしました。"
refused.review_only: このレビューは承認依頼への回答になっていません。
refused.review_unfit: このレビューは承認依頼への回答になっていません。
refused.who: 実行できるのは {owners} です。
reply.now: 現在の状況
reply.nothing: 回答待ちの承認依頼はありません。

reason.no_id: 承認依頼の ID が指定されていません。
reason.bad_id: ID または範囲のように見えますが、書き方が正しくない部分があります。
reason.empty_range: その範囲には、このアカウントが回答できる承認依頼がありません。
reason.misspelled: コマンド名の綴りが異なるため、何も実行していません。
reason.misplaced: コマンドは行頭かつコードの外に書いた場合にのみ有効なため、何も実行していません。
reason.too_many: 1件のコメントに書けるコマンドは100個まで、1つのコマンドに書ける ID は100個までです。異議はコミット全体に適用し、それ以外は実行していません。
reason.whole_commit: その ID はこのアカウントがここで回答できるものではないため、変更全体への異議として扱います。
reason.unknown_id: このプルリクエストの承認依頼に、その ID はありません。
reason.range_over_push: その範囲は直近のプッシュまたはベース変更より前から始まり、このプルリクエストにない ID で終わっているため、どの変更を確認したのかが分かりません。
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
reason.not_involved: 再確認を求められるのは、作成者、エージェントの依頼者、オーナーだけです。
reason.not_blocker: ブロックを解除できるのは、ブロックした本人または管理者だけです。
reason.not_on_call: このアカウントは、承認ポリシーの `break_glass` に含まれていません。
reason.blocked: このコミットには却下または分割の依頼があり、承認よりも優先されます。
reason.expired: この承認依頼は期限が切れています。
reason.closed: このプルリクエストはクローズされています。
reason.merged: このプルリクエストはマージ済みです。記録はそのまま残ります。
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
reason.standing_base: 別のベースブランチに対する継続承認です。
reason.break_glass_off: 承認ポリシーで緊急承認（break-glass）が許可されていません。

instead.id: 新しいコメントに {command} と書いてください。
instead.alone: 新しいコメントの先頭に、バッククォートなしで {command} と書いてください。
instead.fewer: 複数のコメントに分けるか、最初の ID と最後の番号を2つのドットでつないだ範囲で書いてください。
instead.merged: 変更を取り消すには、このプルリクエストの **Revert** を押してください。
instead.live: 下記の ID を使って、新しいコメントに {command} と書いてください。
instead.again: 新しいコメントにもう一度書いてください。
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
