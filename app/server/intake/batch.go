package intake

import (
	"context"
	"sync"

	"github.com/approval-gate/approval-gate/app/server/store"
)

// burst is more deliveries that bring work, at once, than one event causes.
const burst = 4

// batcher stores the deliveries that arrive together in one transaction, so
// that in a burst each waits for one commit and not for all those before it.
type batcher struct {
	config Config
	turn   chan struct{}

	mu      sync.Mutex
	waiting []pending
}

type pending struct {
	write  write
	stored chan error
}

func (b *batcher) store(ctx context.Context, w write) error {
	own := pending{w, make(chan error, 1)}
	b.mu.Lock()
	b.waiting = append(b.waiting, own)
	b.mu.Unlock()

	select {
	case err := <-own.stored:
		return err
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	}
	b.mu.Lock()
	batch := b.waiting
	b.waiting = nil
	b.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	err := b.commit(ctx, batch...)
	for _, p := range batch {
		if err != nil && len(batch) > 1 {
			p.stored <- b.commit(ctx, p) // one bad delivery must not fail the others
		} else {
			p.stored <- err
		}
	}
	return <-own.stored
}

func (b *batcher) commit(ctx context.Context, batch ...pending) error {
	if len(batch) == 0 {
		return nil
	}
	return b.config.DB.WriteFirst(ctx, func(tx *store.Tx) error {
		for _, p := range batch {
			if err := p.write(ctx, tx); err != nil {
				return err
			}
		}
		jobs, err := tx.FlushJobs(ctx)
		if min(len(batch), jobs) >= burst {
			b.config.OnBurst()
		}
		return err
	})
}
