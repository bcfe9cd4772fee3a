package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
	"github.com/approval-gate/approval-gate/policy/unidiff"
)

const (
	// maxGraphQLText is where GraphQL cuts a blob's text.
	maxGraphQLText = 512_000
	// A blob known to be this small is fetched without first asking whether it is binary.
	smallBlob = 32 << 10
	// One query reads at most this many blobs, and about this many bytes.
	blobsPerQuery = 100
	bytesPerQuery = 2 << 20
	// binaryProbe is how far git looks for a NUL to call a file binary.
	binaryProbe = 8000
)

// Blob reads a file's bytes by its id.
func (c *Client) Blob(ctx context.Context, oid string) ([]byte, error) {
	return attempt(ctx, c, "read blob "+oid, func() ([]byte, error) { return readBlob(ctx, c.rest, oid) })
}

// OrgBlob is Blob for a file of the account's .github repository, such as Governance.OrgContract.
func (c *Client) OrgBlob(ctx context.Context, oid string) ([]byte, error) {
	return attempt(ctx, c, "read the organization's blob "+oid, func() ([]byte, error) {
		return readBlob(ctx, c.installation.rest.below(Repo{Owner: c.repo().Owner, Name: OrganizationRepository}.path()), oid)
	})
}

func readBlob(ctx context.Context, repository caller, oid string) ([]byte, error) {
	blob, err := get[struct {
		Content *string
		Size    *int
	}](ctx, repository, pathOf("git/blobs/%s", oid))
	if err != nil {
		return nil, err
	}
	if blob.Content == nil {
		return nil, incomplete("the blob's content")
	}
	data, err := base64.StdEncoding.DecodeString(*blob.Content)
	if err != nil || blob.Size != nil && len(data) != *blob.Size {
		return nil, incomplete("the blob's content")
	}
	return data, nil
}

// version is what is known of one side of a file that came without a patch.
type version struct {
	oid    string
	size   int
	binary bool
	// text is nil until it is read.
	text []byte
}

// versions holds each blob once, however many files share it.
type versions map[string]*version

func (v versions) of(side entry) *version {
	switch {
	case side.blob == "":
		return &version{text: []byte{}}
	case side.mode == policy.ModeSubmodule:
		return &version{text: []byte("Subproject commit " + side.blob + "\n")}
	case v[side.blob] == nil:
		v[side.blob] = &version{oid: side.blob, size: side.size}
	}
	return v[side.blob]
}

// unpatched is a file whose hunks must be worked out from its two versions.
type unpatched struct {
	*changedFile
	old, new *version
}

func (u unpatched) size() int { return u.old.size + u.new.size }

// fillContent diffs the files that have no usable patch, smallest first, for as
// long as the limits on scanning allow. The rest stay Unscanned.
func (c *Client) fillContent(ctx context.Context, files []*changedFile) error {
	known := versions{}
	var pending []unpatched
	for _, file := range files {
		if file.Content == policy.Unscanned {
			pending = append(pending, unpatched{file, known.of(file.before), known.of(file.after)})
		}
	}
	if err := c.measure(ctx, known); err != nil {
		return err
	}
	slices.SortStableFunc(pending, func(a, b unpatched) int { return cmp.Compare(a.size(), b.size()) })
	if err := c.readTexts(ctx, withinBudget(pending)); err != nil {
		return err
	}
	budget := policy.MaxScanBytes
	for _, file := range pending {
		// Files that share blobs are cheap to fetch, but each still has to be diffed.
		if err := file.finish(&budget); err != nil {
			return err
		}
	}
	return nil
}

// isBinary goes by the new version, so text that replaces a binary file is still scanned.
func (u unpatched) isBinary() bool {
	return u.new.binary || u.Operation == policy.Delete && u.old.binary
}

