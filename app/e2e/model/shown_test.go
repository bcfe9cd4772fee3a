package model_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file learns what each id stands for as an owner would: from the App's check and its comment.

// unknownPacket marks an id that only the check has shown, while the description was changing. Nobody answers it.
const unknownPacket = -1

var (
	headingPattern = regexp.MustCompile(`^(DQ-\d+-\d+) · (\w+) risk · (.*)`)
	filePattern    = regexp.MustCompile("(?m)^- `([^`]+)` · ")
	commitPattern  = regexp.MustCompile("Commit `(\\w+)` into `(\\w+)`")
	expiryPattern  = regexp.MustCompile(`Expires (\S+ \S+) UTC`)
	packetPattern  = regexp.MustCompile(`go test \./plan(\d)`)
	reportPattern  = regexp.MustCompile("(?s)```json\n(.*)\n```")
)

// readCheck learns the ids about files that a check shows before their comment does.
func (w *world) readCheck(body string) {
	var run struct {
		Name   string
		Output struct{ Text string }
	}
	var report struct {
		Pull      int `json:"pull_request"`
		Commit    string
		Decisions []struct {
			ID, Status, Risk, Kind string
			Files                  []string
		}
	}
	if json.Unmarshal([]byte(body), &run) != nil || !reportPattern.MatchString(run.Output.Text) {
		return
	}
	if err := json.Unmarshal([]byte(reportPattern.FindStringSubmatch(run.Output.Text)[1]), &report); err != nil {
		w.violate("a verdict that is not JSON: %v", err)
	}
	for _, shown := range report.Decisions {
		if shown.ID == "" || shown.Kind != "change" || len(shown.Files) == 0 || w.find(shown.ID) != nil {
			continue
		}
		w.note("    App shows %s in the check", shown.ID)
		d := w.firstShown(shown.ID, report.Pull-1, question(strings.ToUpper(shown.Risk[:1])+shown.Risk[1:]))
		d.head, d.files = w.commitNamed(report.Commit), strings.Join(slices.Sorted(slices.Values(shown.Files)), " ")
		if d.base = "main"; run.Name != checkName(d.base) {
			d.base = "release"
		}
		if d.question != low {
			d.packet = w.packetSinceQuiet(d.pull)
		}
		d.terms = d.underReviewer(w.reviewed, d.question)
		if shown.Status == "expired" {
			d.expires = time.Time{}
		}
	}
}

// packetSinceQuiet returns the one packet that the App can have judged since it last caught up.
func (h *history) packetSinceQuiet(pull int) int {
	packet := h.present().pulls[pull].packet
	for _, f := range slices.Backward(h.frames) {
		if f.pulls[pull].head != nil && f.pulls[pull].packet != packet {
			return unknownPacket
		}
		if f.quiet {
			break
		}
	}
	return packet
}

func (w *world) firstShown(id string, pull int, q question) *decision {
	now := w.clock.Now()
	d := &decision{id: id, pull: pull, question: q, posted: w.now(), shownAt: now, expires: now.Add(openFor)}
	d.proof = w.present().proof
	// A worker that was held up can show an older id after a newer one.
	w.decisions = append(w.decisions, d)
	slices.SortFunc(w.decisions, func(a, b *decision) int { return strings.Compare(a.id, b.id) })
	return d
}

func (w *world) commitNamed(sha string) *commit {
	at := slices.IndexFunc(w.commits, func(c *commit) bool { return sha != "" && strings.HasPrefix(c.sha, sha) })
	if at < 0 {
		w.violate("%q is no commit", sha)
		return w.root
	}
	return w.commits[at]
}

func (w *world) readComments() {
	for pull, request := range w.pulls {
		for _, comment := range request.AppComments() {
			if w.read[comment.ID] {
				continue
			}
			w.read[comment.ID] = true
			body := comment.Body()
			if !strings.Contains(body, "### DQ-") {
				_, text, _ := strings.Cut(body, "\n")
				w.note("    App says on #%d: %.150q", pull+1, text)
			}
			for section := range strings.SplitSeq(body, "### ") {
				if heading := headingPattern.FindStringSubmatch(section); heading != nil {
					w.note("    App posts on #%d: %s", pull+1, heading[0])
					w.readQuestion(heading[1], pull, question(heading[2]), section, body)
				}
			}
		}
	}
}

func (w *world) readQuestion(id string, pull int, q question, section, comment string) {
	d := w.find(id)
	if d == nil {
		d = w.firstShown(id, pull, q)
	} else if d.commented {
		w.violate("%s was posted twice", id)
	}
	d.commented = true
	if match := expiryPattern.FindStringSubmatch(section); match != nil {
		d.expires, _ = time.Parse("2006-01-02 15:04", match[1])
	} else if strings.Contains(section, " · expired") {
		d.expires = time.Time{}
	}
	if strings.Contains(section, "asked with `/ask`") {
		d.question, d.terms = asked, terms{}
		return
	}
	if strings.Contains(section, "after the fact") {
		d.question = afterwards
		w.tally["a review after the fact"]++
		return
	}
	commit := commitPattern.FindStringSubmatch(section)
	if commit == nil {
		w.violate("%s names no commit", id)
		return
	}
	var files []string
	for _, match := range filePattern.FindAllStringSubmatch(section, -1) {
		files = append(files, match[1])
	}
	slices.Sort(files)
	posted := terms{head: w.commitNamed(commit[1]), base: commit[2], files: strings.Join(files, " "), proof: d.proof}
	if match := packetPattern.FindStringSubmatch(comment); match != nil && q != low {
		posted.packet, _ = strconv.Atoi(match[1])
	}
	posted = posted.underReviewer(w.reviewed, q)
	if d.head != nil && d.packet != unknownPacket && (d.terms != posted || d.question != q) {
		w.violate("%s stands for one thing in the check and another in the comment", id)
	}
	d.terms = posted
}

func (w *world) approvalsShown(pull int) (count int) {
	for _, comment := range w.pulls[pull].AppComments() {
		count += strings.Count(comment.Body(), "Approved by")
	}
	return count
}
