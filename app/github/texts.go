package github

import "context"

// Texts reads text files by blob id. It leaves out binary files, those over
// fileLimit bytes, and those that would bring the whole past totalLimit.
func (c *Client) Texts(ctx context.Context, oids []string, fileLimit, totalLimit int) (map[string]string, error) {
	if len(oids) == 0 {
		return nil, nil
	}
	texts, err := attempt(ctx, c, "read whole files", func() (map[string]string, error) {
		known := versions{}
		for _, oid := range oids {
			known[oid] = &version{oid: oid, size: unknownSize}
		}
		if err := c.measure(ctx, known); err != nil {
			return nil, err
		}
		var wanted []*version
		room := totalLimit
		for _, oid := range oids {
			if file := known[oid]; !file.binary && file.size <= min(fileLimit, room) {
				wanted, room = append(wanted, file), room-file.size
			}
		}
		if err := c.readTexts(ctx, wanted); err != nil {
			return nil, err
		}
		texts := make(map[string]string, len(wanted))
		for _, file := range wanted {
			texts[file.oid] = string(file.text)
		}
		return texts, nil
	})
	return texts, staleIfMissing(err)
}
