package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
	"gopkg.in/yaml.v3"

	"github.com/approval-gate/approval-gate/app/github"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/checks/plan"
	"github.com/approval-gate/approval-gate/checks/pr"
	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/codeowners"
	"github.com/approval-gate/approval-gate/policy/contractfile"
	"github.com/approval-gate/approval-gate/policy/packet"
)

const (
	cachedFiles      = 1024
	maxTemplateBytes = 1 << 20
)

// fileCache keeps governing files parsed, by blob id, so it is never stale.
type fileCache[T any] struct {
	values  *lru.Cache[string, T]
	parsing singleflight.Group
}

func newFileCache[T any]() *fileCache[T] {
	values, _ := lru.New[string, T](cachedFiles)
	return &fileCache[T]{values: values}
}

type blobReader func(ctx context.Context, oid string) ([]byte, error)

// get parses a blob once, however many evaluations want it. One over the limit is not
// fetched: the parser gets blanks of a length that it refuses.
func (c *fileCache[T]) get(ctx context.Context, role string, blob *github.Blob, limit int, read blobReader, parse func([]byte) T) (value T, err error) {
	if blob == nil {
		return value, nil
	}
	key := role + blob.OID + blob.Path
	if value, ok := c.values.Get(key); ok {
		return value, nil
	}
	shared, err, _ := c.parsing.Do(key, func() (any, error) {
		text := blob.Text
		if blob.Size > limit {
			text = make([]byte, limit+1)
		} else if text == nil {
			if text, err = read(ctx, blob.OID); err != nil {
				return nil, fmt.Errorf("read %s: %w", blob.Path, err)
			}
		}
		value := parse(text)
		c.values.Add(key, value)
		return value, nil
	})
	value, _ = shared.(T)
	return value, err
}

// parsedContract is a contract file with its text. It is zero if there is no such file.
type parsedContract struct {
	plan.ContractFile

	text []byte
	// digest is the same for two valid files that differ only in comments and layout.
	digest string
}

func (r *reconciler) parseContract(ctx context.Context, place plan.FaultPlace, blob *github.Blob, read blobReader) (parsedContract, error) {
	return r.contractCache.get(ctx, string(place), blob, contractfile.MaxBytes, read, func(text []byte) parsedContract {
		parsed := parsedContract{plan.ReadContract(place, blob.Path, blob.OID, text), text, blob.OID}
		var document yaml.Node
		if parsed.Contract != nil && yaml.Unmarshal(text, &document) == nil {
			parsed.digest = digestYAML(&document)
		}
		return parsed
	})
}

func digestYAML(node *yaml.Node) string {
	parts := []string{strconv.Itoa(int(node.Kind)), node.ShortTag(), node.Anchor, node.Value}
	for _, child := range node.Content {
		parts = append(parts, digestYAML(child))
	}
	return store.Digest(parts...)
}

// contractFiles are the two contracts that can govern a repository.
type contractFiles struct {
	plan.ContractFiles

	// digest is of all in them that a verdict can depend on.
	digest string
}

// readContracts parses a repository's present contracts, and stores what other work needs of them.
func (j *job) readContracts(ctx context.Context, g github.Governance, defaultBranch string) (contracts contractFiles, err error) {
	own, err := j.parseContract(ctx, plan.FaultRepository, g.Contract, j.github.Blob)
	if err != nil {
		return contracts, err
	}
	organization, err := j.readOrganization(ctx, g)
	if err != nil {
		return contracts, err
	}
	contracts.Own, contracts.Organization = own.ContractFile, organization.ContractFile
	contracts.digest = store.Digest(defaultBranch, own.digest, organization.digest)

	var kept store.Contract
	if own.Contract != nil {
		kept = store.Contract{Path: g.Contract.Path, Blob: own.Blob, Text: own.text}
	}
	if err := j.DB.KeepContract(ctx, j.repo.ID, kept); err != nil {
		return contracts, err
	}
	gated := []string{}
	for _, assessment := range contracts.InForce(nil).Assessments {
		gated = append(gated, assessment.Contract.Branches...)
	}
	if j.repo.GatedBranches != nil && slices.Equal(gated, j.repo.GatedBranches) {
		return contracts, nil
	}
	return contracts, j.DB.Write(ctx, func(tx *store.Tx) error { return tx.SetGatedBranches(ctx, j.repo.ID, gated) })
}

// readOrganization reads the organization's contract. GitHub answers alike for a
// repository that is hidden and one that does not exist, so a floor once seen is
// remembered until it is seen to end.
func (j *job) readOrganization(ctx context.Context, g github.Governance) (parsedContract, error) {
	hadFloor, err := j.DB.HasFloor(ctx, j.repo.Installation)
	if err != nil {
		return parsedContract{}, err
	}
	if !g.OrgReachable && hadFloor {
		fault := &plan.Fault{Place: plan.FaultUnreadable, Path: policy.ContractPaths()[0]}
		return parsedContract{ContractFile: plan.ContractFile{Fault: fault}, digest: string(fault.Place)}, nil
	}
	file, err := j.parseContract(ctx, plan.FaultOrganization, g.OrgContract, j.github.OrgBlob)
	hasFloor := file.Contract != nil && file.Contract.Floor
	if err != nil || file.Fault != nil || hasFloor == hadFloor || j.repo.Name == github.OrganizationRepository {
		return file, err
	}
	return file, j.DB.Write(ctx, func(tx *store.Tx) error { return tx.SetFloor(ctx, j.repo.Installation, hasFloor) })
}

func (j *job) readCodeowners(ctx context.Context, blob *github.Blob) (*codeowners.File, error) {
	return j.codeownersCache.get(ctx, "", blob, codeowners.MaxBytes, j.github.Blob, codeowners.Parse)
}

// readGovernance reads the contracts, and fills in the snapshot's owners and packet.
func (e *evaluation) readGovernance(ctx context.Context) error {
	g, s := e.read.Governance, &e.snapshot
	contracts, err := e.readContracts(ctx, g, e.read.DefaultBranch)
	if err != nil {
		return err
	}
	if s.Codeowners, err = e.readCodeowners(ctx, g.Codeowners); err != nil {
		return err
	}
	template, err := e.templateCache.get(ctx, "", g.Template, maxTemplateBytes, e.github.Blob, func(text []byte) string { return string(text) })
	if err != nil {
		return err
	}
	e.contracts, s.Packet = &contracts, packet.Parse(s.Pull.Title, s.Pull.Body, template)
	e.recentOwners.ContainsOrAdd(e.repo.ID, pr.Wanted{})
	return nil
}
