package checks

import (
	"slices"
)

// readThread indexes the thread, and finds the App's own comments in it: those
// whose posting went unanswered, and those this database never knew.
func (e *evaluation) readThread() {
	e.thread = make(map[CommentRef]*Comment, len(e.Thread.Comments))
	known := map[int64]bool{}
	for _, post := range e.Posts {
		known[post.CommentID] = true
	}
	for i, comment := range e.Thread.Comments {
		e.thread[comment.Ref] = &e.Thread.Comments[i]
		if comment.Ref.Kind != IssueComment {
			continue
		}
		e.Memory.LastComment = max(e.Memory.LastComment, comment.Ref.ID)
		if !comment.Own || known[comment.Ref.ID] || slices.Contains(e.Memory.Strays, comment.Ref.ID) {
			continue
		}
		marker, _ := FindMarker(comment.Body)
		switch post, issued := e.Posts[marker]; {
		case !issued:
			e.restored, e.Memory.Strays = true, append(e.Memory.Strays, comment.Ref.ID)
			e.LastNumber = max(e.LastNumber, marker.Number(e.now.UTC().Year()))
		case post.CommentID == 0:
			e.Posts[marker] = Post{comment.Ref.ID, comment.CreatedAt}
		}
	}
	for _, record := range e.Memory.Questions {
		for _, id := range record.Decisions {
			if d := e.decision(id); d != nil && d.Posted.CommentID == 0 {
				d.Posted = e.Posts[record.Marker]
			}
		}
	}
}

// fetched returns a comment as read by itself; nil if it is gone.
func (e *evaluation) fetched(ref CommentRef) *Comment {
	if ref.Kind == Review {
		return e.thread[ref]
	}
	return ask(e.Facts.Comments, &e.out.Wanted.Comments, ref)
}

// current returns a comment as it reads now. Its absence from the thread, which
// may be partial or behind, is not taken for its deletion.
func (e *evaluation) current(ref CommentRef) *Comment {
	if comment := e.thread[ref]; comment != nil {
		return comment
	}
	return e.fetched(ref)
}

func (e *evaluation) deleted(ref CommentRef) bool {
	return slices.ContainsFunc(e.Signals.Edits, func(a Edit) bool { return a.Ref == ref && a.Deleted })
}
