package scenario_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/app/e2e/gatetest"
	"github.com/approval-gate/approval-gate/app/sandbox"
	"github.com/approval-gate/approval-gate/checks/pr"
)

// This file types every command that a sentence offers, exactly as it is shown.

// inBlock is where a sentence offers a command in the fenced block that follows it.
const inBlock = "the block below"

var (
	commandSlot = regexp.MustCompile(`\{(?:command|approve|reject|smaller)\}|\B/(?:approve|reject|request-smaller-plan|revoke|reopen|recheck|break-glass|ask)\b`)
	leadsToCopy = regexp.MustCompile(`\bpost\b.*:$`)
	placeholder = regexp.MustCompile(`\\\{\w+\\\}`)
	toFillIn    = regexp.MustCompile(`<[^>]*>`)
)

// offersNothing has the sentences that name a command which was typed already.
var offersNothing = regexp.MustCompile(`^(refused(\..*)?|cause\.ask_refused|decision\.kind\.question)$`)

func englishSentences(t testing.TB) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../../templates/sentences/en/*.yml")
	require.NoError(t, err)
	sentences := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, yaml.Unmarshal(text, &sentences))
	}
	require.NotEmpty(t, sentences)
	return sentences
}

// slots are the places in a sentence where it offers a command.
func slots(sentence string) []string {
	if leadsToCopy.MatchString(sentence) {
		return []string{inBlock}
	}
	return commandSlot.FindAllString(sentence, -1)
}

// commandIn finds the sentence in the check or the App's newest comment, and returns what it offers in the slot.
func (p pull) commandIn(sentence, slot string) string {
	p.w.T.Helper()
	const block = "\\s*```\\w*\n((?s:.*?))\n```"
	pattern := strings.ReplaceAll(regexp.QuoteMeta(sentence), `\|`, "|")
	switch slot {
	case inBlock:
		pattern = "(?:" + pattern + ")" + block
	case "/ask":
		pattern = strings.Replace(pattern, slot, "("+slot+")", 1) + block
	default:
		pattern = strings.Replace(pattern, regexp.QuoteMeta(slot), map[byte]string{'{': "`(/[^`]*)`", '/': "(" + slot + ")"}[slot[0]], 1)
	}
	shown := p.check().Title + "\n" + p.check().Summary + "\n" + p.last()
	match := regexp.MustCompile(placeholder.ReplaceAllString(pattern, ".*?")).FindStringSubmatch(shown)
	p.w.NotNil(match, "%q is not in\n%s", sentence, shown)
	text := toFillIn.ReplaceAllString(strings.Join(match[1:], "\n"), "I read all of it")
	if slices.Contains(strings.Fields(text), "ID") {
		text = strings.Replace(text, "ID", p.ids()[0], 1)
	}
	return text
}

// offer is a sentence's command, a state in which it is shown, and what typing it leads to.
type offer struct {
	key, slot string
	files     files
	// reach returns the pull request that shows the sentence, and someone whom it addresses.
	reach func(world) (pull, *sandbox.Account)
	then  pr.Outcome
}

// after reaches the state after the security owner has said these things about a change to their code.
func after(said ...string) func(world) (pull, *sandbox.Account) {
	return func(w world) (pull, *sandbox.Account) {
		p := w.open(auth())
		for _, text := range said {
			p.say(w.SecurityOwner, text)
		}
		return p, w.SecurityOwner
	}
}

// afterOnCart is after for a medium-risk change.
func afterOnCart(said string) func(world) (pull, *sandbox.Account) {
	return func(w world) (pull, *sandbox.Account) {
		p := w.open(cart())
		p.say(w.PlatformOwner, said)
		return p, w.PlatformOwner
	}
}

// answerOffers are those of a question, and of the states that answers lead to.
func answerOffers() []offer {
	const note = "require_note: true"
	twoDecisions := func(w world) (pull, *sandbox.Account) {
		w.Platform.Add(w.SecurityOwner)
		return w.open(auth(), cart()), w.SecurityOwner
	}
	manyOwners := func(w world) (pull, *sandbox.Account) {
		lines, change := "", files{}
		for i := range 9 {
			w.Repo.GrantTeam(w.Acme.CreateTeam(fmt.Sprint("team", i), w.PlatformOwner), sandbox.Write)
			lines += fmt.Sprintf("/part%d/ @acme/team%d\n", i, i)
			change[fmt.Sprintf("part%d/code.go", i)] = "package part\n"
		}
		w.land(owners(lines))
		return w.open(change), w.PlatformOwner
	}
	changesRequested := func(w world) (pull, *sandbox.Account) {
		p := w.open(auth())
		p.review(w.SecurityOwner, sandbox.RequestChanges, "Not yet.")
		return p, w.SecurityOwner
	}
	askRefused := func(w world) (pull, *sandbox.Account) {
		p := w.open(docs())
		p.do(w.Author, question)
		p.do(w.SecurityOwner, "/reject {id} no")
		return p, w.SecurityOwner
	}
	brokeGlass := func(w world) (pull, *sandbox.Account) {
		p := w.open(auth())
		p.do(w.Writer, "/break-glass {sha} sign-in is down")
		w.Contains(p.check().Summary, "No merge waits")
		return p, w.SecurityOwner
	}
	waited := func(long time.Duration, who func(world) *sandbox.Account) func(world) (pull, *sandbox.Account) {
		return func(w world) (pull, *sandbox.Account) {
			p := w.open(auth())
			w.Wait(long)
			return p, who(w)
		}
	}
	owner, author := func(w world) *sandbox.Account { return w.SecurityOwner }, func(w world) *sandbox.Account { return w.Author }
	return []offer{
		{"answer.call", inBlock, high(note), after(), pr.Approved},
		{"answer.reject", "{reject}", nil, after(), pr.Rejected},
		{"answer.reject", "{reject}", nil, twoDecisions, pr.Rejected},
		{"answer.smaller", "{smaller}", nil, after(), pr.SmallerPlanAsked},
		{"answer.inline", "{approve}", high(note), after(), pr.Approved},
		{"answer.inline", "{reject}", nil, after(), pr.Rejected},
		{"answer.inline", "{smaller}", nil, after(), pr.SmallerPlanAsked},
		{"answer.inline.review", "{approve}", contract("break_glass: ['@writer']"), brokeGlass, pr.BrokeGlass},
		{"answer.inline.review", "{reject}", contract("break_glass: ['@writer']"), brokeGlass, pr.Rejected},
		{"answer.revoke", "{command}", nil, after("/approve {id}"), pr.NeedsApproval},
		{"several.call", inBlock, both(high(note), owners("* @acme/platform")), twoDecisions, pr.Approved},
		{"several.everyone", inBlock, nil, manyOwners, pr.Approved},
		{"reminder.answer", "{approve}", contract("remind_after: 1d"), waited(day, owner), pr.Approved},
		{"reminder.answer", "{reject}", contract("remind_after: 1d"), waited(day, owner), pr.Rejected},
		{"expired.next", "{command}", nil, waited(8*day, author), pr.NeedsApproval},
		{"block.next.reject", "{command}", nil, after("/reject {id} no"), pr.NeedsApproval},
		{"block.next.request-smaller-plan", "{command}", nil, after("/request-smaller-plan"), pr.NeedsApproval},
		{"block.next.changes", "{approve}", high(note), changesRequested, pr.Approved},
		{"block.next.changes", "{command}", nil, changesRequested, pr.NeedsApproval},
		{"block.next.question", "{command}", nil, askRefused, pr.NeedsApproval},
	}
}

// replyOffers are those of the replies to a refused command.
func replyOffers() []offer {
	standing, onCall := contract("standing_approvals: {max: 30d}"), contract("break_glass: ['@security-owner']")
	noID := func(w world) (pull, *sandbox.Account) {
		p := w.open(auth(), cart())
		p.say(w.SecurityOwner, "/approve")
		p.w.Len(p.ids(), 2)
		return p, w.SecurityOwner
	}
	return []offer{
		{"instead.id", "{command}", nil, after("/approve"), pr.Approved},
		{"instead.id", "{command}", nil, after("/approve {id}", "/revoke DQ-2026-999"), pr.NeedsApproval},
		{"instead.id", "{command}", nil, after("/reject", "/reopen DQ-2026-999"), pr.NeedsApproval},
		{"instead.id", "{command}", high("require_note: true"), after("/approve {id}"), pr.Approved},
		{"instead.id", "{command}", high("require_note: true"), after("/approve {id} --for 7d I read it"), pr.Approved},
		{"instead.id", "{command}", onCall, after("/break-glass {sha}"), pr.BrokeGlass},
		{"instead.alone", "{command}", nil, after("LGTM /approve {id}"), pr.Approved},
		{"instead.alone", "{command}", nil, after("/rejct"), pr.Rejected},
		{"instead.alone", "{command}", onCall, after("/breakglass {sha} sign-in is down"), pr.BrokeGlass},
		{"instead.id", "{command}", nil, afterOnCart("/approve {id} --for soon"), pr.Approved},
		{"instead.live", "{command}", nil, noID, pr.NeedsApproval},
		{"instead.sha", "{command}", nil, after("/approve {id} 0123abc"), pr.Approved},
		{"instead.sha", "{command}", high("require_note: true"), after("/approve {id} 0123abc I read it"), pr.Approved},
		{"instead.sha", "{command}", onCall, after("/break-glass 0123abc sign-in is down"), pr.BrokeGlass},
		{"instead.option", "{command}", standing, afterOnCart("/approve {id} --for soon"), pr.Approved},
		{"instead.option", "{command}", contract("standing_approvals: {max: 2d}"), afterOnCart("/approve {id} --for soon"), pr.Approved},
		{"instead.shorter", "{command}", standing, afterOnCart("/approve {id} --for 90d"), pr.Approved},
		{"instead.ask", "/ask", nil, after("/ask what now"), pr.NeedsApproval},
	}
}

// recheckOffers are those of the states that end outside the pull request, perhaps with no webhook.
func recheckOffers() []offer {
	idle := func(w world) (pull, *sandbox.Account) {
		p := w.open(auth())
		w.land(contract(""))
		return p, w.Author
	}
	// mended reaches a state, and has its cause removed without the App hearing of it.
	mended := func(reach func(world) (pull, func())) func(world) (pull, *sandbox.Account) {
		return func(w world) (pull, *sandbox.Account) {
			p, mend := reach(w)
			w.unheard(mend)
			return p, p.Author
		}
	}
	invalidFloor := mended(func(w world) (pull, func()) {
		org := w.organization("floor: true\nmdoe: enforce")
		return w.open(docs()), func() { org.Push(w.Admin, "main", contract("floor: true")) }
	})
	hiddenFloor := mended(func(w world) (pull, func()) {
		org := w.organization("floor: true")
		p := w.open(docs())
		w.Installation.Remove(org)
		p.do(w.Author, "/recheck")
		return p, func() { w.Installation.Add(org) }
	})
	nobody := mended(func(w world) (pull, func()) {
		p := w.openAs(w.Admin, sandbox.Proposal{}, auth())
		return p, func() { w.Repo.Grant(w.Writer, sandbox.Admin) }
	})
	noApprover := mended(func(w world) (pull, func()) {
		team, _ := w.team("finance")
		return w.open(cart()), func() { team.Add(w.Writer) }
	})
	testsPass := mended(func(w world) (pull, func()) {
		p := w.open(docs())
		tests := p.start(workflow("ci", "test"))
		return p, func() { tests.End("test", sandbox.Success) }
	})
	unreadable := func(calls sandbox.Match, during func(pull)) func(world) (pull, *sandbox.Account) {
		return mended(func(w world) (pull, func()) {
			p := w.open(docs())
			outage := w.GitHub.Fail(calls, sandbox.Status(http.StatusBadGateway))
			during(p)
			for range 12 {
				w.Wait(20 * time.Second)
			}
			return p, outage.Remove
		})
	}
	return []offer{
		{"title.hold.idle", "/recheck", noContract(), idle, pr.NeedsApproval},
		{"hold.idle", "/recheck", noContract(), idle, pr.NeedsApproval},
		{"fault.organization", "/recheck", nil, invalidFloor, pr.AutoApproved},
		{"fault.unreadable", "/recheck", nil, hiddenFloor, pr.AutoApproved},
		{"approvers.ways_out", "/recheck", owners("* @admin"), nobody, pr.NeedsApproval},
		{"quorum.ways_out", "/recheck", contract(financeRule), noApprover, pr.NeedsApproval},
		{"required.next", "/recheck", testsMapped(), testsPass, pr.AutoApproved},
		{"required.escape", "/reopen", testsMapped(), func(w world) (pull, *sandbox.Account) { return w.open(docs()), w.Author }, pr.NeedsApproval},
		{"objection.summary", "/recheck", nil, unreadable(sandbox.GraphQL("pullRequest"), func(p pull) { p.say(p.w.PlatformOwner, "/reject") }), pr.Rejected},
		{"unreadable.summary", "/recheck", nil, unreadable(sandbox.REST(http.MethodGet, "/compare"), func(p pull) { p.push(files{"docs/more.md": "More\n"}) }), pr.AutoApproved},
	}
}

func allOffers() []offer { return slices.Concat(answerOffers(), replyOffers(), recheckOffers()) }

func TestEveryOfferedCommandWorks(t *testing.T) {
	t.Parallel()
	sentences := englishSentences(t)
	for _, o := range allOffers() {
		t.Run(o.key+" "+o.slot, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, gatetest.Options{Files: o.files})
			p, who := o.reach(w)
			before := p.check().Summary
			p.do(who, p.commandIn(sentences[o.key], o.slot))
			p.is(o.then)
			w.NotEqual(before, p.check().Summary, "the command changed nothing")
		})
	}
}

func TestEverySentenceThatOffersACommandHasAScenario(t *testing.T) {
	t.Parallel()
	offers := allOffers()
	var untyped []string
	for key, sentence := range englishSentences(t) {
		for _, slot := range slots(sentence) {
			if !offersNothing.MatchString(key) && !slices.ContainsFunc(offers, func(o offer) bool { return o.key == key && o.slot == slot }) {
				untyped = append(untyped, key+" "+slot)
			}
		}
	}
	require.Empty(t, untyped, "add an offer that types each of these")
}
