package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/riverqueue/river/riverdriver"
)

// localDriver is a River driver whose notifications stay in this process, so that a commit
// wakes River's fetch at once. SQLite has no LISTEN, and PostgreSQL's does not pass a
// connection pooler. Other replicas find the jobs when they poll.
type localDriver struct {
	riverdriver.Driver[*sql.Tx]

	listener listener
}

func withLocalNotifications(driver riverdriver.Driver[*sql.Tx]) localDriver {
	const buffered = 64
	return localDriver{driver, make(listener, buffered)}
}

func (d localDriver) SupportsListener() bool     { return true }
func (d localDriver) SupportsListenNotify() bool { return false }

func (d localDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return d.listener
}

// fetch is a queue that has a job to start at a time; zero for now.
type fetch struct {
	queue string
	at    time.Time
}

// FetchAt has River look into a queue when a job in it is due, so that it need not poll often.
// A later time than shortTimer is left to the poll, and so is any while River is not listening.
func (db *DB) FetchAt(queue string, at time.Time) {
	const margin = 5 * time.Millisecond // for River's rounding of times
	if wait := time.Until(at); wait <= shortTimer {
		time.AfterFunc(wait+margin, func() {
			select {
			case db.driver.listener <- queue:
			default:
			}
		})
	}
}

// listener holds the names of queues that have new jobs.
type listener chan string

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
