package secrets

import (
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample writes a random text that the expression matches.
func sample(re *syntax.Regexp, random *rand.Rand, out *strings.Builder) {
	repeat := func(times int) {
		for range times {
			sample(re.Sub[0], random, out)
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var choices []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= min(re.Rune[i+1], '~'); r++ {
				choices = append(choices, r)
			}
		}
		out.WriteRune(choices[random.IntN(len(choices))])
	case syntax.OpAnyChar:
		out.WriteByte(' ')
	case syntax.OpAnyCharNotNL:
		out.WriteByte("k3Zq9Jd7Lm2"[random.IntN(11)])
	case syntax.OpAlternate:
		sample(re.Sub[random.IntN(len(re.Sub))], random, out)
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			sample(sub, random, out)
		}
	case syntax.OpRepeat:
		if re.Max < 0 {
			repeat(re.Min + 20)
		} else {
			repeat((re.Min + re.Max) / 2)
		}
	case syntax.OpPlus:
		repeat(12)
	case syntax.OpStar, syntax.OpQuest:
		repeat(random.IntN(2))
	default:
	}
}

// The shortcuts that decide where a rule is tried must lose nothing that the
// rule finds when it is tried on the whole text.
func TestShortcutsLoseNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	require.Greater(t, len(gitleaksRules().Rules), 200)
	for _, r := range gitleaksRules().Rules {
		re, err := syntax.Parse(r.Regex, syntax.Perl)
		require.NoError(t, err)
		compared := 0
		for range 40 {
			var out strings.Builder
			sample(re, random, &out)
			text := out.String()
			if !strings.Contains(strings.ToLower(text), strings.ToLower(r.Keywords[0])) {
				text = r.Keywords[0] + " " + text
			}
			text = "some text\n" + text + "\nmore text\n"
			whole := search{rules: gitleaksRules(), text: text}
			if whole.try(r, 0, len(text)); len(whole.found) > 0 {
				compared++
				assert.NotContains(t, Redact(text), text[whole.found[0].Start:whole.found[0].End], r.ID)
			}
		}
		// A random sample of the address rule is too short to count as a password.
		assert.True(t, compared > 0 || r.ID == addressRule, r.ID)
	}
}

func TestAllowlistsHideNoRealSecret(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"ghp" + "_x7Kq2Lm9Zr4Tb8Wn1false" + "3Hf6Js0Pg2Ua4E",
		`api_key = "` + "k3Zq9test7Lm2" + `Xv8Rb4Wn6Ty1"`,
	} {
		assert.Len(t, Find("a.go", text), 1, text)
	}
}

func TestOrdinaryTextHasNoSecret(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		`key := base64.StdEncoding.EncodeToString`, `token: ${{ secrets.GITHUB_TOKEN_V2 }}`, `api_key = "your-api-key-here-12345"`,
		`password = os.environ["DB_PASSWORD"]`, "AKIA" + "IOSFODNN7EXAMPLE", `cache_key = "user_profile_v2_2024"`,
		`public_key = "` + "k3Zq9Jd7Lm2" + `Xv8Rb4Wn6Ty1"`, `curl -u "$USER:$PASSWORD" https://example.com`, "İstanbul ключ",
		`RegEnumKey = win32api.RegEnumKey`,
	} {
		assert.Equal(t, text, Redact(text))
	}
	assert.Empty(t, Find("go.sum", "a/api v1 key:"+"k3Zq9Jd7Lm2"+"Xv8Rb4Wn6Ty1="))
}

func TestRedactHidesAKeyThatIsCutShort(t *testing.T) {
	t.Parallel()
	header := "-----BEGIN RSA " + "PRIVATE KEY-----"
	assert.Equal(t, header+Mask+"\nand so on", Redact(header+"\n"+strings.Repeat("MIIEvQ", 10)+"\nand so on"))
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"Server=a;Pwd=q7!Rv" + "m2@XeLp9;", "<password>a</password>", "db_pass: 'b' # c", "a:b@tcp(c)", "jdbc:oracle:thin:a/b@c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, match := range Find("a.yml", text) {
			require.True(t, end <= match.Start && match.Start < match.End && match.End <= len(text), "%+v", match)
			end = match.End
		}
	})
}
