package github

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The outcomes a caller acts on. Any other error is a passing fault.
var (
	// ErrGone means that the installation is uninstalled or suspended, or that
	// the repository is deleted, archived or no longer part of it.
	ErrGone = errors.New("out of the App's reach")
	// ErrNotFound means that the pull request or comment does not exist.
	ErrNotFound = errors.New("not found")
	// ErrRefused means that GitHub will never accept this write.
	ErrRefused = errors.New("refused by GitHub")
	// ErrUnavailable means that this GitHub lacks the call, or denies it to the App.
	// A passing fault can look the same, so it is worth a few tries.
	ErrUnavailable = errors.New("not offered to the App")
	// ErrBadToken means that a token is wrong, expired or revoked.
	ErrBadToken = errors.New("GitHub does not accept the token")
	// ErrFineGrainedToken means that a call is closed to fine-grained personal access tokens.
	ErrFineGrainedToken = errors.New("fine-grained personal access tokens cannot read checks")
	// ErrStale means that GitHub's answers disagree, and are worth reading again soon.
	ErrStale = errors.New("GitHub's answers are not yet consistent")
)

// RateLimitError means that GitHub asked for a pause. Until it ends, the calls
// it covers fail at once.
type RateLimitError struct {
	Until time.Time
}

func (e *RateLimitError) Error() string {
	return "rate limited by GitHub until " + e.Until.UTC().Format(time.RFC3339)
}

// statusError is an answer outside 2xx.
type statusError struct {
	status  int
	message string
}

func newStatusError(response *http.Response, body []byte) statusError {
	var answer struct {
		Message string
		Errors  json.RawMessage
	}
	if json.Unmarshal(body, &answer) != nil {
		answer.Message = http.StatusText(response.StatusCode)
	}
	message := strings.TrimSpace(answer.Message + " " + string(answer.Errors))
	if needed := response.Header.Get("X-Accepted-Github-Permissions"); needed != "" && response.StatusCode == http.StatusForbidden {
		message += " (the call needs " + needed + ")"
	}
	return statusError{status: response.StatusCode, message: message}
}

func (e statusError) Error() string {
	return fmt.Sprintf("GitHub answered %d: %s", e.status, e.message)
}

// Is makes a 401 [ErrBadToken], a suspended installation or an archived repository [ErrGone], and any other refusal [ErrUnavailable].
func (e statusError) Is(target error) bool {
	if e.status == http.StatusUnauthorized {
		return target == ErrBadToken
	}
	if e.status == http.StatusForbidden && mentions(e.message, "suspended", "archived") {
		return target == ErrGone
	}
	return target == ErrUnavailable && slices.Contains([]int{
		http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone,
		http.StatusUnprocessableEntity, http.StatusUnavailableForLegalReasons, http.StatusNotImplemented,
	}, e.status)
}

// refusalIn returns the answer outside 2xx that caused an error, and the zero value if none did.
func refusalIn(err error) statusError {
	refusal, _ := errors.AsType[statusError](err)
	return refusal
}

// hasStatus reports whether GitHub answered with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	return slices.Contains(statuses, refusalIn(err).status)
}

// isMissing reports whether GitHub said that the thing asked for is not there.
func isMissing(err error) bool { return hasStatus(err, http.StatusNotFound, http.StatusGone) }

// unlessMissing drops the 404 with which GitHub says "no".
func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return err
}

// unlessHidden drops the error for something that does not exist, or that the caller may not see.
func unlessHidden(err error) error {
	if hasStatus(err, http.StatusForbidden) {
		return nil
	}
	return unlessMissing(err)
}

// markIf also makes an error one of the outcomes that a caller acts on, if a condition holds.
func markIf(condition bool, outcome, err error) error {
	if condition {
		return fmt.Errorf("%w: %w", outcome, err)
	}
	return err
}

func markNotFound(err error) error { return markIf(isMissing(err), ErrNotFound, err) }

// staleIfMissing is for commits and branches that GitHub has named, and may not show everywhere yet.
func staleIfMissing(err error) error { return markIf(isMissing(err), ErrStale, err) }

// markRefused marks the failures of a write that no retry can mend.
func markRefused(err error) error {
	return markIf(hasStatus(err, http.StatusUnprocessableEntity) || says(err, http.StatusForbidden, "locked", "commenting is disabled"), ErrRefused, err)
}

// wrap puts the action that failed before an error, if there is one.
func wrap(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", action, err)
}

// IsOutage reports whether GitHub could not be reached, or failed on its own side.
func IsOutage(err error) bool {
	if status := refusalIn(err).status; status != 0 {
		return status >= http.StatusInternalServerError
	}
	_, unreachable := errors.AsType[*url.Error](err)
	return unreachable || errors.Is(err, ErrStale)
}

// isUndiffable reports whether GitHub has given up on a diff, which it says with various statuses.
func isUndiffable(err error) bool {
	return mentions(refusalIn(err).message, "no common ancestor", "diff is taking too long", "too large", "too_large")
}

// lacksCommit reports whether a commit is not in the repository, or not yet.
func lacksCommit(err error) bool { return says(err, http.StatusUnprocessableEntity, "no commit found") }

// says reports whether GitHub answered with the status and one of the phrases.
func says(err error, status int, phrases ...string) bool {
	return hasStatus(err, status) && mentions(refusalIn(err).message, phrases...)
}

func mentions(message string, phrases ...string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// incomplete is the error for an answer that lacks something it must have.
func incomplete(missing string) error {
	return fmt.Errorf("GitHub's answer lacks %s", missing)
}
