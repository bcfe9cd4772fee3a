package risk

import (
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/hosts"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

func detectNetwork(s *subject) []policy.Finding {
	style, isProduction := s.addressStyle()
	if !isProduction {
		return nil
	}
	var findings []policy.Finding
	var known map[string]bool
	for _, hunk := range s.after {
		if !hosts.Mentions(hunk.Text) {
			continue
		}
		for at, host := range hosts.Called(hunk.Code(s.path), style) {
			line := hunk.LineAt(at)
			if !line.Changed {
				continue
			}
			if known == nil {
				known = hostsCalledBefore(s.Change, s.path, style)
			}
			if !known[host] {
				known[host] = true
				findings = append(findings, policy.Finding{Risk: policy.High, Line: line.Number, Excerpt: hunk.WholeLines(at, at), Subject: host})
			}
		}
	}
	return findings
}

func (s *subject) addressStyle() (style hosts.Style, isProduction bool) {
	switch {
	case s.kind.Is(pathkind.Test | pathkind.TestSetup | pathkind.Docs | pathkind.Sample | pathkind.Fixture | pathkind.Dependencies | pathkind.CI):
		return 0, false
	case s.kind.Is(pathkind.Source):
		return hosts.InStrings, true
	case s.kind.Is(pathkind.Script):
		return hosts.InCommands, true
	}
	return hosts.InSettings, s.kind.Is(pathkind.Config) && !s.kind.Is(pathkind.Reference)
}

func hostsCalledBefore(change *policy.Change, path string, style hosts.Style) map[string]bool {
	known := map[string]bool{}
	for _, hunk := range side(change, policy.Removed) {
		for _, host := range hosts.Called(hunk.Code(path), style) {
			known[host] = true
		}
	}
	return known
}
