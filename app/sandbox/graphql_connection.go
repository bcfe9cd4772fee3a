package sandbox

import "strconv"

// connection is a list that GraphQL hands out in pages. Its items serve as nodes or as edges, whichever the schema has.
type connection struct {
	length   int
	unlisted int // counted in the total but never handed out
	item     func(i int) any
}

func connect[T, U any](items []T, convert func(T) U) connection {
	return connection{length: len(items), item: func(i int) any { return convert(items[i]) }}
}

func connectNodes[T node](items []T) connection {
	return connect(items, func(item T) T { return item })
}

func (a arguments) pageSize() int {
	first, _ := a.number("first")
	last, _ := a.number("last")
	return max(first, last)
}

func (list connection) page(args arguments, needsPage bool) any {
	size := args.pageSize()
	if size > 100 {
		return &graphError{Type: "EXCESSIVE_PAGINATION", Message: "Requesting more than 100 records on a connection exceeds the limit."}
	}
	if size < 1 && needsPage {
		return &graphError{Type: "MISSING_PAGINATION_BOUNDARIES", Message: "You must provide a `first` or `last` value to properly paginate."}
	}
	// A cursor is an item's position, counted from 1.
	start, end := 0, list.length
	if after, given := args.number("after"); given {
		start = min(after, end)
	}
	if before, given := args.number("before"); given {
		end = max(start, min(before-1, end))
	}
	if _, fromEnd := args.number("last"); fromEnd {
		start = max(start, end-size)
	} else {
		end = min(end, start+size)
	}
	items := make([]any, end-start)
	for i := range items {
		items[i] = list.item(start + i)
	}
	info := object{"hasPreviousPage": start > 0, "hasNextPage": end < list.length}
	if len(items) > 0 {
		info["startCursor"], info["endCursor"] = strconv.Itoa(start+1), strconv.Itoa(end)
	}
	return object{"nodes": items, "edges": items, "pageInfo": info, "totalCount": list.length + list.unlisted}
}
