// Package metrics counts what an operator watches, for Prometheus.
package metrics

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

const scrapeTimeout = 5 * time.Second

// Metrics are one server's. The Handler serves them.
type Metrics struct {
	http.Handler

	webhooks, tries, checks, requests, tokens *prometheus.CounterVec
	latency, replyTime                        prometheus.Histogram
	budget                                    *prometheus.GaugeVec
}

// New returns metrics that read the queue and the decisions from db when scraped.
func New(db *store.DB, now func() time.Time) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), stored{db, now})
	auto := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64) prometheus.Histogram {
		return auto.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	return &Metrics{
		Handler:   promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		webhooks:  counter("approval_gate_webhooks_total", "Webhooks answered, by HTTP status.", "code"),
		tries:     counter("approval_gate_work_total", "Tries at a piece of work, by kind and result (ok or error).", "kind", "result"),
		checks:    counter("approval_gate_checks_published_total", "Check runs written, by conclusion.", "conclusion"),
		requests:  counter("approval_gate_reviewer_requests_total", "Requests to the reviewer, by result: pass, ask, or why there was no verdict.", "result"),
		tokens:    counter("approval_gate_reviewer_tokens_total", "Tokens that the reviewer's API counted, by direction (input or output).", "direction"),
		latency:   histogram("approval_gate_webhook_to_verdict_seconds", "Time from a webhook to the check run it led to.", prometheus.ExponentialBuckets(0.1, 2, 12)),
		replyTime: histogram("approval_gate_reviewer_seconds", "Time that a request to the reviewer took.", prometheus.ExponentialBuckets(0.5, 2, 8)),
		budget: auto.NewGaugeVec(prometheus.GaugeOpts{
			Name: "approval_gate_api_budget_remaining", Help: "What is left of an installation's hourly GitHub budget.",
		}, []string{"installation", "resource"}),
	}
}

// CountWebhooks counts the handler's answers.
func (m *Metrics) CountWebhooks(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerCounter(m.webhooks, next)
}

// Tried counts a try at a piece of work.
func (m *Metrics) Tried(kind store.Kind, err error) {
	result := "ok"
	if err != nil {
		result = "error"
	}
	m.tries.WithLabelValues(string(kind), result).Inc()
}

// Published counts a check run, and times it if a webhook led to it.
func (m *Metrics) Published(conclusion verdict.Conclusion, cause store.Cause, now time.Time) {
	m.checks.WithLabelValues(string(conclusion)).Inc()
	if cause.Delivery != "" {
		m.latency.Observe(now.Sub(cause.At).Seconds())
	}
}

// Budget records what GitHub says is left.
func (m *Metrics) Budget(installation int64, resource string, remaining int) {
	m.budget.WithLabelValues(strconv.FormatInt(installation, 10), resource).Set(float64(remaining))
}

// Replied counts a request to the reviewer.
func (m *Metrics) Replied(reply reviewer.Reply) {
	m.requests.WithLabelValues(string(reply.Result)).Inc()
	m.tokens.WithLabelValues("input").Add(float64(reply.InputTokens))
	m.tokens.WithLabelValues("output").Add(float64(reply.OutputTokens))
	m.replyTime.Observe(reply.Took.Seconds())
}

// stored reports what the database holds, which is the same for every replica.
type stored struct {
	db  *store.DB
	now func() time.Time
}

// Describe names nothing: Collect describes each metric as it reports it.
func (stored) Describe(chan<- *prometheus.Desc) {}

func (s stored) Collect(into chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		into <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	}
	const upName, upHelp = "approval_gate_database_up", "1 if the database could be read for this scrape."
	backlog, backlogErr := s.db.Backlog(ctx, s.now())
	counts, countErr := s.db.CountOpenDecisions(ctx)
	if backlogErr != nil || countErr != nil {
		gauge(upName, upHelp, 0, nil)
		return
	}
	age := 0.0
	if backlog.Count > 0 {
		age = max(s.now().Sub(backlog.Oldest).Seconds(), 0) // another replica's clock may be ahead
	}
	gauge(upName, upHelp, 1, nil)
	gauge("approval_gate_queue_depth", "Pieces of work that are due or running.", float64(backlog.Count), nil)
	gauge("approval_gate_queue_age_seconds", "How long the oldest of them has been due.", age, nil)
	for _, count := range counts {
		gauge("approval_gate_decisions", "Decisions of open pull requests, by status.", float64(count.Count), prometheus.Labels{"status": string(count.Status)})
	}
}
