package templates

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/risk/linerule"
)

func TestEveryTopicHasASentence(t *testing.T) {
	for _, group := range linerule.Groups() {
		assert.True(t, english().has("topic."+group.Topic), group.Topic)
	}
}

func TestAFindingSaysWhatWasRemovedAndWhatWasCut(t *testing.T) {
	finding := policy.Finding{
		Rule: policy.RuleProtection, Risk: policy.High, Detail: policy.DetailRemoved, Subject: "access_check", Line: 21, OldLine: 7, More: 2,
	}
	assert.Equal(t, "removes an access check (line 7 before the change); 2 more findings in this file are not shown", In(policy.English).Why(finding))
	assert.Equal(t, "アクセス権の確認を削除（変更前の7行目）。このファイルのほか2件は省略", In(policy.Japanese).Why(finding))
}
