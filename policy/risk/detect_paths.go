package risk

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/lazy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

func (s *subject) isGovernance() bool {
	return slices.Contains(policy.ContractPaths(), s.path) || slices.Contains(policy.CodeownersPaths(), s.path)
}

func (s *subject) isAuth() bool {
	return handles(pathkind.Auth)(s) || s.kind.Is(pathkind.KeyStore) && !s.isGrowingTest() ||
		handles(pathkind.MaybeAuth)(s) && s.mayMention(authWord())
}

func (s *subject) isPayments() bool {
	return handles(pathkind.Payments)(s) || handles(pathkind.MaybePayments)(s) && s.mayMention(paymentWord())
}

// These show that a path word with several meanings has the risky one. They read lines in normal form.
var (
	authWord = lazy.Regexp(`\b(auth|jwt|bearer|expir|ttl|secret|refresh|revok|sign|verif|session|passw|scope|claim|login|user|admin|permi|role|` +
		`allow|deny|grant|access|can-activate|hash|crypt|cipher|random|private-key|credential)`)
	paymentWord = lazy.Regexp(`\b(amount|balance|pay|refund|price|fee|cent|currency|money|card|credit|debit|transfer|withdraw|deposit|fund|invoice|total|transaction)`)
	deployWord  = lazy.Regexp(`^(- ?)?(api-version|kind|spec|image|tag|replica[\w-]*|containers|namespace|resources|env|value|ports?|hosts?|memory|cpu|selector|volumes|patches)[:-]|-(port|name|path):|\{\{`)
)

// mayMention reports whether a line of the file's hunks matches. Text that was not read may.
func (s *subject) mayMention(words *regexp.Regexp) bool {
	return len(s.Hunks) == 0 || slices.ContainsFunc(s.Hunks, func(hunk policy.Hunk) bool {
		return slices.ContainsFunc(hunk, func(line policy.Line) bool { return words.MatchString(linerule.Normal(line.Text)) })
	})
}

func (s *subject) isCI() bool { return s.kind.Is(pathkind.CI) && !s.kind.Is(pathkind.Docs) }

func (s *subject) isDeleted() bool { return s.Operation == policy.Delete }

// isUnscanned passes over a deleted file, which brings no text with it.
func (s *subject) isUnscanned() bool {
	return s.Content == policy.Unscanned && !s.isDeleted()
}

func (s *subject) isOpaqueBinary() bool {
	return s.Content == policy.Binary && (!s.kind.Is(pathkind.Docs) || !s.kind.Is(pathkind.Image))
}

// isDocs leaves out pages and pictures that have gained code.
func (s *subject) isDocs() bool {
	canRun := s.kind.Is(pathkind.Image) || strings.HasSuffix(s.path, ".mdx")
	return s.kind.Is(pathkind.Docs) && (!canRun || !slices.ContainsFunc(s.Hunks, addsCode))
}

// addsCode finds a script or an MDX export outside the hunk's fenced examples.
func addsCode(hunk policy.Hunk) bool {
	fenced := false
	for _, line := range hunk {
		switch {
		case line.Kind == policy.Removed:
		case strings.HasPrefix(strings.TrimSpace(line.Text), "```"):
			fenced = !fenced
		case line.Kind == policy.Added && !fenced && (isExport(line.Text) || strings.Contains(strings.ToLower(line.Text), "<script")):
			return true
		}
	}
	return false
}

// isExport passes over the shell's export, as a hunk can start inside an example.
func isExport(line string) bool {
	rest, found := strings.CutPrefix(line, "export ")
	keyword, _, _ := strings.Cut(rest, " ")
	return found && slices.Contains([]string{"const", "let", "var", "function", "async", "default", "class"}, keyword)
}

func detectDeploy(s *subject) []policy.Finding {
	isTestCode := s.kind.Is(pathkind.Source|pathkind.Fixture) && s.isGrowingTest()
	if s.kind.Is(pathkind.Docs|pathkind.License) || isTestCode {
		return nil
	}
	if s.kind.Is(pathkind.Deploy) || s.kind.Is(pathkind.MaybeDeploy) && s.mayMention(deployWord()) {
		return []policy.Finding{{Risk: policy.High}}
	}
	if !s.kind.Is(pathkind.Config) || s.kind.Is(pathkind.Test|pathkind.Sample) {
		return nil
	}
	// Kubernetes and CloudFormation files go by any name.
	for _, hunk := range s.after {
		has := func(text string) bool { return strings.Contains(hunk.Text, text) }
		isManifest := has("apiVersion:") && has("kind:") && has("\nmetadata:") || has(" containers:\n") && has(" image: ")
		if isManifest || has("AWS::") && has("Type") {
			return []policy.Finding{{Risk: policy.High}}
		}
	}
	return nil
}

func detectFileMode(s *subject) []policy.Finding {
	switch {
	case s.OldMode == policy.ModeSymlink || s.NewMode == policy.ModeSymlink:
		return []policy.Finding{{Risk: policy.Medium, Detail: policy.DetailSymlink}}
	case s.OldMode == policy.ModeSubmodule || s.NewMode == policy.ModeSubmodule:
		return []policy.Finding{{Risk: policy.Medium, Detail: policy.DetailSubmodule}}
	case s.OldMode != "" && s.NewMode != "" && s.OldMode != s.NewMode:
		return []policy.Finding{{Risk: policy.Medium}}
	}
	return nil
}
