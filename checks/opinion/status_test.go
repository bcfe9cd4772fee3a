package opinion_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/checks/authors"
	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/checks/pr"
)

func reading(diff string, age time.Duration, result opinion.Result) opinion.Reading {
	return opinion.Reading{Diff: diff, WantedAt: checkstest.Now().Add(-age), Answer: opinion.Answer{Result: result}}
}

func TestStatus(t *testing.T) {
	t.Parallel()
	request, now := opinion.Request{Diff: "head"}, checkstest.Now()
	ended := func(result opinion.Result) opinion.Status {
		return opinion.Status{Answer: opinion.Answer{Result: result}}
	}
	awaited := opinion.Status{Wait: opinion.ForAnswer, NextLook: now.Add(40 * time.Second)}
	for name, test := range map[string]struct {
		readings []opinion.Reading
		wait     opinion.Wait
		want     opinion.Status
	}{
		"a new diff is asked about":         {want: opinion.Status{Wait: opinion.ForAnswer, Request: &request}},
		"not while checks are waited for":   {wait: opinion.ForChecks, want: opinion.Status{Wait: opinion.ForChecks}},
		"a forecast says what it would ask": {wait: opinion.NotAsked, want: opinion.Status{Wait: opinion.NotAsked, Request: &request}},
		"another diff's pass is no answer": {
			readings: []opinion.Reading{reading("old", time.Hour, opinion.Pass)}, want: opinion.Status{Wait: opinion.ForAnswer, Request: &request},
		},
		"an answer is waited for": {readings: []opinion.Reading{reading("head", 10*time.Second, "")}, want: awaited},
		"but not for a minute":    {readings: []opinion.Reading{reading("head", time.Minute, "")}, want: ended(opinion.Late)},
		"a pass":                  {readings: []opinion.Reading{reading("head", time.Hour, opinion.Pass)}, want: ended(opinion.Pass)},
		"a pass waits for the answer on the commit before": {
			readings: []opinion.Reading{reading("old", 10*time.Second, ""), reading("head", time.Second, opinion.Pass)}, want: awaited,
		},
		"a failure does not": {
			readings: []opinion.Reading{reading("old", 10*time.Second, ""), reading("head", time.Second, opinion.Refused)}, want: ended(opinion.Refused),
		},
	} {
		assert.Equal(t, test.want, opinion.Facts{Readings: test.readings}.Status(request, test.wait, now), name)
	}
}

func TestTheFirstAskHoldsForLaterDiffs(t *testing.T) {
	t.Parallel()
	facts := opinion.Facts{Readings: []opinion.Reading{reading("a", 0, opinion.Late), reading("b", 0, opinion.Ask), reading("c", 0, opinion.Pass)}}
	assert.Equal(t, opinion.Answer{Result: opinion.Ask}, facts.FirstAsk("b"))
	assert.Equal(t, opinion.Answer{Result: opinion.Ask, Earlier: true}, facts.FirstAsk("c"))
	assert.Zero(t, opinion.Facts{Readings: facts.Readings[:1]}.FirstAsk("a"))
}

func TestByWriters(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		origin         opinion.Origin
		author, pusher string
		want           bool
	}{
		"a writer's branch":               {opinion.SameRepository, "writer", "", true},
		"a bot's branch":                  {opinion.SameRepository, "agent[bot]", "", true},
		"a branch that a reader proposes": {opinion.SameRepository, "stranger", "", false},
		"an author who was not read":      {opinion.SameRepository, "unread", "", false},
		"a writer's own fork":             {opinion.AuthorsFork, "writer", "lead", true},
		"to which a reader has pushed":    {opinion.AuthorsFork, "writer", "stranger", false},
		"a bot's fork":                    {opinion.AuthorsFork, "agent[bot]", "", false},
		"someone else's fork":             {opinion.OtherFork, "writer", "", false},
	} {
		people := authors.Authors{Author: checkstest.Person(test.author), Contributors: pr.People{}.With(checkstest.Person(test.pusher))}
		got, _ := opinion.Facts{Origin: test.origin}.ByWriters(people, checkstest.Facts())
		assert.Equal(t, test.want, got, name)
	}
}
