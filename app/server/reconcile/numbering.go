package reconcile

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/notice"
)

const (
	// A question can be posted after later ones, so the highest id is looked for
	// among this many of the latest, and from a while before the counter's time.
	latestQuestions = 50
	numberingMargin = time.Hour
)

// counter is the highest id number that this process knows to be in use, which
// a lost or restored database may not.
type counter struct {
	sync.Mutex

	checked      bool
	year, number int
}

func (r *reconciler) counter(repository int64) *counter {
	stored, _ := r.numbered.LoadOrStore(repository, &counter{})
	return stored.(*counter)
}

// noteUsed notes that the number is in use.
func (c *counter) noteUsed(year, number int) {
	c.Lock()
	defer c.Unlock()
	if year != c.year || number > c.number {
		c.year, c.number = year, number
	}
}

// checkNumbering looks, once for each repository and process, for ids in the
// App's comments beyond those that the database knows.
func (r *reconciler) checkNumbering(ctx context.Context, repo store.Repository) error {
	c := r.counter(repo.ID)
	c.Lock()
	defer c.Unlock()
	if c.checked {
		return nil
	}
	app, err := r.App.Identity(ctx)
	if err != nil {
		return err
	}
	year := r.now().Year()
	since := slices.MaxFunc([]time.Time{time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), app.CreatedAt}, time.Time.Compare)
	if repo.IDYear == year {
		since = repo.NumberedAt
	}
	highest, questions := 0, 0
	for body, err := range r.App.Repository(onGitHub(repo)).OwnComments(ctx, since.Add(-numberingMargin)) {
		if err != nil {
			return fmt.Errorf("look for ids in use: %w", err)
		}
		if marker, _ := notice.FindMarker(body); marker.Number(year) > 0 {
			highest, questions = max(highest, marker.Number(year)), questions+1
		}
		if questions == latestQuestions {
			break
		}
	}
	c.checked, c.year, c.number = true, year, highest
	return nil
}

// checkNumberingIfPossible makes do with the number in the database if GitHub keeps denying the read.
func (j *job) checkNumberingIfPossible(ctx context.Context) error {
	err := j.checkNumbering(ctx, j.repo)
	if !j.unavailable(err) {
		return err
	}
	zerolog.Ctx(ctx).Warn().Err(err).Msg("ids follow on from the database alone")
	c := j.counter(j.repo.ID)
	c.Lock()
	defer c.Unlock()
	c.checked = true
	return nil
}

// lastNumber returns the highest number in use in the year.
func (e *evaluation) lastNumber(year int) int {
	last := 0
	if e.repo.IDYear == year {
		last = e.repo.IDNumber
	}
	c := e.counter(e.repo.ID)
	c.Lock()
	defer c.Unlock()
	if c.year == year {
		last = max(last, c.number)
	}
	return last
}
