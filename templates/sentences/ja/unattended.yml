obstacle.heading: 自動でマージできない理由
obstacle.rule: "ルール {rule} にはオーナーの承認が必要です"
obstacle.unlisted_rule: "auto_approve の rules に {rule} がありません"
obstacle.unlisted_kind: "auto_approve の changes に {kind} がありません"
obstacle.no_kind: auto_approve の changes のどの種類にも当てはまりません
obstacle.any_size: "ルール {rule} に該当する変更は max_lines の対象外です"
obstacle.over_limit: "変更が{n}行あり、上限の{limit}行を超えています"
obstacle.share_of_limit: "変更は合計{total}行（このファイルは{n}行）で、上限の{limit}行を超えています"
concern.markup: 実行される可能性のあるマークアップが追加されています
concern.new_host: これまでになかったアドレスが追加されています
concern.fewer_tests: テストまたはアサーションが減っています
concern.dependency: パッチ更新やマイナー更新に収まらない依存関係の変更があります
concern.other_lines: バージョン番号以外も変更されています
concern.unreadable: 変更前の内容と比較できませんでした
concern.not_from_bot: バージョン固定の更新は、pin_update の指定があり、依存関係ボットのコミットである場合に限り対象です
concern.unwritten: まだ書かれていないため、種類と行数が分かりません
concern.vendored: 依存ライブラリのコードの複製です

step.heading: 依存関係
step.patch: パッチ
step.minor: マイナー
step.major: メジャー
step.downgrade: ダウングレード
step.unordered: 通常の更新ではありません
step.added: 新規
step.removed: 削除
step.source: 取得元の変更
step.checksum: 同じバージョンで内容が異なります
step.install_script: インストールスクリプトの追加
step.indirect: 間接的な更新