// spend takes the file's size from the budget, if it is worth scanning and fits.
func (u unpatched) spend(budget *int) bool {
	size := u.new.size
	if !u.old.binary {
		size += u.old.size
	}
	if u.isBinary() || u.new.size > policy.MaxFileScanBytes || size-u.new.size > policy.MaxFileScanBytes || size > *budget {
		return false
	}
	*budget -= size
	return true
}

// withinBudget returns the versions to read.
func withinBudget(pending []unpatched) []*version {
	var wanted []*version
	seen := map[*version]bool{}
	budget := policy.MaxScanBytes
	for _, file := range pending {
		if !file.spend(&budget) {
			continue
		}
		for _, side := range []*version{file.old, file.new} {
			if side.text == nil && !side.binary && !seen[side] {
				wanted, seen[side] = append(wanted, side), true
			}
		}
	}
	return wanted
}

func (u unpatched) finish(budget *int) error {
	if u.isBinary() {
		u.Content = policy.Binary
		return nil
	}
	if u.new.text == nil || u.old.text == nil && !u.old.binary || !u.spend(budget) {
		return nil
	}
	found, err := parsePatch(unidiff.Between(u.old.text, u.new.text))
	if err != nil {
		return fmt.Errorf("diff %q: %w", u.Path, err)
	}
	u.Content, u.Hunks, u.Additions, u.Deletions = policy.Text, found.hunks, found.additions, found.deletions
	return nil
}

// measure learns the size of blobs, and whether they are binary, before any is downloaded.
func (c *Client) measure(ctx context.Context, known versions) error {
	var unsure []*version
	for _, side := range known {
		if side.size == unknownSize || side.size > smallBlob {
			unsure = append(unsure, side)
		}
	}
	group, ctx := NewGroup(ctx)
	for batch := range slices.Chunk(unsure, blobsPerQuery) {
		group.Go(func() error {
			nodes, err := c.readBlobNodes(ctx, batch, "... on Blob { oid byteSize isBinary }")
			for i, node := range nodes {
				batch[i].size, batch[i].binary = node.ByteSize, node.IsBinary
			}
			return err
		})
	}
	return group.Wait()
}

// readTexts downloads blobs: in batches where GraphQL gives them whole, else one by one.
func (c *Client) readTexts(ctx context.Context, wanted []*version) error {
	group, ctx := NewGroup(ctx)
	download := func(side *version) {
		group.Go(func() error {
			data, err := readBlob(ctx, c.rest, side.oid)
			if side.binary = bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0; !side.binary {
				side.text = data
			}
			return err
		})
	}
	var batches [][]*version
	room := 0
	for _, side := range wanted {
		if side.size > maxGraphQLText {
			download(side)
			continue
		}
		if len(batches) == 0 || side.size > room || len(batches[len(batches)-1]) == blobsPerQuery {
			batches, room = append(batches, nil), bytesPerQuery
		}
		batches[len(batches)-1], room = append(batches[len(batches)-1], side), room-side.size
	}
	for _, batch := range batches {
		group.Go(func() error {
			nodes, err := c.readBlobNodes(ctx, batch, blobTextFields)
			for i, node := range nodes {
				if batch[i].binary, batch[i].text = node.IsBinary, node.wholeText(); !node.IsBinary && batch[i].text == nil {
					download(batch[i])
				}
			}
			return err
		})
	}
	return group.Wait()
}

func (c *Client) readBlobNodes(ctx context.Context, batch []*version, selection string) ([]blobNode, error) {
	q := c.newQuery("Blobs")
	nodes := make([]blobNode, len(batch))
	for i, side := range batch {
		q.repository.add("object(oid: "+q.variable("GitObjectID!", side.oid)+")", selection, &nodes[i])
	}
	if err := c.run(ctx, q); err != nil {
		return nil, err
	}
	for i, node := range nodes {
		if node.OID != batch[i].oid {
			return nil, fmt.Errorf("%w: blob %s is missing", ErrStale, batch[i].oid)
		}
	}
	return nodes, nil
}
