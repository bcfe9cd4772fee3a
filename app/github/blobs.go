package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/approval-gate/approval-gate/policy"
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
	if blob.Content != nil {
		if data, err := base64.StdEncoding.DecodeString(*blob.Content); err == nil && (blob.Size == nil || len(data) == *blob.Size) {
			return data, nil
		}
	}
	return nil, incomplete("the blob's content")
}

func isBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0 }

type blobNode struct {
	OID                   string
	ByteSize              int
	IsBinary, IsTruncated bool
	Text                  *string
}

const blobTextFields = "... on Blob { oid byteSize isBinary isTruncated text }"

// wholeText returns the blob's bytes, or nil if GraphQL cut or re-encoded them.
func (b blobNode) wholeText() []byte {
	if b.Text == nil || b.IsTruncated || len(*b.Text) != b.ByteSize {
		return nil
	}
	return []byte(*b.Text)
}

// version is what is known of one side of a file that came without a patch.
type version struct {
	oid    string
	size   int
	binary bool
	// text is nil until it is read.
	text []byte
}

func (v *version) isRead() bool { return v.binary || v.text != nil }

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
	var scanned []unpatched
	wanted, budget := versions{}, policy.MaxScanBytes
	for _, file := range pending {
		// Files that share blobs are cheap to fetch, but each still has to be diffed.
		if size, fits := file.scanSize(); fits && size <= budget {
			scanned, budget = append(scanned, file), budget-size
			wanted[file.old.oid], wanted[file.new.oid] = file.old, file.new
		}
	}
	if err := c.readTexts(ctx, wanted); err != nil {
		return err
	}
	for _, file := range pending {
		if file.isBinary() {
			file.Content = policy.Binary
		}
	}
	for _, file := range slices.DeleteFunc(scanned, unpatched.isBinary) {
		if err := diffTexts(&file.Change, file.old.text, file.new.text); err != nil {
			return err
		}
	}
	return nil
}

// isBinary goes by the new version, so text that replaces a binary file is still scanned.
func (u unpatched) isBinary() bool {
	return u.new.binary || u.Operation == policy.Delete && u.old.binary
}

// scanSize returns how many bytes a diff of the file reads, and whether it is text within the limit on one file.
func (u unpatched) scanSize() (size int, fits bool) {
	if !u.old.binary {
		size = u.old.size
	}
	return size + u.new.size, !u.isBinary() && max(size, u.new.size) <= policy.MaxFileScanBytes
}

// Texts reads text files by blob id. It leaves out binary files, those over
// fileLimit bytes, and those that would bring the whole past totalLimit.
func (c *Client) Texts(ctx context.Context, oids []string, fileLimit, totalLimit int) (map[string]string, error) {
	texts, err := attempt(ctx, c, "read whole files", func() (map[string]string, error) {
		known, wanted, room := versions{}, versions{}, totalLimit
		files := convert(oids, func(oid string) *version { return known.of(entry{blob: oid, size: unknownSize}) })
		if err := c.measure(ctx, known); err != nil {
			return nil, err
		}
		for _, file := range files {
			if wanted[file.oid] == nil && !file.binary && file.size <= min(fileLimit, room) {
				wanted[file.oid], room = file, room-file.size
			}
		}
		err := c.readTexts(ctx, wanted)
		texts := make(map[string]string, len(wanted))
		for oid, file := range wanted {
			if !file.binary {
				texts[oid] = string(file.text)
			}
		}
		return texts, err
	})
	return texts, staleIfMissing(err)
}

// measure learns the size of blobs, and whether they are binary, before any is downloaded.
func (c *Client) measure(ctx context.Context, known versions) error {
	unsure := slices.DeleteFunc(slices.Collect(maps.Values(known)), func(side *version) bool { return side.size != unknownSize && side.size <= smallBlob })
	group, ctx := NewGroup(ctx)
	for batch := range slices.Chunk(unsure, blobsPerQuery) {
		group.Go(func() error { return c.queryBlobs(ctx, batch, "... on Blob { oid byteSize isBinary }") })
	}
	return group.Wait()
}

// readTexts downloads the blobs that are still unread: in batches where GraphQL gives them whole, else one by one.
// Without an error, each is then binary or has its text.
func (c *Client) readTexts(ctx context.Context, wanted versions) error {
	group, ctx := NewGroup(ctx)
	download := func(side *version) {
		group.Go(func() error {
			data, err := readBlob(ctx, c.rest, side.oid)
			if side.binary = isBinary(data); !side.binary {
				side.text = data
			}
			return err
		})
	}
	var batches [][]*version
	room := 0
	for _, side := range slices.SortedFunc(maps.Values(wanted), func(a, b *version) int { return cmp.Compare(a.size, b.size) }) {
		switch last := len(batches) - 1; {
		case side.isRead():
		case side.size > maxGraphQLText:
			download(side)
		case last < 0 || side.size > room || len(batches[last]) == blobsPerQuery:
			batches, room = append(batches, []*version{side}), bytesPerQuery-side.size
		default:
			batches[last], room = append(batches[last], side), room-side.size
		}
	}
	for _, batch := range batches {
		group.Go(func() error {
			err := c.queryBlobs(ctx, batch, blobTextFields)
			for _, side := range batch {
				if err == nil && !side.isRead() {
					download(side)
				}
			}
			return err
		})
	}
	return group.Wait()
}

// queryBlobs asks GraphQL about blobs, and stores what it tells of each.
func (c *Client) queryBlobs(ctx context.Context, batch []*version, selection string) error {
	q := c.newQuery("Blobs")
	nodes := make([]blobNode, len(batch))
	for i, side := range batch {
		q.repository.add("object(oid: "+q.variable("GitObjectID!", side.oid)+")", selection, &nodes[i])
	}
	if err := c.run(ctx, q); err != nil {
		return err
	}
	for i, node := range nodes {
		if node.OID != batch[i].oid {
			return fmt.Errorf("%w: blob %s is missing", ErrStale, batch[i].oid)
		}
		*batch[i] = version{oid: node.OID, size: node.ByteSize, binary: node.IsBinary, text: node.wholeText()}
	}
	return nil
}
