package storetest

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Server is a PostgreSQL server on loopback.
type Server struct {
	dir, address string
	// The remover removes the server once its input is closed, as it is at the end of this process.
	removerInput io.Closer
	remover      *exec.Cmd
}

// NewServer starts a server for this test alone, which it can stop and start.
// It skips the test where PostgreSQL is not installed.
func NewServer(tb testing.TB) *Server {
	tb.Helper()
	server := started(tb, launch)
	tb.Cleanup(func() {
		_ = server.removerInput.Close()
		require.NoError(tb, server.remover.Wait())
	})
	return server
}

// URL is the location of the server's own database.
func (s *Server) URL() string { return s.urlOf("postgres") }

// Stop ends the server without warning, as a crash would.
func (s *Server) Stop(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.control("stop", "--mode=immediate"))
}

// Start starts it again, with the same data and address.
func (s *Server) Start(tb testing.TB) {
	tb.Helper()
	require.NoError(tb, s.start())
}

func (s *Server) urlOf(database string) string {
	return "postgres://postgres@" + s.address + "/" + database + "?sslmode=disable"
}

func launch() (s *Server, err error) {
	s = &Server{}
	if s.address, err = freeAddress(); err != nil {
		return nil, err
	}
	// Made by the server's user, who cannot enter a test's own directory.
	dir, err := s.command("mktemp", "-d", "/tmp/approval-gate-postgres.XXXXXX").Output()
	if err != nil {
		return nil, fmt.Errorf("make PostgreSQL's directory: %w", err)
	}
	s.dir = string(dir[:len(dir)-1])
	s.remover = s.command("sh", "-c", `trap '' INT TERM HUP; read -r _; "$0" stop --mode=immediate; rm -rf "$PGDATA"`, pgCtl())
	if s.removerInput, err = s.remover.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.remover.Start(); err != nil {
		return nil, err
	}
	if err := s.control("init", "-o", "--username=postgres --auth=trust --no-sync --no-locale --encoding=UTF8"); err != nil {
		return nil, err
	}
	return s, s.start()
}

func (s *Server) start() error {
	host, port, _ := net.SplitHostPort(s.address)
	return s.control("start", "--log", filepath.Join(s.dir, "log.txt"), "-o",
		"-h "+host+" -p "+port+" -k '' -c fsync=off -c full_page_writes=off -c max_connections=400")
}

func (s *Server) control(args ...string) error {
	if output, err := s.command(append([]string{pgCtl()}, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("pg_ctl %v: %w: %s", args, err, output)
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

// pgCtl is the path of pg_ctl, or "" if there is none.
var pgCtl = sync.OnceValue(func() string {
	path, _ := exec.LookPath("pg_ctl")
	if paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); path == "" && len(paths) > 0 {
		return paths[len(paths)-1]
	}
	return path
})

// started returns what start does, or skips the test where PostgreSQL is not installed.
func started(tb testing.TB, start func() (*Server, error)) *Server {
	tb.Helper()
	if pgCtl() == "" {
		tb.Skip("PostgreSQL is not installed: no pg_ctl on PATH or in /usr/lib/postgresql")
	}
	server, err := start()
	require.NoError(tb, err)
	return server
}

func freeAddress() (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
