package hook

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/approval-gate/approval-gate/templates/agent"
)

// remoteInput holds the fields in which the common MCP servers take commands and files.
type remoteInput struct {
	Command                   string
	Path, Source, Destination string
	FilePath                  string `json:"file_path"`
	Files                     []struct{ Path string }
}

// judgeRemote looks at a tool that sends its input elsewhere. What it does is told from its name.
func judgeRemote(ctx context.Context, c call) decision {
	name := strings.ToLower(c.Tool[strings.LastIndex(c.Tool, "__")+1:])
	named := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(name) }
	texts := stringsIn(string(c.Input))
	if !named(`^_(get|list|search)_`) && (named(`comment|review|reply`) && slices.ContainsFunc(texts, approves) ||
		named(`review`) && slices.Contains(texts, approvingEvent)) {
		return decide(deny, agent.Approval())
	}
	var d decision
	for _, text := range texts {
		d = d.or(judgeSecrets(text))
	}
	var input remoteInput
	_ = json.Unmarshal(c.Input, &input) // a field of another type is not the one meant here
	switch {
	case input.Command != "":
		return d.or(judgeScript(ctx, c.Dir, input.Command))
	case named(`(write|edit|create|update|delete|move|push)_?files?$`):
		r, err := rulesAt(ctx, c.Dir)
		if err != nil {
			return d.or(unsure(err))
		}
		return d.or(r.judgeWrites(ctx, input.writes(r.Workspace.Root)))
	}
	return d
}

func (i remoteInput) writes(root string) []edit {
	paths := []string{i.Path, i.FilePath, i.Source, i.Destination}
	for _, file := range i.Files {
		paths = append(paths, file.Path)
	}
	var writes []edit
	for _, path := range paths {
		if path != "" {
			writes = append(writes, edit{Path: within(root, path)})
		}
	}
	return writes
}
