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
detail.long_line: 長すぎて検査できない行あり
detail.guard_file: ほかのコードを保護するとみられる名前のファイル
detail.removed: "{topic}を削除"
detail.weakened: "{topic}を弱める変更"
detail.added: "{topic}を追加"
detail.rewritten: "{topic}の移動または書き換え"
detail.changed: "{topic}に関わる行の変更"
why.old_line: "{why}（変更前の{line}行目）"
why.more: "{why}。このファイルのほか{n}件は省略"

topic.access_check: アクセス権の確認
topic.owner_filter: 本人のデータへの絞り込み
topic.csrf_check: CSRF 対策
topic.signature_check: 署名やトークンの検証
topic.escaping: エスケープやサニタイズ
topic.path_check: ファイルパスの検証
topic.upload_check: アップロードされたファイルの検証
topic.file_mode: ファイルのアクセス権の制限
topic.get_route: CSRF 対策の対象外になる GET のルート
topic.address_check: 接続先やリダイレクト先の検証
topic.rate_limit: レート制限
topic.size_limit: リクエストサイズの上限
topic.browser_protection: セキュリティヘッダーや Cookie の保護属性
topic.encryption: 暗号化、パスワードのハッシュ化、安全な乱数
topic.secret_filter: シークレットのマスク処理
topic.row_security: 行レベルセキュリティ
topic.explained_guard: コメントで攻撃への対策とされているコード
topic.safe_setting: 危険な機能を無効にしておく設定や確認
topic.xml_protection: XML 外部実体への対策
topic.tls_off: TLS やホストの検証を省く、または弱める設定
topic.guard_off: 保護を無効にする設定
topic.unverified_token: 検証なしでのトークンの読み取り
topic.open_origin: 任意のサイトやスクリプトを信頼する設定
topic.unescaped_html: エスケープされない HTML
topic.built_sql: 文字列から組み立てた SQL
topic.built_command: 文字列から実行するコマンドやコード
topic.unsafe_parser: コードの実行やファイルの読み取りを許すパーサー
topic.unchecked_input: リクエストの値をそのまま使うパスや接続先
topic.weak_crypto: 弱いハッシュ、暗号、乱数
topic.open_permissions: 広すぎる権限
topic.row_security_off: 行レベルセキュリティを解除する文
topic.text_direction: 文字の表示順を変える不可視文字
topic.data_loss: 保存済みデータを切り詰める、または上書きするおそれのある処理
topic.piped_installer: スクリプトをシェルに直接渡して実行する URL
topic.install_script: インストール時に実行されるスクリプト
topic.registry: パッケージの取得先レジストリ
topic.dependency_source: 依存パッケージの別の取得元
topic.test_sends: 新しい外部ホストに通信するテストコード
topic.test_or_lint_step: テストやリンターを実行する手順
topic.checks_off: テストやリンターを無効にする設定
topic.test_or_lint_settings: テスト、リンター、カバレッジの検査内容
topic.license: ライセンス
topic.access: アクセス権
topic.credentials: パスワード、鍵、暗号化
topic.untrusted_input: 信頼できない入力やコマンドの実行
topic.dropped_call: 値を安全にしていた可能性のある関数呼び出し
topic.validation: 不正な入力を拒否する確認
topic.money: 金額
topic.deleting_data: データの削除
topic.schema_removal: スキーマの一部を削除する、または型を変える処理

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
