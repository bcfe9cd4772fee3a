package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/app/cli/localgit"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/packet"
	"github.com/approval-gate/approval-gate/templates"
	"github.com/approval-gate/approval-gate/templates/starter"
	"github.com/approval-gate/approval-gate/templates/terminal"
)

// InitOptions are the flags of init.
type InitOptions struct {
	Dir string
	// Language is empty for that of the contract already there, or else English.
	Language policy.Language
	Preset   starter.Preset
	// Chosen holds the offers that flags have settled, either way.
	Chosen map[terminal.Offer]bool
	// Answers, if set, is a person to ask about the others, with Prompts showing the questions.
	Answers io.Reader
	Prompts terminal.Screen
	// Progress, if set, follows the replay of a new contract.
	Progress func(done, total int)
}

// edit gives a file its new text from its old, which is empty if it does not exist.
type edit struct {
	path   string
	change func(old string) (string, error)
}

// fileReader reads a file by its path from the workspace's root.
type fileReader func(path string) ([]byte, error)

// Init writes the starter files. It only ever adds to a file, and writes nothing
// unless it can bring every file up to date.
func Init(ctx context.Context, options InitOptions) (terminal.SetUp, error) {
	if err := options.validate(); err != nil {
		return terminal.SetUp{}, err
	}
	rules, err := localgit.ReadDraftGovernance(ctx, options.Dir, localgit.Sources{})
	if err != nil {
		return terminal.SetUp{}, err
	}
	root, err := os.OpenRoot(rules.Workspace.Root)
	if err != nil {
		return terminal.SetUp{}, err
	}
	defer root.Close()
	read := func(path string) ([]byte, error) {
		text, err := root.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return rules.Workspace.ReadLeftOut(ctx, path)
		}
		return text, err
	}

	result := terminal.SetUp{HasCodeowners: rules.Codeowners != nil}
	hasContract, language := rules.ContractFile.Path != "", cmp.Or(options.Language, rules.InForce().Language)
	taken, err := options.settleOffers(ctx, &result, hasContract)
	if err != nil {
		return result, err
	}
	edits := []edit{
		{cmp.Or(rules.ContractFile.Path, policy.ContractPaths()[0]), func(old string) (string, error) {
			if hasContract {
				return old, nil
			}
			contract, err := inspectTree(ctx, rules.Workspace, read)
			if err != nil {
				return "", err
			}
			contract.CarryOver, contract.AutoApproveMedium = taken[terminal.OfferCarryOver], taken[terminal.OfferMedium]
			contract.Strict = options.Preset == starter.Strict
			contract.Hook = taken[terminal.OfferHook] || hasHook(read)
			result.TestChecks, result.NeedsTests = contract.TestChecks, !contract.Strict || contract.RunsCI
			return contract.Text(language)
		}},
		{cmp.Or(rules.TemplateFile.Path, policy.TemplatePaths()[0]), func(old string) (string, error) {
			return withSections(old, rules.InForce(), language), nil
		}},
		{"AGENTS.md", func(old string) (string, error) { return withAgentRules(old, language) }},
	}
	if taken[terminal.OfferMCP] {
		edits = append(edits, edit{".mcp.json", withMCPServer})
	}
	if taken[terminal.OfferHook] {
		edits = append(edits, edit{hookSettings, withHook})
	}
	if result.Files, err = apply(root, read, edits); err != nil {
		return result, err
	}
	if hasContract {
		result.PresetIgnored = options.Preset == starter.Strict
		result.LacksBypassRule = taken[terminal.OfferHook] && rules.InForce().TreatmentOf(policy.BypassBranchProtection) == ""
	} else if replay, err := Replay(ctx, ReplayOptions{Dir: options.Dir, Last: DefaultReplayedMerges, Progress: options.Progress}); err == nil {
		result.Replay = &replay // a new repository has no history, and is set up all the same
	}
	return result, nil
}

