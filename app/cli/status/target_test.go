package status

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEnterpriseHostIsNotTakenForGitHubCom(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]bool{
		"": false, "work": false, "github.com": false, "ssh.github.com": false, "github.com-work": false,
		"git.example.com": true, "github.company.com": true, "github.community.example": true, "mygithub.com": true,
	} {
		assert.Equal(t, want, isOtherGitHub("https://api.github.com", host), host)
	}
	assert.False(t, isOtherGitHub("https://api.github.company.com", "github.company.com"))
}
