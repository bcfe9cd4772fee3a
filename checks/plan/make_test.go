package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/assert/v2"

	"github.com/approval-gate/approval-gate/checks/checkstest"
	"github.com/approval-gate/approval-gate/checks/ci"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/policy"
)

func asked(p plan.Plan) []string {
	var needs []string
	for _, need := range p.Needs {
		needs = append(needs, strings.Join(strings.Fields(fmt.Sprint(need.Risk, " ", need.Rule, " ", need.Cause, " ", need.Owners, plan.Paths(need.Files))), " "))
	}
	return needs
}

func TestWhatIsAsked(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		contract string
		paths    []string
		change   func(*plan.Input)
		want     []string
	}{
		"low risk": {paths: []string{"docs/a.md"}},
		"each risk apart, and low files in neither": {
			paths: []string{"docs/a.md", "src/a.go", "src/auth/a.go"},
			want:  []string{"high auth [@acme/security] [src/auth/a.go]", "medium [@lead] [src/a.go]"},
		},
		"low risk that the contract does not pass": {contract: "auto_approve: []", paths: []string{"docs/a.md"}, want: []string{"low [@lead] [docs/a.md]"}},
		"a stated risk": {
			paths: []string{"docs/a.md"}, change: func(in *plan.Input) { in.Packet.StatedRisk = policy.High },
			want: []string{"high stated_risk [@lead] [docs/a.md]"},
		},
		"a list that GitHub cut": {
			paths: []string{"docs/a.md"}, change: func(in *plan.Input) { in.Diff.Incomplete = true }, want: []string{"high incomplete [] [docs/a.md]"},
		},
		"an earlier objection": {
			paths: []string{"docs/a.md"}, change: func(in *plan.Input) { in.Withheld = plan.CauseObjected }, want: []string{"low objected [@lead] [docs/a.md]"},
		},
		"strikes": {
			contract: "strikes: {in_a_row: 1}", paths: []string{"docs/a.md"},
			change: func(in *plan.Input) { in.OtherConduct = []plan.Conduct{{StruckAt: in.Now}} }, want: []string{"low strikes [@lead] [docs/a.md]"},
		},
	} {
		in := checkstest.Input(t, test.contract, test.paths...)
		if test.change != nil {
			test.change(&in)
		}
		assert.Equal(t, test.want, asked(plan.Make(in)), name)
	}
}

func TestHowLongCIIsWaitedFor(t *testing.T) {
	t.Parallel()
	ran := func(state ci.State) *ci.Results { return &ci.Results{Runs: []ci.Run{{Name: "test", State: state}}} }
	for name, test := range map[string]struct {
		results *ci.Results
		after   time.Duration
		waits   bool
		cause   plan.Cause
	}{
		"passed":            {ran(ci.Succeeded), time.Minute, false, ""},
		"failed":            {ran(ci.Failed), 3 * time.Hour, true, ""},
		"running":           {ran(ci.Pending), time.Hour, true, ""},
		"running too long":  {ran(ci.Pending), 2 * time.Hour, false, plan.CauseSlowChecks},
		"silent":            {&ci.Results{}, time.Minute, true, ""},
		"silent too long":   {&ci.Results{}, 10 * time.Minute, false, plan.CauseNoChecks},
		"not read, so long": {nil, 3 * time.Hour, true, ""},
	} {
		in := checkstest.Input(t, "auto_approve: [{risk: low, required_checks: [unit_tests_pass]}]", "docs/a.md")
		in.CI, in.Wait.ChecksSince, in.Now = test.results, in.Now, in.Now.Add(test.after)
		p := plan.Make(in)
		assert.Equal(t, test.waits, len(p.Checks) > 0, name)
		assert.Equal(t, test.cause, p.Wait.ChecksAsked, name)
		assert.Equal(t, test.cause != "", len(p.Needs) > 0, name)
		assert.True(t, p.Uses.CI, name)
	}
}