func (o InitOptions) validate() error {
	switch {
	case !slices.Contains([]policy.Language{"", policy.English, policy.Japanese}, o.Language):
		return fmt.Errorf("--language %s: use en or ja", o.Language)
	case !slices.Contains([]starter.Preset{"", starter.Standard, starter.Strict}, o.Preset):
		return fmt.Errorf("--preset %s: use %s or %s", o.Preset, starter.Standard, starter.Strict)
	case o.Preset == starter.Strict && o.Chosen[terminal.OfferMedium]:
		return fmt.Errorf("--preset strict passes only low risk; leave out --%s", terminal.OfferMedium)
	}
	return nil
}

func hasHook(read fileReader) bool {
	old, _ := read(hookSettings) // no file has no hook
	updated, err := withHook(string(old))
	return err == nil && updated == string(old)
}

// settleOffers asks about the offers that no flag settled, and notes those left over.
func (o InitOptions) settleOffers(ctx context.Context, result *terminal.SetUp, hasContract bool) (map[terminal.Offer]bool, error) {
	taken := map[terminal.Offer]bool{}
	answers := bufio.NewScanner(o.Answers)
	for _, offer := range terminal.Offers() {
		yes, settled := o.Chosen[offer]
		if offer == terminal.OfferMedium && !settled {
			continue // it passes far more than the starter, so it is never suggested
		}
		if hasContract && (offer == terminal.OfferCarryOver || offer == terminal.OfferMedium) {
			if yes {
				result.Unapplied = append(result.Unapplied, offer)
			}
			continue
		}
		if !settled && o.Answers != nil {
			if err := o.Prompts.Ask(offer); err != nil {
				return nil, err
			}
			answered := make(chan bool, 1)
			go func() {
				answered <- answers.Scan() && strings.HasPrefix(strings.ToLower(strings.TrimSpace(answers.Text())), "y")
			}()
			select {
			case yes = <-answered:
			case <-ctx.Done():
				return nil, errors.New("interrupted; nothing was written")
			}
		}
		if taken[offer] = yes; !yes && !settled {
			result.Untaken = append(result.Untaken, offer)
		}
	}
	return taken, nil
}

func apply(root *os.Root, read fileReader, edits []edit) ([]terminal.SetUpFile, error) {
	files, texts := make([]terminal.SetUpFile, len(edits)), make([]string, len(edits))
	for i, edit := range edits {
		old, err := read(edit.path)
		if files[i] = (terminal.SetUpFile{Path: edit.path, Action: terminal.Extended}); errors.Is(err, fs.ErrNotExist) {
			files[i].Action, err = terminal.Created, nil
		}
		if err == nil {
			texts[i], err = edit.change(string(old))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; nothing was written", edit.path, err)
		}
		if texts[i] == string(old) {
			files[i].Action = terminal.Kept
		}
	}
	for i, file := range files {
		if file.Action == terminal.Kept {
			continue
		}
		if err := errors.Join(root.MkdirAll(path.Dir(file.Path), 0o777), root.WriteFile(file.Path, []byte(texts[i]), 0o666)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// withSections adds to a pull request template the sections that the contract can ask for.
func withSections(template string, contract *policy.Contract, language policy.Language) string {
	var fields []policy.Field
	for _, field := range slices.Concat(contract.Requirements[policy.Medium].Packet, contract.Requirements[policy.High].Packet) {
		if !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return appendParagraph(template, templates.In(language).Sections(packet.TemplateLacks(template, fields)))
}

func withAgentRules(old string, language policy.Language) (string, error) {
	if strings.Contains(old, starter.AgentsMarker) {
		return old, nil
	}
	section, err := starter.Agents(language)
	return appendParagraph(old, section), err
}

// appendParagraph adds text after a blank line, with the line endings already in use.
func appendParagraph(old, text string) string {
	switch {
	case old == "" || text == "":
		return old + text
	case strings.HasSuffix(old, "\n"):
		text = "\n" + text
	default:
		text = "\n\n" + text
	}
	return old + withLineEndingsOf(old, text)
}

func withLineEndingsOf(old, text string) string {
	if strings.Contains(old, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
