package amend

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var errShape = errors.New("the contract is written in a way that cannot be added to")

// document is YAML text that is added to in place. Encoding its tree anew would
// drop its blank lines and change its quotes and indentation.
type document struct {
	lines   []string
	newline string
	root    *yaml.Node
}

// appendItems returns the text with items added to the list at a path of keys, which need not exist yet.
func appendItems[T any](text string, path []string, items ...T) (string, error) {
	d := document{lines: slices.Collect(strings.Lines(text)), newline: "\n", root: &yaml.Node{}}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if err := yaml.Unmarshal([]byte(text), d.root); err != nil || len(d.root.Content) == 0 {
		return "", errShape
	}
	node := d.root.Content[0]
	for len(path) > 0 && valueOf(node, path[0]) != nil {
		node, path = valueOf(node, path[0]), path[1:]
	}
	var addition any = items
	kind := yaml.SequenceNode
	for _, key := range slices.Backward(path) {
		addition, kind = map[string]any{key: addition}, yaml.MappingNode
	}
	switch {
	case node.Kind != kind || node.Anchor != "" || node.Line > len(d.lines):
		return "", errShape
	case node.Style&yaml.FlowStyle != 0:
		return d.addInBrackets(node, addition)
	default:
		return d.addBelow(node, addition)
	}
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// addInBrackets adds after the opening bracket, since the parser does not say where the closing one is.
func (d document) addInBrackets(node *yaml.Node, addition any) (string, error) {
	encoded, err := json.Marshal(addition)
	line := []rune(d.lines[node.Line-1])
	if err != nil || node.Column > len(line) {
		return "", errShape
	}
	inner := string(encoded[1 : len(encoded)-1])
	if len(node.Content) > 0 {
		inner += ", "
	}
	d.lines[node.Line-1] = string(line[:node.Column]) + inner + string(line[node.Column:])
	return strings.Join(d.lines, ""), nil
}

// addBelow adds after the block's last line that is neither blank nor a comment.
func (d document) addBelow(node *yaml.Node, addition any) (string, error) {
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := encoder.Encode(addition); err != nil {
		return "", err
	}
	end := node.Line
	for i := node.Line; i < len(d.lines); i++ {
		content := strings.TrimLeft(d.lines[i], " ")
		if trimmed := strings.TrimSpace(content); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		// A list may stand in the same column as the keys around it.
		column := len(d.lines[i]) - len(content) + 1
		if column < node.Column || column == node.Column && node.Kind == yaml.SequenceNode && content[0] != '-' {
			break
		}
		end = i + 1
	}
	var added []string
	if !strings.HasSuffix(d.lines[end-1], "\n") {
		added = append(added, d.newline)
	}
	for line := range strings.Lines(encoded.String()) {
		added = append(added, strings.Repeat(" ", node.Column-1)+strings.TrimSuffix(line, "\n")+d.newline)
	}
	return strings.Join(slices.Insert(d.lines, end, added...), ""), nil
}
