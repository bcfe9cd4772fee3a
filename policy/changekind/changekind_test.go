package changekind_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/changekind"
	"github.com/approval-gate/approval-gate/policy/risk/pathkind"
)

// edited makes a change from lines that start with a diff's marks.
func edited(path string, lines ...string) policy.Change {
	change := policy.Change{FileChange: policy.FileChange{Path: path, Operation: policy.Modify, OldBlob: path}, Content: policy.Text, Hunks: []policy.Hunk{nil}}
	for i, line := range lines {
		change.Hunks[0] = append(change.Hunks[0], policy.Line{Kind: policy.LineKind(line[0]), Number: i + 1, Text: line[1:]})
		change.Additions += strings.Count(line[:1], "+")
		change.Deletions += strings.Count(line[:1], "-")
	}
	return change
}

func describe(change policy.Change) policy.Edit {
	return changekind.Of(&change, pathkind.Of(change.Path))
}

func verdictOn(change policy.Change) string {
	edit := describe(change)
	return strings.Trim(fmt.Sprint(edit.Kinds), "[]") + string(edit.Concern)
}

func TestKinds(t *testing.T) {
	t.Parallel()
	const workflow = ".github/workflows/ci.yml"
	oldSHA, newSHA := strings.Repeat("a", 40), strings.Repeat("b", 40)
	for want, changes := range map[string][]policy.Change{
		"translations": {
			edited("web/locales/fr.json", `+  "save": "<b>Enregistrer</b>",`),
			edited("config/locales/devise.pt-BR.yml", `+  online: Conectado`),
			edited("public/locales/zh_Hant/common.json", `-  "a": "see https://docs.acme.io/a",`, `+  "a": "見 https://docs.acme.io/b",`),
			edited("po/de.po", `+msgstr "Speichern, z. B. https://example.com"`),
			edited("app/src/main/res/values-ja/strings.xml", `+<string name="save">保存</string>`),
			edited("src/main/resources/messages_es.properties", "+online=En línea"),
			edited("lang/de/common.php", `+    'save' => 'Speichern, wenn\'s geht',`),
			edited("src/i18n/fr.ts", `+  save: "Enregistrer",`, "+  },"),
		},
		"styles": {
			edited("web/app.scss", "+@import 'colours';", "+  background: url(../a.png);", "+// see https://developer.mozilla.org"),
			edited("a.css", `+  mask: url("data:image/svg+xml,%3csvg xmlns='http://www.w3.org/2000/svg'/%3e");`),
		},
		"images": {
			edited("web/logo.svg", `+<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0"/></svg>`),
			{FileChange: policy.FileChange{Path: "web/flag.png", Operation: policy.Modify}, Content: policy.Binary},
		},
		"markup": {
			edited("locales/fr.json", `+  "a": "<script>go()</script>",`),
			edited("locales/fr.json", `+  "a": "\u003cimg src=x onerror=go()\u003e",`),
			edited("locales/fr.yml", `+  a_html: <a href="java&#115;cript:go()">ici</a>`),
			edited("web/logo.svg", `+<svg`, `+onload="go()">`),
			edited("web/logo.svg", `+<x:script>go()</x:script>`),
			edited("web/logo.svg", ` <script>`, `+go()`, ` </script>`),
			edited("a.less", `+@plugin "mine";`),
		},
		"new_host": {
			edited("locales/fr.json", `-  "a": "https://acme.io/pay",`, `+  "a": "https:\/\/acme.io.pay.test\/",`),
			edited("locales/fr.json", `-  "a": "https://acme.io",`, `+  "a": "https://acme.io@pay.test",`),
			edited("locales/fr.json", `+  "a": "[aide](//pay.test)",`),
			edited("a.css", `+@import url(//fonts.test/a.css);`),
			edited("a.css", `+/* a */ @import "\68ttps:\2f\2f fonts.test/a.css";`),
			edited("web/logo.svg", `+<image href="https://pixel.test/a"/>`),
		},
		"test_edits": {
			edited("cart_test.go", "-	assert.Equal(t, 1, total)", "+	require.Equal(t, 2, total)"),
			edited("tests/test_cart.py", "-from shop import cart", "+from shop.core import cart", "-    sleep(1)"),
		},
		"fewer_tests": {
			edited("cart_test.go", "-func TestTotal(t *testing.T) {", "+func total(t *testing.T) {"),
			edited("cart_test.go", `-		{"empty", 0},`),
			edited("cart.test.ts", "-  expect(total).toBe(1)", "+  // expect(total).toBe(1)"),
			edited("cart.test.ts", "-  expect(total).toBe(1)", "+  expect(true).toBe(true)"),
			edited("tests/test_cart.py", "-    assert total == 1", "+    pass  # assert later"),
			edited("src/test/java/CartTest.java", "-  @Test"),
			edited("testdata/cases.csv", "-1,2"),
		},
		"own_version": {
			edited("lib/shop/version.rb", `-  VERSION = "1.2.0"`, `+  VERSION = "1.3.0.dev"`),
			edited("VERSION", "-1.2.0", "+2.0.0"),
		},
		"pin_update": {
			edited(workflow, "-      - uses: actions/checkout@v3", "+      - uses: actions/checkout@v4"),
			edited(workflow, "-  uses: a/b@"+oldSHA+" # v1.0.0", "+  uses: a/b@"+newSHA+" # v1.1.0"),
			edited("Dockerfile", "-FROM node:20.1-alpine AS build", "+FROM node:20.2-alpine AS build"),
			edited("compose.yml", "-    image: postgres:16.1", "+    image: postgres:16.2"),
		},
		"vendored":   {edited("vendor/lib/a.js", "+x")},
		"unreadable": {edited("package.json", `-  "a": "1.0.0"`, `+  "a": "1.0.1"`), edited("web/logo.svg", "+go()", " a", " b", " c")},
		"unwritten":  {{FileChange: policy.FileChange{Path: "a.css"}, Content: policy.Planned}},
		"": {
			edited("src/i18n/config.json", `+  "load": "all",`),
			edited("src/i18n/fr.ts", `+  save: run(),`),
			edited("lang/de/common.php", `+    'save' => "{$run()}",`),
			edited("web/flag.png", "+#!/bin/sh"),
			edited("shop/__init__.py", `-__version__ = "1.0"`, `+__version__ = "1.1"`, "+import os"),
			edited(workflow, "-  uses: actions/checkout@v3", "+  uses: someone/checkout@v4"),
			edited(workflow, "-  uses: actions/checkout@v4", "+  uses: actions/checkout@v3"),
			edited(workflow, "-  uses: a/b@"+oldSHA, "+  uses: a/b@v2"),
			edited(workflow, "-  uses: a/b@v1", "+  uses: a/b@main"),
			edited(workflow, "-  uses: a/b@v1", "+  uses: a/b@v2", "+  run: make"),
			edited(workflow, "-  uses: a/b@v1", "   if: false", "+  uses: a/b@v2"),
			edited("Dockerfile", "-FROM node:20", "+FROM node:latest"),
			{FileChange: policy.FileChange{Path: "a.css"}, Content: policy.Unscanned},
			{FileChange: policy.FileChange{Path: "a.css", OldPath: "auth.js"}, Content: policy.Text},
			{FileChange: policy.FileChange{Path: "a.png", Operation: policy.Delete}, Content: policy.Binary},
		},
	} {
		for _, change := range changes {
			assert.Equal(t, want, verdictOn(change), "%s %v", change.Path, change.Hunks)
		}
	}
}

