# Example Prometheus alerts. They expect a scrape job named approval-gate.
groups:
  - name: approval-gate
    rules:
      - alert: ApprovalGateDown
        expr: absent(up{job="approval-gate"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of approval-gate is up.
          description: Start one. Until then new commits get no verdict, and a rejection cannot turn a green check red.

      - alert: ApprovalGateDatabaseDown
        expr: approval_gate_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read its database."
          description: Bring it back; no restart is needed, and a sweep makes up for the refused webhooks. A full disk can still be read, so watch /readyz too.

      - alert: ApprovalGateQueueStuck
        expr: max(approval_gate_queue_age_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Work has been due for {{ $value | humanizeDuration }}."
          description: Checks are out of date. Check the log, the database's load and the disk.

      - alert: ApprovalGateSlowVerdicts
        expr: histogram_quantile(0.95, sum by (le) (rate(approval_gate_webhook_to_verdict_seconds_bucket[15m]))) > 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "One verdict in twenty takes over {{ $value | humanizeDuration }}."
          description: GitHub is slow, or the queue is behind.

      - alert: ApprovalGateWorkFailing
        expr: |
          sum by (kind) (rate(approval_gate_work_total{result="error"}[15m]))
            / sum by (kind) (rate(approval_gate_work_total[15m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of tries at {{ $labels.kind }} work fail."
          description: They are retried. The log names the cause, and approval-gate doctor checks the App's permissions.

      - alert: ApprovalGateWebhooksRefused
        expr: |
          sum(rate(approval_gate_webhooks_total{code!~"2.."}[15m]))
            / sum(rate(approval_gate_webhooks_total[15m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Most webhooks are refused.
          description: For 400, check that GITHUB_APP_WEBHOOK_SECRET is the App's; for 503, the database. Meanwhile only the sweep updates checks.

      - alert: ApprovalGateBudgetLow
        expr: min by (installation, resource) (approval_gate_api_budget_remaining) < 500
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Installation {{ $labels.installation }} has {{ $value }} left of its hourly {{ $labels.resource }} budget."
          description: The rest is kept for taking greens away, and other work waits for GitHub's reset. A longer APPROVAL_GATE_SWEEP_INTERVAL spends less.
