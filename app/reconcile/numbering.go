package reconcile

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/approval-gate/approval-gate/checks"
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

func (l *look) counter() *counter {
	stored, _ := l.numbered.LoadOrStore(l.repo.ID, &counter{})
	c, _ := stored.(*counter)
	return c
}

// checkNumbering looks, once for each repository and process, for ids in the
// App's comments beyond those that the database knows.
func (l *look) checkNumbering(ctx context.Context) error {
	c := l.counter()
	c.Lock()
	defer c.Unlock()
	if c.checked {
		return nil
	}
	app, err := l.App.Identity(ctx)
	if err != nil {
		return err
	}
	year := l.now().Year()
	since := slices.MaxFunc([]time.Time{time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), app.CreatedAt, l.repo.NumberedAt}, time.Time.Compare)
	highest, questions := 0, 0
	for body, err := range l.github.OwnComments(ctx, since.Add(-numberingMargin)) {
		if err != nil {
			return fmt.Errorf("look for ids in use: %w", err)
		}
		if marker, _ := checks.FindMarker(body); marker.Number(year) > 0 {
			highest, questions = max(highest, marker.Number(year)), questions+1
		}
		if questions == latestQuestions {
			break
		}
	}
	c.checked, c.year, c.number = true, year, highest
	return nil
}

// lastNumber returns the highest number in use in the year.
func (l *look) lastNumber(year int) int {
	last := 0
	if l.repo.IDYear == year {
		last = l.repo.IDNumber
	}
	if c := l.counter(); c.year == year {
		last = max(last, c.number)
	}
	return last
}
