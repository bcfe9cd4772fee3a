package intake

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/app/sandbox/conformance"
)

func TestEveryPayloadThatGitHubDescribesIsRead(t *testing.T) {
	t.Parallel()
	conformance.Require(t)
	for event, record := range recorders {
		documents := conformance.Webhooks(t, event)
		require.NotEmpty(t, documents, event)
		for _, document := range documents {
			var d delivery
			require.NoError(t, json.Unmarshal(document, &d.payload), event)
			require.NotPanics(t, func() { record(&d) }, event)
		}
	}
}