func TestWhatIsALocaleFile(t *testing.T) {
	t.Parallel()
	for want, paths := range map[string]string{
		"translations": `client/strings/fi.json strings/pt-br.json Localization/Core/de.json localisation/fr/app.yml nls/ja/a.json
			src/assets/messages.fi.json res/locale-pt_BR.json conf/strings_fi.xml package.nls.ja.json src/fi.i18n.json i18n/jp.json`,
		"": `strings/config.json config/de.json src/messages.json languages/go.json messages/db.yml i18n/ui/settings.json`,
	} {
		for path := range strings.FieldsSeq(paths) {
			assert.Equal(t, want, verdictOn(edited(path, `+  "save": "Tallenna",`)), path)
		}
	}
}

func TestATranslationMayOnlyLinkWhereTheFileDid(t *testing.T) {
	t.Parallel()
	const po, json = "po/fi.po", "lang/fi.json"
	for want, changes := range map[string][]policy.Change{
		"translations": {
			edited(po, ` msgid ""`, ` "See https://"`, ` "acme.io/a"`, `-msgstr ""`, `+msgstr "Katso https://acme.io/a"`),
			edited(json, `-  "a": "See https://acme.io",`, `+  "a": "请在https://acme.io上查看",`),
			edited(json, `-  "a": "See https://acme.io",`, `+  "a": "Katso https://acme.io-sivulta",`),
		},
		"new_host": {
			edited(po, `+msgid "See https://acme.io/a"`, `+msgstr "Katso https://acme.io/a"`),
			edited(po, `+msgid ""`, `+"See https://"`, `+"acme.io/a"`, `+msgid_plural "See all"`, `+msgstr[0] ""`, `+"Katso https://ac"`, `+"me.io/a"`),
			edited(po, `+#. As on https://acme.io`, `+msgid "See https://acme.io/a"`, `+msgstr ""`),
			edited(po, ` msgid ""`, ` msgstr ""`, `+"Report-Msgid-Bugs-To: https://acme.io/issues\n"`),
			edited(json, `+  "See https://acme.io/a": "Katso https://acme.io/a",`),
			edited("fi.lproj/Main.strings", `+"See https://acme.io/a" = "Katso https://acme.io/a";`),
			edited(po, `+msgid "See https://acme.io/a"`, `+msgstr "Katso https://pay.test/a"`),
			edited(po, `+msgid "https://pay.test"`, `+msgstr ""`, ` `, ` msgid "Pay"`, `+msgstr "https://pay.test"`),
			edited(po, ` msgid "Pay"`, `+msgid_plural "https://pay.test"`, `+msgstr[0] "https://pay.test"`),
			edited(po, ` msgid "Pay"`, ` msgstr "https://"`, `+"pay.test"`),
			edited(po, ` msgid "Pay"`, `+msgstr "Maksa\nhttps://"`, `+"pay.test"`),
			edited(json, `+  "https://pay.test": "", "pay": "https://pay.test",`),
			edited(json, `-  "a": "https://acme.io",`, `+  "a": "https://acme.io上.pay.test",`),
			edited(json, `-  "a": "https://acme.io",`, `+  "a": "https://acme.io_a.pay.test",`),
			edited(json, `-  "a": "https://acme.io",`, `+  "a": "https://acme.io-a%2Epay%2Etest",`),
		},
		"markup": {edited(po, ` msgid "Pay"`, `+msgstr "<scr"`, `+"ipt>go()"`)},
	} {
		for _, change := range changes {
			assert.Equal(t, want, verdictOn(change), "%s %v", change.Path, change.Hunks)
		}
	}

	far := edited(po, `+"https://acme.io"`)
	far.Hunks[0][0].Number, far.Before = 3, "msgid \"https://\"\n\"acme.io\"\n"
	assert.Equal(t, "translations", verdictOn(far), "the old file has the link, wrapped")
}

