package demo

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox"
)

// withDemo runs the test against a demo on loopback. A warning from the server fails it, but for the set-up guide's.
func withDemo(t *testing.T, options Options, test func(*Demo)) {
	t.Helper()
	options.Addr = "127.0.0.1:0"
	options.Log = zerolog.New(io.Discard).Level(zerolog.WarnLevel).Hook(zerolog.HookFunc(func(_ *zerolog.Event, _ zerolog.Level, message string) {
		if !strings.HasPrefix(message, "Next step:") {
			t.Errorf("the server warned: %s", message)
		}
	}))
	require.NoError(t, Run(t.Context(), options, func(_ context.Context, d *Demo) error {
		test(d)
		return nil
	}))
}

func TestTheScriptTellsTheStoryInTheAppsOwnWords(t *testing.T) {
	t.Parallel()
	withDemo(t, Options{}, func(d *Demo) {
		var out strings.Builder
		require.NoError(t, d.Tell(t.Context(), &out))
		assert.Regexp(t, `(?s)✓ .*Low risk.*│ /approve DQ-\d+-001.*not accepted.*✓ .*✗ .*DQ-\d+-002 is waiting.*✓ .*10\. It merges.*11\. .*✓ .*13\. .*InsecureSkipVerify.*✗ .*High risk`, out.String())
		assert.NotContains(t, out.String(), "<sub>")
		for _, pull := range d.story.shop.PullRequests() {
			assert.Equal(t, pull != d.story.pull, pull.State().MergedBy != nil, "all but the last merge")
		}
	})
}

func TestTheScriptFailsAtAStepThatGoesWrong(t *testing.T) {
	t.Parallel()
	withDemo(t, Options{}, func(d *Demo) {
		d.story.shop.Push(d.story.admin, defaultBranch, sandbox.Files{".github/CODEOWNERS": "* @acme/maintainers\n"})
		assert.ErrorContains(t, d.Tell(t.Context(), io.Discard), `step 6, "The owner approves": expected {conclusion:success`)
	})
}

func (d *Demo) submit(t *testing.T, path string, form url.Values) (status int, page string) {
	t.Helper()
	response, err := http.PostForm(d.url+path, form)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestEverySampleGetsTheVerdictItsLabelPromises(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"docs": "Low risk", "feature": "Medium risk: DQ-", "auth": "High risk: DQ-", "migration": "High risk: DQ-", "secret": "Denied",
	}
	withDemo(t, Options{}, func(d *Demo) {
		for _, sample := range proposable() {
			_, page := d.submit(t, "/demo/open", url.Values{"sample": {sample}})
			assert.Contains(t, page, `<span id="verdict">`+want[sample], sample)
		}
	})
}

func TestAVisitorCanLeaveTheStory(t *testing.T) {
	t.Parallel()
	withDemo(t, Options{}, func(d *Demo) {
		for _, number := range []string{"1", "1", "2", "9", "3", "4"} {
			d.submit(t, "/demo/step", url.Values{"step": {number}})
		}
		require.Len(t, d.story.shop.PullRequests(), 2, "a step is taken once, and in its turn")
		const pull = "/acme/shop/pull/2"

		status, page := d.submit(t, pull+"/merge", nil)
		assert.Equal(t, http.StatusConflict, status)
		assert.Regexp(t, `(?s)id="failure".*has not passed.*id="merge"`, page)
		status, _ = d.submit(t, "/acme/shop/pull/1/merge", nil)
		assert.Equal(t, http.StatusOK, status, "a second merge")

		_, page = d.submit(t, pull+"/comment", url.Values{"as": {"security-owner"}, "body": {command("/reject", d.story.pull) + " <img src=x> is too long"}})
		assert.Contains(t, page, "was rejected by @security-owner")
		assert.NotContains(t, page, "<img")
		assert.Contains(t, page, "You changed things since the last step")
		assert.NotContains(t, page, "Now the owners get one complete question")

		_, page = d.submit(t, "/demo/step", url.Values{"step": {"5"}})
		assert.Contains(t, page, "That step ended differently")
		for _, path := range []string{"/acme/shop/pull/3/push", "/acme/other/pull/1/push", "/demo/open"} {
			status, _ = d.submit(t, path, nil)
			assert.Equal(t, http.StatusNotFound, status, path)
		}
	})
}

func TestTheStoryCanBeToldAgain(t *testing.T) {
	t.Parallel()
	withDemo(t, Options{}, func(d *Demo) {
		require.NoError(t, d.Tell(t.Context(), io.Discard))
		_, page := d.submit(t, "/demo/restart", nil)
		assert.Contains(t, page, `name="step" value="1"`)
		assert.Empty(t, d.story.shop.PullRequests())
		require.NoError(t, d.Tell(t.Context(), io.Discard))
	})
}
