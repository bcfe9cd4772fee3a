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

draft.title: "{risk}：オーナーに依頼する前に、説明欄への追記が必要です"
draft.call: "{people} この変更にはオーナーの承認が必要です。"
draft.body: 次の内容をプルリクエストの説明欄に貼り付けて記入してください。テンプレートのままの文、`N/A`、`TODO` は未記入とみなします。保存するとすぐにオーナーへ依頼します。
draft.done: 説明欄への追記は必要なくなりました。

unanswered.empty: "{field}：見出しの下に何も書かれていません。"
unanswered.placeholder: "{field}：{text} は回答とみなされません。"
unanswered.from_template: "{field}：{text} はテンプレートのままの文です。"
unanswered.too_short: "{field}：{text} は短すぎます。元に戻す手順を1文で書いてください。"
unanswered.only_risk: "{field}：{text} はリスクの説明で、元に戻す手順が書かれていません。"
unanswered.no_reference: "{field}：{text} には Issue の番号、キー、リンクのいずれもありません。"
