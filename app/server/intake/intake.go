// Package intake takes GitHub's webhooks: it verifies each, stores the few
// fields that matter, wakes whatever they bear on, and only then answers.
package intake

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	gh "github.com/google/go-github/v62/github"
	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"

	"github.com/approval-gate/approval-gate/app/server/store"
)

const (
	// maxBody is GitHub's own limit on a payload.
	maxBody = 25 << 20
	// storeTimeout is just under the ten seconds for which GitHub waits.
	storeTimeout = 9 * time.Second
	// otherEvent stands for every event that cannot matter.
	otherEvent = "other"
)

var errMalformed = errors.New("the body is not a webhook's JSON")

// Config is what the intake needs.
type Config struct {
	DB     *store.DB
	AppID  int64
	Secret string
	// OnBurst is told that deliveries are queueing up.
	OnBurst func()
	// OnMiss is told of each delivery that could not be stored.
	OnMiss func()
	Now    func() time.Time
	Log    zerolog.Logger
}

type intake struct {
	Config

	batch batcher
}

// New returns the webhook endpoint.
func New(config Config) http.Handler {
	in := &intake{Config: config, batch: batcher{config: config, turn: make(chan struct{}, 1)}}
	dispatch := githubapp.NewEventDispatcher([]githubapp.EventHandler{in}, config.Secret, githubapp.WithErrorCallback(in.fail))
	events := in.Handles()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case config.Secret == "":
			// The dispatcher would take unsigned requests.
			http.Error(w, "This App has no webhook secret, so it takes no webhooks.", http.StatusForbidden)
		case r.ContentLength > maxBody:
			http.Error(w, "The body is over GitHub's limit of 25 MB.", http.StatusRequestEntityTooLarge)
		case r.Header.Get(gh.SHA256SignatureHeader) == "":
			// The dispatcher would settle for SHA-1.
			http.Error(w, "The "+gh.SHA256SignatureHeader+" header is missing.", http.StatusUnauthorized)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			// The dispatcher would accept any body under an event that it has no handler for.
			if event := gh.WebHookType(r); event != "" && !slices.Contains(events, event) {
				r.Header.Set(gh.EventTypeHeader, otherEvent)
			}
			dispatch.ServeHTTP(w, r)
		}
	})
}

func (in *intake) fail(w http.ResponseWriter, r *http.Request, err error) {
	log := in.Log.With().Str("delivery", gh.DeliveryID(r)).Str("event", gh.WebHookType(r)).Err(err).Logger()
	if _, invalid := errors.AsType[githubapp.ValidationError](err); invalid || errors.Is(err, errMalformed) {
		log.Warn().Msg("webhook refused")
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	in.OnMiss()
	log.Error().Msg("webhook not stored; the sweep will make up for it")
	http.Error(w, "The webhook could not be stored.", http.StatusServiceUnavailable)
}

// Handles lists the events.
func (in *intake) Handles() []string {
	return append(slices.Collect(maps.Keys(recorders)), otherEvent)
}

// Handle stores one verified delivery.
func (in *intake) Handle(ctx context.Context, event, deliveryID string, body []byte) error {
	d := &delivery{appID: in.AppID, cause: store.Cause{At: in.Now(), Delivery: deliveryID}}
	var fields any = &d.payload
	if event == otherEvent {
		fields = &struct{}{}
	}
	if err := json.Unmarshal(body, fields); err != nil {
		return fmt.Errorf("%w: %w", errMalformed, err)
	}
	in.Log.Debug().Str("delivery", deliveryID).Str("event", event).Str("action", d.Action).
		Int64("repository_id", d.Repository.ID).Int("pull", d.pull().Number).Msg("webhook")
	if d.Installation.ID == 0 && d.Repository.ID == 0 {
		return nil
	}
	write := recorders[event](d)
	if write == nil {
		return nil
	}
	if d.Installation.ID == 0 {
		write = d.inKnownRepository(write)
	}
	// GitHub's hanging up is no reason to drop what it sent.
	return in.batch.store(context.WithoutCancel(ctx), write)
}

// delivery is one webhook.
type delivery struct {
	payload

	appID int64
	cause store.Cause
}

// write is what a delivery has to store; nil for nothing.
type write func(context.Context, *store.Tx) error

// recorders says, for each event, what it has to store. They run outside the
// transaction, so parsing a long comment holds up no other webhook.
var recorders = map[string]func(*delivery) write{
	"pull_request":                (*delivery).pullRequest,
	"issue_comment":               (*delivery).issueComment,
	"pull_request_review":         (*delivery).review,
	"pull_request_review_comment": (*delivery).reviewComment,
	"push":                        (*delivery).push,
	"merge_group":                 (*delivery).mergeGroup,
	"check_run":                   (*delivery).check,
	"check_suite":                 (*delivery).check,
	"status":                      (*delivery).status,
	"membership":                  (*delivery).membership,
	"team":                        (*delivery).team,
	"member":                      (*delivery).member,
	"organization":                (*delivery).member,
	"repository":                  (*delivery).repositoryChange,
	"installation":                (*delivery).installation,
	"installation_repositories":   (*delivery).installation,
}
