package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/approval-gate/approval-gate/app/reviewer"
)

// CountReviewer adds the reviewer's metrics, and returns the function that counts a reply. It is called once.
func (m *Metrics) CountReviewer() func(reviewer.Reply) {
	auto := promauto.With(m.registry)
	requests := auto.NewCounterVec(prometheus.CounterOpts{
		Name: "approval_gate_reviewer_requests_total", Help: "Requests to the reviewer, by result: pass, ask, or why there was no verdict.",
	}, []string{"result"})
	tokens := auto.NewCounterVec(prometheus.CounterOpts{
		Name: "approval_gate_reviewer_tokens_total", Help: "Tokens that the reviewer's API counted, by direction (input or output).",
	}, []string{"direction"})
	seconds := auto.NewHistogram(prometheus.HistogramOpts{
		Name: "approval_gate_reviewer_seconds", Help: "Time that a request to the reviewer took.", Buckets: prometheus.ExponentialBuckets(0.5, 2, 8),
	})
	return func(reply reviewer.Reply) {
		requests.WithLabelValues(string(reply.Result)).Inc()
		tokens.WithLabelValues("input").Add(float64(reply.InputTokens))
		tokens.WithLabelValues("output").Add(float64(reply.OutputTokens))
		seconds.Observe(reply.Took.Seconds())
	}
}
