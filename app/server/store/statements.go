package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	lru "github.com/hashicorp/golang-lru/v2"
	"modernc.org/sqlite"
)

const cachedStatements = 256

// openSQLite returns a pool whose connections keep their statements prepared, as pgx's do.
// SQLite would otherwise spend more time on parsing our queries and River's than on running them.
func openSQLite(dsn string) (*sql.DB, error) {
	connector, err := sqlite.NewConnector(dsn)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(cachingConnector{connector}), nil
}

type cachingConnector struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

var errDriverChanged = errors.New("the SQLite driver lacks a method that the statement cache needs")

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn, ok := opened.(sqliteConn)
	if !ok {
		return nil, errors.Join(errDriverChanged, opened.Close())
	}
	statements, err := lru.NewWithEvict(cachedStatements, func(_ string, statement sqliteStatement) { _ = statement.Close() })
	return &cachingConn{conn, statements}, err
}

// cachingConn cannot run a query while rows of that same query are still open.
type cachingConn struct {
	sqliteConn

	statements *lru.Cache[string, sqliteStatement]
}

func (c *cachingConn) statement(ctx context.Context, query string) (sqliteStatement, error) {
	if statement, ok := c.statements.Get(query); ok {
		return statement, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	statement, ok := prepared.(sqliteStatement)
	if !ok {
		return nil, errors.Join(errDriverChanged, prepared.Close())
	}
	c.statements.Add(query, statement)
	return statement, nil
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args)
}

func (c *cachingConn) Close() error {
	c.statements.Purge()
	return c.sqliteConn.Close()
}
