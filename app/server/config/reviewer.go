package config

import (
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/approval-gate/approval-gate/app/reviewer"
)

// Reviewer returns the reviewer's settings, for commands that need nothing else.
func Reviewer(getenv func(string) string) (reviewer.Config, error) {
	r := &reader{getenv: getenv}
	return r.reviewer(), errors.Join(r.problems...)
}

func (r *reader) reviewer() reviewer.Config {
	const urlName, modelName = "APPROVAL_GATE_REVIEWER_URL", "APPROVAL_GATE_REVIEWER_MODEL"
	c := reviewer.Config{
		// Providers' manuals often show the whole endpoint.
		URL:        strings.TrimSuffix(r.url(urlName), "/chat/completions"),
		Model:      r.text(modelName),
		Key:        r.secret("APPROVAL_GATE_REVIEWER_KEY"),
		MaxBytes:   r.count("APPROVAL_GATE_REVIEWER_MAX_BYTES"),
		DailyLimit: r.count("APPROVAL_GATE_REVIEWER_DAILY_LIMIT"),
	}
	if root, _ := url.Parse(c.URL); root.User != nil || root.RawQuery != "" {
		r.fail(urlName, "give the API's root alone, such as http://localhost:11434/v1, and a key in APPROVAL_GATE_REVIEWER_KEY")
	}
	if c.URL != "" && c.Model == "" {
		r.fail(modelName, "set it to the model's name, or unset %s", urlName)
	}
	return c
}

// count is zero if the variable is not set.
func (r *reader) count(name string) int {
	value := r.text(name)
	number, err := strconv.ParseInt(value, 10, 32)
	if value != "" && (err != nil || number < 1) {
		r.fail(name, "%q is not a whole number from 1 up", value)
	}
	return int(number)
}
