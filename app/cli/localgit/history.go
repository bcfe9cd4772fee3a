package localgit

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

// rebaseSeconds is the most that lies between two commits of one rebase.
const rebaseSeconds = 2

// Merge is what one pull request brought to a branch: a merge commit, a squashed
// or pushed commit, or a run of rebased ones.
type Merge struct {
	// Commit is the branch's tip after it, and Before the tip before.
	Commit, Before string
	Subject        string
	At             time.Time
	// Commits has an Author wherever an address names a GitHub account.
	Commits []pr.Commit
}

// logEntry is one commit as rev-list prints it with logFormat.
type logEntry struct {
	id                    string
	parents               []string
	author, committer     string
	authored, committedAt int64
	subject               string
}

const logFormat = "--format=%H%x00%P%x00%ae%x00%ce%x00%at%x00%ct%x00%s"

var (
	squashedSubject = regexp.MustCompile(`\(#\d+\)$`)
	accountAddress  = regexp.MustCompile(`^(?:\d+\+)?(.+)@users\.noreply\.github\.com$`)
)

// Merges returns up to count of a branch's latest merges, newest first, and its name.
// With no branch asked for they are the default branch's, or failing that HEAD's.
func (w *Workspace) Merges(ctx context.Context, asked string, count int) (branch string, merges []Merge, err error) {
	if !w.IsRepository() {
		return "", nil, ErrNoRepository
	}
	found, err := w.findBases(ctx, asked)
	if err != nil {
		return "", nil, err
	}
	var newer logEntry
	err = w.log(ctx, []string{"--first-parent", "--ignore-missing", cmp.Or(found.base.Commit, "HEAD"), "--"}, func(entry logEntry) error {
		switch {
		case len(entry.parents) == 0: // the first commit, or where a shallow clone ends
			return errEnough
		case len(merges) > 0 && entry.wasRebasedWith(newer):
			last := &merges[len(merges)-1]
			last.Before, last.Commits = entry.parents[0], append(last.Commits, entry.commit())
		case len(merges) == count:
			return errEnough
		default:
			merges = append(merges, entry.merge())
		}
		newer = entry
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	return cmp.Or(found.base.Name, "HEAD"), merges, w.findMergedCommits(ctx, merges)
}

// wasRebasedWith recognises neighbours that were written earlier and committed in one go.
func (e logEntry) wasRebasedWith(newer logEntry) bool {
	rebased := func(e logEntry) bool {
		return len(e.parents) == 1 && e.authored < e.committedAt && !squashedSubject.MatchString(e.subject)
	}
	gap := newer.committedAt - e.committedAt
	return rebased(e) && rebased(newer) && e.committer == newer.committer && e.author == newer.author && 0 <= gap && gap <= rebaseSeconds
}

func (e logEntry) merge() Merge {
	merge := Merge{Commit: e.id, Before: e.parents[0], Subject: e.subject, At: time.Unix(e.committedAt, 0).UTC()}
	if len(e.parents) == 1 { // findMergedCommits finds those of a merge commit
		merge.Commits = []pr.Commit{e.commit()}
	}
	return merge
}

func (e logEntry) commit() pr.Commit {
	commit := pr.Commit{SHA: pr.SHA(e.id)}
	if account := accountAddress.FindStringSubmatch(e.author); account != nil {
		commit.Author = pr.Person{Login: account[1], Bot: strings.HasSuffix(account[1], "[bot]")}
	}
	return commit
}

// findMergedCommits gives each merge commit the commits that it was the first to bring in.
func (w *Workspace) findMergedCommits(ctx context.Context, merges []Merge) error {
	if !slices.ContainsFunc(merges, func(m Merge) bool { return m.Commits == nil }) {
		return nil
	}
	unclaimed := map[string]logEntry{}
	err := w.log(ctx, []string{merges[0].Commit, "^" + merges[len(merges)-1].Before, "--"}, func(entry logEntry) error {
		unclaimed[entry.id] = entry
		return nil
	})
	for i := range slices.Backward(merges) {
		merge, isMergeCommit := &merges[i], merges[i].Commits == nil
		for pending := []string{merge.Commit}; len(pending) > 0; pending = pending[1:] {
			if entry, found := unclaimed[pending[0]]; found {
				delete(unclaimed, entry.id)
				pending = append(pending, entry.parents...)
				if isMergeCommit && entry.id != merge.Commit {
					merge.Commits = append(merge.Commits, entry.commit())
				}
			}
		}
	}
	return err
}

func (w *Workspace) log(ctx context.Context, arguments []string, visit func(logEntry) error) error {
	cmd := w.git(ctx, append([]string{"rev-list", "--encoding=UTF-8", logFormat}, arguments...)...)
	return stream(cmd, func(output io.Reader) error {
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, math.MaxInt) // a subject may be of any length
		for lines.Scan() {
			fields := strings.SplitN(lines.Text(), "\x00", 7)
			if len(fields) < 7 {
				continue // the "commit ID" line before each entry
			}
			// Git prints nothing for a broken date, which then counts as 1970.
			authored, _ := strconv.ParseInt(fields[4], 10, 64)
			committed, _ := strconv.ParseInt(fields[5], 10, 64)
			if err := visit(logEntry{fields[0], strings.Fields(fields[1]), fields[2], fields[3], authored, committed, fields[6]}); err != nil {
				return err
			}
		}
		return lines.Err()
	})
}

// EachChange hands visit what each of one or more merges changed, in order. One git
// process serves them all, and only one merge is in memory at a time.
func (w *Workspace) EachChange(ctx context.Context, merges []Merge, visit func(Merge, []policy.Change) error) error {
	var pairs strings.Builder
	for _, merge := range merges {
		fmt.Fprintln(&pairs, merge.Commit, merge.Before)
	}
	cmd := w.git(ctx, diffArguments("diff-tree", "--stdin", "--always", "-r")...)
	cmd.Stdin = strings.NewReader(pairs.String())
	return stream(cmd, func(output io.Reader) error {
		diffs := unidiff.NewStream(output)
		if _, err := diffs.Until(merges[0].Commit); err != nil {
			return err
		}
		for i, merge := range merges {
			var next string
			if i+1 < len(merges) {
				next = merges[i+1].Commit
			}
			changes, err := diffs.Until(next)
			if err != nil {
				return err
			}
			if err := visit(merge, changes); err != nil {
				return err
			}
		}
		return nil
	})
}
