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
rule.protection: 保護の解除、または危険な処理の追加
rule.supply_chain: コードの取得元やインストール時の処理の変更
rule.sensitive: 注意が必要なコードの変更
rule.license: ライセンスやセキュリティポリシーの変更
rule.possible_secret: シークレットの可能性がある値の追加
rule.low_risk_files: 承認ポリシーで低リスクに指定されたパス
rule.medium_risk_files: 承認ポリシーで中リスクに指定されたパス
rule.high_risk_files: 承認ポリシーで高リスクに指定されたパス
why.custom: 承認ポリシーのルールに該当
why.rule: "{why}（ルール {rule}）"
why.detail: "{why}。{detail}"
detail.missing_where: "`WHERE` がないため、全行が対象になります"
detail.allowed_secret: "`gitleaks:allow` の指定あり"
detail.skipped_test: スキップされるテストあり
detail.symlink: シンボリックリンク
detail.submodule: サブモジュール
detail.unread: 内容を読み取れなかったため、該当するものとして扱います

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
question.protection: 保護を弱めるおそれのあるこの変更をマージしてよいですか？
question.supply_chain: このコードの取得元やインストール時の処理は信頼できますか？
question.possible_secret: この値は、公開しても問題ないものですか？
question.high_risk_files: 高リスクのパスへのこの変更をマージしてよいですか？
