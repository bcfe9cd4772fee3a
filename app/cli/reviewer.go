package cli

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/app/reviewer"
	"github.com/approval-gate/approval-gate/checks"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/verdict"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/templates/prompt"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// Reviewer asks the model for check and replay, and keeps its verdicts between runs.
type Reviewer struct {
	client *reviewer.Client
	// log is told of each request, and of a verdict that could not be kept.
	log   terminal.Screen
	usage terminal.ReviewerUsage
}

// NewReviewer fails if the settings name no API.
func NewReviewer(config reviewer.Config, log terminal.Screen) (*Reviewer, error) {
	client := reviewer.New(config)
	if client == nil {
		return nil, errors.New("--reviewer: set APPROVAL_GATE_REVIEWER_URL, such as http://localhost:11434/v1, and APPROVAL_GATE_REVIEWER_MODEL")
	}
	return &Reviewer{client: client, log: log}, nil
}

// Usage is what has been asked so far. It is nil for a nil Reviewer.
func (r *Reviewer) Usage() *terminal.ReviewerUsage {
	if r == nil {
		return nil
	}
	return &r.usage
}

// forecast is checks.Forecast, with the model's answer where the server would ask for it. A nil Reviewer asks nothing.
func (r *Reviewer) forecast(ctx context.Context, w *localgit.Workspace, snapshot checks.Snapshot, changes []policy.Change) (verdict.Verdict, error) {
	unasked := checks.Forecast(snapshot)
	request := unasked.Reviewer.Request
	if r == nil || request == nil {
		return unasked, nil
	}
	answer := opinion.Answer{Result: opinion.TooLarge}
	p, err := r.client.Prompt(ctx, request.Words, changes, w.Texts)
	if err == nil {
		answer = r.answer(ctx, p)
	} else if !errors.Is(err, prompt.ErrTooLarge) {
		return unasked, err
	}
	snapshot.Reviewer.Readings = []opinion.Reading{{Diff: request.Diff, Answer: answer}}
	return checks.Forecast(snapshot), ctx.Err()
}

func (r *Reviewer) answer(ctx context.Context, p prompt.Prompt) opinion.Answer {
	var kept opinion.Answer
	file, fileErr := r.fileFor(p)
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &kept) == nil && kept.IsVerdict() {
		r.usage.Kept++
		return kept
	}
	reply := r.client.Ask(ctx, p)
	r.usage.Requests++
	r.usage.InputTokens += reply.InputTokens
	r.usage.OutputTokens += reply.OutputTokens
	r.log.ReviewerReplied(r.usage, reply.Result, reply.Took, reply.Problem)
	if reply.IsVerdict() {
		if fileErr == nil {
			fileErr = keep(file, reply.Answer)
		}
		if fileErr != nil {
			r.log.VerdictNotKept(fileErr)
		}
	}
	return reply.Answer
}

// fileFor is outside the repository, so that no commit can bring a verdict with it.
func (r *Reviewer) fileFor(p prompt.Prompt) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	name := sha256.Sum256(fmt.Appendf(nil, "%q", []string{r.client.URL, r.client.Model, p.Instructions, p.Diff}))
	return filepath.Join(cache, "approval-gate", "reviewer", fmt.Sprintf("%x.json", name)), nil
}

func keep(file string, answer opinion.Answer) error {
	text, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}
