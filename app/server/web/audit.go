package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approval-gate/approval-gate/app/server/ledger"
	"github.com/approval-gate/approval-gate/app/server/store"
	"github.com/approval-gate/approval-gate/templates/site"
)

const (
	auditPageLength = 50
	// exportStallLimit is how long a download may stall.
	exportStallLimit = time.Minute
)

// newForm returns the repositories that the address selects, and a filter form with the named terms of its query.
func (v *visit) newForm(terms ...string) ([]int64, site.Form, error) {
	ids, repository, err := v.scope()
	names := slices.SortedFunc(maps.Values(v.session.Access.Repositories), func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	form, query := site.Form{Values: url.Values{}, Repositories: names}, v.r.URL.Query()
	query.Set("repository", repository)
	for _, term := range append(terms, "repository") {
		if typed := query.Get(term); typed != "" {
			form.Values.Set(term, typed)
		}
	}
	return ids, form, err
}

// ledgerFilter reads the form of the audit and the report. A term that cannot be read is the form's Mistake.
func (v *visit) ledgerFilter() (ledger.Filter, site.Form, error) {
	ids, form, err := v.newForm("pull", "person", "risk", "kind", "since", "until")
	term := form.Values.Get
	filter, mistake := ledger.TypedFilter{
		Pull: term("pull"), Person: term("person"), Risk: term("risk"), Kind: term("kind"), Since: term("since"), Until: term("until"),
	}.Filter(ids, v.Now())
	if mistake != nil {
		form.Mistake = mistake.Error()
	}
	form.Since, form.Until, form.Kinds, form.Risks = filter.Since, filter.Until, ledger.Kinds(), ledger.Risks()
	return filter, form, err
}

func (v *visit) audit() error {
	filter, form, err := v.ledgerFilter()
	if err != nil {
		return err
	}
	page := site.Audit{Form: form}
	if form.Mistake != "" {
		return v.render(http.StatusBadRequest, "audit", site.AuditTitle, page)
	}
	if page.Before, err = strconv.ParseInt(cmp.Or(v.r.URL.Query().Get("before"), "0"), 10, 32); err != nil {
		return errNotFound
	}
	records, err := v.ledger.Newest(v.r.Context(), filter, page.Before, auditPageLength+1)
	if err != nil {
		return err
	}
	if len(records) > auditPageLength {
		records = records[:auditPageLength]
		page.Older = records[auditPageLength-1].Seq
	}
	page.Entries = v.entries(records)
	for i, record := range records {
		if page.Entries[i].ApprovedBy, err = v.ledger.Approvers(v.r.Context(), record); err != nil {
			return err
		}
	}
	if page.Gone, err = v.goneRepositories(form); err != nil {
		return err
	}
	return v.render(http.StatusOK, "audit", site.AuditTitle, page)
}

// goneRepositories counts those whose entries nobody can see here, because GitHub
// no longer says who may. It counts only in the accounts of the visitor's own repositories.
func (v *visit) goneRepositories(form site.Form) (int, error) {
	if form.Values.Has("repository") {
		return 0, nil
	}
	inactive, err := v.DB.InactiveWithEntries(v.r.Context())
	readable, accounts := v.session.Access.Repositories, map[string]bool{}
	for _, name := range readable {
		account, _, _ := strings.Cut(name, "/")
		accounts[account] = true
	}
	return len(slices.DeleteFunc(inactive, func(r store.Repository) bool { return readable[r.ID] != "" || !accounts[r.Owner] })), err
}

// entries go by their repositories' present names, so that links work after a rename.
func (v *visit) entries(records []ledger.Record) []site.Entry {
	entries := make([]site.Entry, len(records))
	for i, r := range records {
		entries[i].Record = r
		entries[i].Repository = v.session.Access.Repositories[r.RepositoryID]
	}
	return entries
}

func (v *visit) export() error {
	filter, form, err := v.ledgerFilter()
	if err != nil {
		return err
	}
	format, err := ledger.ParseFormat(v.r.URL.Query().Get("format"))
	if err != nil {
		form.Mistake = err.Error()
	}
	if form.Mistake != "" {
		return v.render(http.StatusBadRequest, "audit", site.AuditTitle, site.Audit{Form: form})
	}
	header := v.w.Header()
	header.Set("Content-Type", map[ledger.Format]string{
		ledger.CSV: "text/csv; charset=utf-8", ledger.JSONLines: "application/x-ndjson",
	}[format])
	header.Set("Content-Disposition", `attachment; filename="approval-gate-audit.`+string(format)+`"`)
	header.Set("X-Content-Type-Options", "nosniff")
	if err := v.ledger.Export(v.r.Context(), download{v.w}, filter, format); err != nil {
		v.logFailure(err)
		// Cuts the connection, so that part of an export is not taken for all of it.
		panic(http.ErrAbortHandler)
	}
	return nil
}

// download outlasts the server's write timeout for as long as it makes progress.
type download struct{ w http.ResponseWriter }

func (d download) Write(data []byte) (int, error) {
	_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(exportStallLimit)) // Not every writer has one.
	return d.w.Write(data)
}

func (v *visit) report() error {
	filter, form, err := v.ledgerFilter()
	if err != nil {
		return err
	}
	page := site.Report{Form: form}
	if form.Mistake != "" {
		return v.render(http.StatusBadRequest, "report", site.ReportTitle, page)
	}
	if page.Report, err = v.ledger.Report(v.r.Context(), filter.Repositories, filter.Period, v.Now()); err != nil {
		return err
	}
	if page.Gone, err = v.goneRepositories(form); err != nil {
		return err
	}
	page.Form.Since, page.Form.Until = page.Since, page.Until
	return v.render(http.StatusOK, "report", site.ReportTitle, page)
}
