package sandbox

import "fmt"

// Edit is one part of a commit: a change to files, or its message or authorship.
type Edit interface{ apply(d *draft) }

// draft is a commit being put together.
type draft struct {
	commit

	objects *objectStore
	files   map[string]entry
}

func (d *draft) current(path string) entry {
	if file, edited := d.files[path]; edited {
		return file
	}
	return d.tree.at(path)
}

func (d *draft) existing(path string) entry {
	file := d.current(path)
	if !file.exists() {
		panic(fmt.Sprintf("sandbox: there is no file %q", path))
	}
	return file
}

type editFunc func(d *draft)

func (f editFunc) apply(d *draft) { f(d) }

// Files writes whole files, by path. Content with a zero byte is binary.
type Files map[string]string

func (f Files) apply(d *draft) {
	for path, content := range f {
		d.files[path] = d.objects.blob(choose(d.current(path).mode == executableMode, executableMode, regularMode), content)
	}
}

// Delete removes a file or a directory.
func Delete(path string) Edit {
	return editFunc(func(d *draft) {
		d.existing(path)
		d.files[path] = entry{}
	})
}

// Rename moves a file or a directory.
func Rename(from, to string) Edit {
	return editFunc(func(d *draft) { d.files[to], d.files[from] = d.existing(from), entry{} })
}

// Executable sets a file's executable bit.
func Executable(path string) Edit {
	return editFunc(func(d *draft) { d.files[path] = d.objects.blob(executableMode, d.existing(path).content) })
}

// Symlink writes a symbolic link.
func Symlink(path, target string) Edit {
	return editFunc(func(d *draft) { d.files[path] = d.objects.blob(symlinkMode, target) })
}

// Submodule points a submodule at a commit id of 40 hexadecimal digits.
func Submodule(path, sha string) Edit {
	return editFunc(func(d *draft) {
		d.files[path] = entry{mode: submoduleMode, oid: sha, content: "Subproject commit " + sha + "\n"}
	})
}

// Message sets the commit's message.
func Message(text string) Edit { return editFunc(func(d *draft) { d.message = text }) }

// AuthoredBy names an author other than the pusher, as anyone can.
func AuthoredBy(author *Account) Edit { return editFunc(func(d *draft) { d.author = author }) }

// CoAuthoredBy adds a Co-authored-by trailer.
func CoAuthoredBy(author *Account) Edit {
	return editFunc(func(d *draft) { d.coAuthors = append(d.coAuthors, author) })
}

// commit makes a commit on top of the parents. Its tree starts as the first parent's.
func (r *Repository) commit(who *Account, parents []*commit, edits []Edit) *commit {
	d := &draft{
		commit:  commit{parents: parents, message: "Update files", author: who, committer: who, time: r.g.now()},
		objects: r.objects, files: map[string]entry{},
	}
	if len(parents) > 0 {
		d.tree = parents[0].tree
	}
	for _, edit := range edits {
		edit.apply(d)
	}
	made := d.commit
	made.tree = r.objects.rewrite(d.tree, d.files)
	for i, author := range made.coAuthors {
		made.message += fmt.Sprintf("%s\nCo-authored-by: %s <%s>", choose(i == 0, "\n", ""), author.Login, author.email())
	}
	return r.objects.add(&made)
}
