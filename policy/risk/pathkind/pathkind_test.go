package pathkind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWordsOfAPath(t *testing.T) {
	t.Parallel()
	c, err := load([]byte("auth: [{words: auth signin policy acl 2fa, not_dirs: site/old}]"))
	require.NoError(t, err)
	for _, file := range []string{"auth/a", "a/JWTAuthFilter.java", "SignIn.tsx", "sign-in.rb", "policies/a", "ACLs.cs", "use2FA.ts", "authservice/a", "old/site/auth"} {
		assert.Equal(t, Auth, c.kindsOf(file), file)
	}
	for _, file := range []string{"author.go", "sign/in.go", "oracle.sql", "a/site/old/auth.js", "", "/", "認証.go"} {
		assert.Zero(t, c.kindsOf(file), file)
	}
}

func TestMistakesInConventionsAreNamed(t *testing.T) {
	t.Parallel()
	_, err := load([]byte("auht: [{words: a}]"))
	require.ErrorContains(t, err, `unknown kind "auht"`)
	_, err = load([]byte("auth: [{word: a}]"))
	require.ErrorContains(t, err, `unknown key "word"`)
}
