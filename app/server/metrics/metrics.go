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

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/verdict"
)

const scrapeTimeout = 5 * time.Second

// Metrics are one server's.
type Metrics struct {
	registry *prometheus.Registry
	webhooks *prometheus.CounterVec
	tries    *prometheus.CounterVec
	checks   *prometheus.CounterVec
	latency  prometheus.Histogram
	budget   *prometheus.GaugeVec
}

// New returns metrics that read the queue and the decisions from db when scraped.
func New(db *store.DB, now func() time.Time) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), newStored(db, now))
	auto := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		registry: registry,
		webhooks: counter("approval_gate_webhooks_total", "Webhooks answered, by HTTP status.", "code"),
		tries:    counter("approval_gate_work_total", "Tries at a piece of work, by kind and result (ok or error).", "kind", "result"),
		checks:   counter("approval_gate_checks_published_total", "Check runs written, by conclusion.", "conclusion"),
		latency: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "approval_gate_webhook_to_verdict_seconds", Help: "Time from a webhook to the check run it led to.",
			Buckets: prometheus.ExponentialBuckets(0.1, 2, 12),
		}),
		budget: auto.NewGaugeVec(prometheus.GaugeOpts{
			Name: "approval_gate_api_budget_remaining", Help: "What is left of an installation's hourly GitHub budget.",
		}, []string{"installation", "resource"}),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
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

// stored reports what the database holds, which is the same for every replica.
type stored struct {
	db                        *store.DB
	now                       func() time.Time
	up, depth, age, decisions *prometheus.Desc
}

func newStored(db *store.DB, now func() time.Time) stored {
	return stored{
		db: db, now: now,
		up:        prometheus.NewDesc("approval_gate_database_up", "1 if the database could be read for this scrape.", nil, nil),
		depth:     prometheus.NewDesc("approval_gate_queue_depth", "Pieces of work that are due or running.", nil, nil),
		age:       prometheus.NewDesc("approval_gate_queue_age_seconds", "How long the oldest of them has been due.", nil, nil),
		decisions: prometheus.NewDesc("approval_gate_decisions", "Decisions of open pull requests, by status.", []string{"status"}, nil),
	}
}

func (s stored) Describe(into chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{s.up, s.depth, s.age, s.decisions} {
		into <- desc
	}
}

func (s stored) Collect(into chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		into <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	backlog, backlogErr := s.db.Backlog(ctx, s.now())
	counts, countErr := s.db.CountOpenDecisions(ctx)
	if backlogErr != nil || countErr != nil {
		gauge(s.up, 0)
		return
	}
	age := 0.0
	if backlog.Count > 0 {
		age = max(s.now().Sub(backlog.Oldest).Seconds(), 0) // another replica's clock may be ahead
	}
	gauge(s.up, 1)
	gauge(s.depth, float64(backlog.Count))
	gauge(s.age, age)
	for _, count := range counts {
		gauge(s.decisions, float64(count.Count), string(count.Status))
	}
}