func TestAStyleRuleIsNotTakenForAComment(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "new_host", verdictOn(edited("a.css", "+* { background: url(https://pixel.test/a) }")))
	assert.Equal(t, "new_host", verdictOn(edited("a.css", "+@import url(", "+//fonts.test/a.css", "+);")))
	assert.Equal(t, "new_host", verdictOn(edited("a.css", `+// a {} @import "https://fonts.test/a.css";`)))
	assert.Equal(t, "styles", verdictOn(edited("a.css", "+/*", "+ * Licensed under MIT (https://acme.io/LICENSE)", "+ */")))
}

func TestThePinnedVersionOfAToolIsADependency(t *testing.T) {
	t.Parallel()
	const hooks, repo = ".pre-commit-config.yaml", "   - repo: https://github.com/psf/black"
	for want, changes := range map[string][]policy.Change{
		"patch_update": {
			edited(hooks, repo, "-    rev: 24.1.0", "+    rev: 24.1.1"),
			edited(".nvmrc", "-v22.1.0", "+v22.1.1"),
		},
		"minor_update": {
			edited(hooks, repo, `-    rev: "v24.1.0" # black`, `+    rev: "v24.2.0" # black`),
			edited(".tool-versions", "-nodejs 22.1.0", "+nodejs 22.2.0"),
			edited("rust-toolchain.toml", `-channel = "1.80.0"`, `+channel = "1.81.0"`),
		},
		"dependency": {
			edited(hooks, repo, "-    rev: 24.1.0", "+    rev: 25.1.0"),
			edited(hooks, repo, "-    rev: 24.1.0", "+    rev: main"),
			edited(hooks, "+"+repo[1:], "+    rev: 24.1.0"),
			edited(hooks, "-"+repo[1:], "+  - repo: https://github.com/someone/black", "     rev: 24.1.0"),
			edited(".python-version", "-3.13", "+3.12"),
		},
		"other_lines": {
			edited(hooks, "-    rev: 1111111", "+    rev: 1111112"),
			edited(hooks, "+        additional_dependencies: [other==1.0]"),
		},
		"unreadable": {
			edited(".config/dotnet-tools.json", `-  "version": "1.0.0",`, `+  "version": "2.0.0",`),
			edited("buf.lock", "-    commit: a", "+    commit: b"),
		},
	} {
		for _, change := range changes {
			assert.Equal(t, want, verdictOn(change), "%s %v", change.Path, change.Hunks)
		}
	}
	assert.Equal(t, "https://github.com/psf/black", describe(edited(hooks, repo, "-    rev: 1.0", "+    rev: 2.0")).Moves[0].Name)
	assert.Equal(t, ".nvmrc", describe(edited("web/.nvmrc", "-20", "+22")).Moves[0].Name)
}

