package sandbox

import "strconv"

// connection is a list that GraphQL hands out in pages. Its items serve as nodes or as edges, whichever the schema has.
type connection []any

func connect[T any](items []T, convert func(T) object) connection {
	return each(items, func(item T) any { return convert(item) })
}

func connectNodes[T node](items []T) connection {
	return each(items, func(item T) any { return item })
}

func (a arguments) pageSize() int {
	first, _ := a.number("first")
	last, _ := a.number("last")
	return max(first, last)
}

func (list connection) page(args arguments) any {
	size := args.pageSize()
	if size > 100 {
		return &graphError{Type: "EXCESSIVE_PAGINATION", Message: "Requesting more than 100 records on a connection exceeds the limit."}
	}
	if size < 1 {
		return &graphError{Type: "MISSING_PAGINATION_BOUNDARIES", Message: "You must provide a `first` or `last` value to properly paginate."}
	}
	// A cursor is an item's position, counted from 1.
	start, end := 0, len(list)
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
	items := []any(list[start:end])
	info := object{"hasPreviousPage": start > 0, "hasNextPage": end < len(list)}
	if len(items) > 0 {
		info["startCursor"], info["endCursor"] = strconv.Itoa(start+1), strconv.Itoa(end)
	}
	return object{"nodes": items, "edges": items, "pageInfo": info}
}
