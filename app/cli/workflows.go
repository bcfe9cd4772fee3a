package cli

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// workflow is what init needs of a GitHub Actions workflow.
type workflow struct {
	On   yaml.Node
	Jobs map[string]job
}

type job struct {
	Name, If, Uses string
	Strategy       struct{ Matrix yaml.Node }
	Steps          []struct{ Run, Uses string }
}

// frequency is how many of a repository's pull requests run something.
type frequency int

const (
	never frequency = iota
	sometimes
	mostly // all but those that change only ignored paths
	always
)

// testJob is a job that runs tests.
type testJob struct {
	// pattern matches the names of its check runs.
	pattern string
	runs    frequency
}

// testChecks returns patterns for the check runs that show that tests ran, and how often they all do.
// A pattern that matches nothing sends a change to an owner, so it takes only the jobs that run most often.
// Jobs of several workflows that each run sometimes may never run together.
func testChecks(read fileReader, files []string) (patterns []string, runs frequency) {
	found, workflows := map[frequency][]string{}, map[string]bool{}
	for _, file := range files {
		if path.Dir(file) != ".github/workflows" || !slices.Contains([]string{".yml", ".yaml"}, path.Ext(file)) {
			continue
		}
		w := readWorkflow(read, file)
		for _, test := range w.testJobs(read, 0) {
			if often := min(test.runs, w.onPullRequests()); often != never {
				found[often], workflows[file], runs = append(found[often], test.pattern), true, max(runs, often)
			}
		}
	}
	if patterns = sortedOnce(found[runs]); runs == sometimes && len(workflows) > 1 {
		return patterns, never
	}
	return patterns, runs
}

// readWorkflow returns as much as can be read. A workflow that is broken runs no jobs.
func readWorkflow(read fileReader, file string) (w workflow) {
	text, _ := read(file)
	_ = yaml.Unmarshal(text, &w)
	return w
}

func (w workflow) onPullRequests() frequency {
	var events map[string]map[string]yaml.Node
	_ = w.On.Decode(&events) // a schedule is a list, and is left out
	if w.On.Kind != yaml.MappingNode {
		events = map[string]map[string]yaml.Node{w.On.Value: nil}
		for _, event := range w.On.Content {
			events[event.Value] = nil
		}
	}
	filters, runs := events["pull_request"]
	if push, onPush := events["push"]; !runs && onPush {
		// A push to any branch puts the same checks on a pull request.
		filters, runs = push, push["branches"].Kind == 0 && push["tags"].Kind == 0
	}
	types := filters["types"]
	onPushes := types.Kind == 0 || slices.ContainsFunc(types.Content, func(t *yaml.Node) bool { return t.Value == "synchronize" })
	switch {
	case !runs || !onPushes:
		return never
	case filters["paths"].Kind != 0:
		return sometimes
	case filters["paths-ignore"].Kind != 0:
		return mostly
	}
	return always
}

func (w workflow) testJobs(read fileReader, depth int) []testJob {
	const maxDepth = 4
	unconditional := regexp.MustCompile(`^[\s${}]*(?:always\(\)|!\s*cancelled\(\))?[\s}]*$`)
	var found []testJob
	for _, id := range slices.Sorted(maps.Keys(w.Jobs)) {
		j := w.Jobs[id]
		own := testJob{j.checkName(id), sometimes}
		if unconditional.MatchString(j.If) {
			own.runs = always
		}
		switch called, isLocal := strings.CutPrefix(j.Uses, "./"); {
		case strings.Trim(own.pattern, "* ()/-") == "": // it would match every check
		case isLocal && depth < maxDepth:
			for _, inner := range readWorkflow(read, called).testJobs(read, depth+1) {
				found = append(found, testJob{own.pattern + " / " + inner.pattern, min(own.runs, inner.runs)})
			}
		case !j.runsTests(id):
		case j.Uses != "":
			found = append(found, testJob{own.pattern + " / *", own.runs})
		default:
			found = append(found, own)
		}
	}
	return found
}

// checkName returns a pattern for what GitHub calls a job's check runs: its name or else its
// id, followed by the matrix's values in brackets unless the name uses them itself.
func (j job) checkName(id string) string {
	name := regexp.MustCompile(`(?:\$\{\{.*?\}\}|[*?\[\]{}\\])+`).ReplaceAllString(strings.TrimSpace(cmp.Or(j.Name, id)), "*")
	if j.Strategy.Matrix.Kind != 0 && !strings.Contains(j.Name, "matrix.") {
		return name + " (*)"
	}
	return name
}

// runsTests goes by the job's commands, or failing those by its name.
func (j job) runsTests(id string) bool {
	command := regexp.MustCompile(`(?m)\b(?:pytest|tox|nox|rspec|phpunit|pest|jest|vitest|mocha|ctest|gotestsum|nextest|unittest)(?:\s|$)|` +
		`\b(?:go|cargo|npm|pnpm|yarn|bun|deno|dotnet|mix|swift|flutter|dart|make|task|just|rake|rails|artisan|composer|sbt|bazel|manage\.py)\b[^\n&|;#]*[ :]tests?\b|` +
		`\b(?:mvnw?|gradlew?)\b[^\n]*\b(?:test|verify|check|build|package|install)\b`)
	skipped := regexp.MustCompile(`(?m)^.*(?:skipTests|test\.skip|-x test|\b(?:pip3?|pipx|gem|npm|tool) install\b[^&\n]*$).*$`)
	for _, step := range j.Steps {
		if command.MatchString(skipped.ReplaceAllString(step.Run, "")) {
			return true
		}
	}
	names := strings.ToLower(id + " " + j.Name)
	return regexp.MustCompile(`(?:\b|_)(?:tests?|specs?|rspec|pytest|unit)(?:\b|_)`).MatchString(names) &&
		!regexp.MustCompile(`lint|deploy|publish|label|report|comment`).MatchString(names)
}
