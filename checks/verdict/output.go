package verdict

import "github.com/approval-gate/approval-gate/policy"

// Output is a completed check run, once package templates has worded it. It is stored.
type Output struct {
	Conclusion  Conclusion      `json:"conclusion"`
	Title       string          `json:"title"`
	Summary     string          `json:"summary"`
	Text        string          `json:"text,omitempty"`
	DetailsURL  string          `json:"details_url,omitempty"`
	Annotations []Annotation    `json:"annotations,omitempty"`
	Language    policy.Language `json:"language,omitempty"`
}

// Annotation marks one line of the diff. Its texts are plain.
type Annotation struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Level is notice, warning or failure.
	Level   string `json:"level"`
	Title   string `json:"title"`
	Message string `json:"message"`
}
