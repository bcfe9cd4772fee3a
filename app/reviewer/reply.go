package reviewer

import (
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/approval-gate/approval-gate/checks/opinion"
	"github.com/approval-gate/approval-gate/templates/prompt"
)

const (
	mostLines      = 5
	mostLineLength = 300
)

// answerIn is strict about a pass: one whole JSON object, with one verdict and a reason.
func answerIn(completion openai.ChatCompletionResponse, p prompt.Prompt) opinion.Answer {
	if len(completion.Choices) != 1 {
		return opinion.Answer{Result: opinion.Malformed}
	}
	choice := completion.Choices[0]
	switch ending := choice.FinishReason; {
	case choice.Message.Refusal != "" || ending == openai.FinishReasonContentFilter:
		return opinion.Answer{Result: opinion.Refused}
	case ending == openai.FinishReasonLength:
		return opinion.Answer{Result: opinion.CutOff}
	case (ending != openai.FinishReasonStop && ending != "") || !gjson.Valid(choice.Message.Content):
		return opinion.Answer{Result: opinion.Malformed}
	}

	object := gjson.Parse(choice.Message.Content)
	var verdicts []opinion.Result
	for key, value := range object.ForEach {
		if key.Str == "verdict" {
			verdicts = append(verdicts, opinion.Result(value.Str))
		}
	}
	switch reason := object.Get("reason"); {
	case slices.Contains(verdicts, opinion.Ask):
		return opinion.Answer{Result: opinion.Ask, Reason: reason.Str, Lines: shownLines(object.Get("lines"), p)}
	case slices.Equal(verdicts, []opinion.Result{opinion.Pass}) && reason.Type == gjson.String:
		return opinion.Answer{Result: opinion.Pass, Reason: reason.Str}
	default:
		return opinion.Answer{Result: opinion.Malformed}
	}
}

// shownLines keeps those of the model's lines that are in the diff, and takes their text from there.
func shownLines(named gjson.Result, p prompt.Prompt) []opinion.Line {
	var lines []opinion.Line
	places := named.Array()
	for _, place := range places[:min(len(places), mostLines)] {
		path := place.Get("path").Str
		if line, shown := p.Line(path, int(place.Get("line").Int())); shown {
			lines = append(lines, opinion.Line{Path: path, Number: line.Number, Text: fmt.Sprintf("%c%.*s", line.Kind, mostLineLength, line.Text)})
		}
	}
	return slices.Compact(lines)
}
