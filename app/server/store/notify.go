package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/riverqueue/river/riverdriver"
)

// localDriver is a River driver whose notifications stay in this process, so that a commit
// wakes River's fetch at once. SQLite has no LISTEN, and PostgreSQL's does not pass a
// connection pooler. Other replicas find the jobs when they poll.
type localDriver struct {
	riverdriver.Driver[*sql.Tx]

	listener listener
}

func withLocalNotifications(driver riverdriver.Driver[*sql.Tx]) *localDriver {
	const buffered = 64
	return &localDriver{driver, make(listener, buffered)}
}

func (d *localDriver) SupportsListener() bool     { return true }
func (d *localDriver) SupportsListenNotify() bool { return false }

func (d *localDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.listener
}

// listener holds the names of queues that have new jobs.
type listener chan string

// notify never waits: if River is not listening, its next poll finds the jobs.
func (l listener) notify(queues []string) {
	for _, queue := range slices.Compact(slices.Sorted(slices.Values(queues))) {
		select {
		case l <- queue:
		default:
		}
	}
}

func (l listener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case queue := <-l:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, queue)}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (listener) Connect(context.Context) error          { return nil }
func (listener) Close(context.Context) error            { return nil }
func (listener) Ping(context.Context) error             { return nil }
func (listener) Listen(context.Context, string) error   { return nil }
func (listener) Unlisten(context.Context, string) error { return nil }
func (listener) Schema() string                         { return "" }
func (listener) SetAfterConnectExec(string)             {}
