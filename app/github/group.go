package github

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Group is an [errgroup.Group] in which a panic is an error, so that it fails one call and not the process.
type Group struct{ *errgroup.Group }

// NewGroup returns a group, and a context that ends at the group's first error.
func NewGroup(ctx context.Context) (Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return Group{group}, ctx
}

// Go runs a task in a new goroutine.
func (g Group) Go(task func() error) {
	g.Group.Go(func() error { return panicAsError(task) })
}

func panicAsError(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return task()
}

// readInto runs a read in the group, and stores its result in the target.
func readInto[T any](group Group, target *T, read func() (T, error)) {
	group.Go(func() (err error) {
		*target, err = read()
		return err
	})
}

// allAtOnce is the limit with which [ReadEach] starts every read together.
const allAtOnce = -1

// ReadEach reads something for each item, up to atOnce at a time. The results are in the order of the items.
func ReadEach[T, R any](ctx context.Context, items []T, atOnce int, read func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, ctx := NewGroup(ctx)
	group.SetLimit(atOnce)
	for i, item := range items {
		readInto(group, &results[i], func() (R, error) { return read(ctx, item) })
	}
	return results, group.Wait()
}
