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
