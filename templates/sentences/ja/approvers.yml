quorum.lead: "現在の承認：{list}。複数に該当する人の承認は、それぞれに数えられます。"
quorum.join: "、"
quorum.progress: "{owners} から{needed}件中{given}件"
quorum.short: "**{owners} で承認できる人が足りません。**"
quorum.ways_out: 承認者には書き込み権限が必要で、この変更に関わった人は承認できません。管理者が権限を付与するかチームに人を追加するか、別のプルリクエストで `approval.yml` の `approvers` を変更してください。そのあと `/recheck` とコメントしてください。
tier.escalated: "`escalate_after` の期間を過ぎたため、代理オーナーもコードオーナーに代わって回答できます。"

reminder.lead: "**リマインダー：このプルリクエストは回答待ちです。**"
reminder.answer: "{time} までに {approve} または {reject} とコメントしてください。"
escalation.lead: "**コードオーナーから期間内に回答がありませんでした。** 代理オーナーとして、代わりに回答できます。"

detail.label: プルリクエストにラベル {subject} が付いている
detail.title: プルリクエストのタイトルが該当
detail.base: マージ先が {subject}
detail.author: 作成者がルールに該当
detail.size: 対象ファイルの変更が{subject}行
denied.condition.label: "**ラベル {subject} により保留されています**（ルール {rule}）。先に進めるには、トリアージ以上の権限を持つ人がラベルを外してください。"
denied.condition.title: "**タイトルにより保留されています**（ルール {rule}）。先に進めるには、作成者がタイトルを編集してください。"
denied.condition.base: "**この変更は {subject} にマージできません**（ルール {rule}）。作成者がマージ先を変更するか、下記の禁止されたファイルを取り除いてください。"
denied.condition.author: "**この変更を行えない作成者が含まれています**（ルール {rule}）。下記の禁止されたファイルを取り除くか、別の人が新しいプルリクエストで変更してください。"
denied.condition.size: "**変更行数が多すぎます**（ルール {rule}）。作成者が小さなプルリクエストに分割してください。"
title.held.label: ラベル {subject} を外すまで保留（ルール {rule}）
title.held.title: タイトルを変更するまで保留（ルール {rule}）
