package storetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var errNotInstalled = errors.New("PostgreSQL is not installed: no pg_ctl on PATH or in /usr/lib/postgresql")

// Server is a PostgreSQL server on loopback.
type Server struct {
	pgCtl, dir, address string
	// Closing lifeline, as the end of the process does, has janitor remove the server.
	lifeline io.Closer
	janitor  *exec.Cmd
}

// NewServer starts a server for this test alone, which it can stop and start.
// It skips the test where PostgreSQL is not installed.
func NewServer(tb testing.TB) *Server {
	tb.Helper()
	server, err := launch()
	requireLaunched(tb, err)
	tb.Cleanup(func() {
		_ = server.lifeline.Close()
		require.NoError(tb, server.janitor.Wait())
	})
	return server
}

// URL is the location of the server's own database.
func (s *Server) URL() string { return s.urlOf("postgres") }

// Stop ends the server without warning, as a crash would.
func (s *Server) Stop(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.run(s.pgCtl, "stop", "--mode=immediate"))
}

// Start starts it again, with the same data and address.
func (s *Server) Start(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.start())
}

func (s *Server) urlOf(database string) string {
	return "postgres://postgres@" + s.address + "/" + database + "?sslmode=disable"
}

func requireLaunched(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, errNotInstalled) {
		tb.Skip(err)
	}
	require.NoError(tb, err)
}

func launch() (*Server, error) {
	pgCtl, err := findPgCtl()
	if err != nil {
		return nil, err
	}
	s := &Server{pgCtl: pgCtl}
	if s.address, err = freeAddress(); err != nil {
		return nil, err
	}
	// Made by the server's user, who cannot enter a test's own directory.
	dir, err := s.command("mktemp", "-d", "/tmp/approval-gate-postgres.XXXXXX").Output()
	if err != nil {
		return nil, fmt.Errorf("make PostgreSQL's directory: %w", err)
	}
	s.dir = string(dir[:len(dir)-1])
	s.janitor = s.command("sh", "-c", `trap '' INT TERM HUP; read -r _; "$0" stop --mode=immediate; rm -rf "$PGDATA"`, pgCtl)
	if s.lifeline, err = s.janitor.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.janitor.Start(); err != nil {
		return nil, err
	}
	if err := s.run(pgCtl, "init", "-o", "--username=postgres --auth=trust --no-sync --no-locale --encoding=UTF8"); err != nil {
		return nil, err
	}
	return s, s.start()
}

func (s *Server) start() error {
	host, port, _ := net.SplitHostPort(s.address)
	return s.run(s.pgCtl, "start", "--log", filepath.Join(s.dir, "log.txt"), "-o",
		"-h "+host+" -p "+port+" -k '' -c fsync=off -c full_page_writes=off -c max_connections=400")
}

func (s *Server) run(args ...string) error {
	if output, err := s.command(args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w: %s", args, err, output)
	}
	return nil
}

// command runs as the postgres user if this is root, whom PostgreSQL refuses.
func (s *Server) command(args ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		args = slices.Concat([]string{"setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"}, args)
	}
	command := exec.CommandContext(context.Background(), args[0], args[1:]...)
	command.Dir = "/"
	command.Env = append(os.Environ(), "PGDATA="+s.dir)
	return command
}

func findPgCtl() (string, error) {
	if path, err := exec.LookPath("pg_ctl"); err == nil {
		return path, nil
	}
	if paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); len(paths) > 0 {
		return paths[len(paths)-1], nil
	}
	return "", errNotInstalled
}

func freeAddress() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
