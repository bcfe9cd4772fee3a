package ci

import (
	"regexp"
	"slices"
	"strings"
)

var (
	camelCase   = regexp.MustCompile(`([a-z])([A-Z])`)
	separators  = regexp.MustCompile(`[-_./:]`)
	conjunction = regexp.MustCompile(`\band\b|[&+,]`)
	testWord    = regexp.MustCompile(`\b((unit|py|vi|mini|nex|go|doc|c)?tests?\d*|testing|testsuite|unit|e2e|r?specs|rspec|jest|mocha|(php|j|n|x)unit|tox|cypress|playwright)\b|テスト`)
	// otherWork is what a job may do to tests, or to a test system, without running any.
	otherWork = regexp.MustCompile(`\b(label\w*|triage|lint\w*|format|deploy\w*|publish\w*|plan|title|skip\w*|no|without|setup|prepare)\b`)
)

// namesTests reports whether a check's name says that it runs tests, as "test (linux)" and "lint-and-test" do.
func namesTests(name string) bool {
	words := separators.ReplaceAllString(strings.ToLower(camelCase.ReplaceAllString(name, "$1 $2")), " ")
	job, matrix, _ := strings.Cut(words, "(")
	tasks := conjunction.Split(job, -1)
	if !otherWork.MatchString(job) {
		tasks = append(tasks, matrix)
	}
	return slices.ContainsFunc(tasks, func(task string) bool { return testWord.MatchString(task) && !otherWork.MatchString(task) })
}