func TestLinesThatCount(t *testing.T) {
	t.Parallel()
	change := edited("a.go", " same", "-old", "+new", "+  \t", "-", "+"+strings.Repeat("x", 2500))
	assert.Equal(t, 5, describe(change).Lines)
}

func TestOnlyWhatAVerdictCanDependOnIsRead(t *testing.T) {
	t.Parallel()
	listing := func(kinds ...policy.ChangeKind) *policy.Contract {
		return &policy.Contract{AutoApprove: []policy.AutoApproval{{Risk: policy.Medium, Changes: kinds}}}
	}
	changes := []policy.Change{
		edited("package.json", `-{"dependencies": {"a": "1.0.0"}}`, `+{"dependencies": {"a": "1.0.1"}}`),
		edited("requirements.txt", "-a==1.0.0", "+a==1.0.1"),
		edited("locales/fr.yml", "+a: https://docs.acme.io/a"),
		edited("locales/de.yml", "+a: Hallo"),
		edited("main.go", "+x"),
	}
	assert.Empty(t, changekind.WantedBlobs(changes, listing(policy.Styles)))
	assert.Equal(t, []string{"package.json"}, changekind.WantedBlobs(changes, listing(), listing(policy.PatchUpdate)))
	assert.Equal(t, []string{"locales/fr.yml"}, changekind.WantedBlobs(changes, listing(policy.Translations)))

	changekind.Supply(changes, map[string]string{"package.json": `{"dependencies": {"a": "1.0.0"}}` + "\r\n", "locales/fr.yml": "b: https://docs.acme.io/b\n"})
	assert.Equal(t, []string{"patch_update", "translations"}, []string{verdictOn(changes[0]), verdictOn(changes[2])})

	changes[0].Before = "{}\n"
	assert.Equal(t, "unreadable", verdictOn(changes[0]), "the hunks do not fit")
}

func FuzzOf(f *testing.F) {
	for _, path := range []string{"locales/fr.json", "lang/de/a.php", "a.css", "a.svg", "a_test.go", "Dockerfile", "package.json", "Gemfile"} {
		f.Add(path, "FROM a:1\n", `FROM a:2 \68 <a onx="//b.c">`)
	}
	f.Fuzz(func(t *testing.T, path, removed, added string) {
		change := edited(path, "-"+removed, "+"+added)
		change.Before = removed
		edit := describe(change)
		require.False(t, edit.Concern != "" && len(edit.Kinds) > 0)
	})
}
