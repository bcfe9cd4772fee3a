package github

import (
	"fmt"
	"net/url"
	"strings"
)

// Hosts are the roots of one GitHub's pages, REST API and GraphQL API.
type Hosts struct {
	WebURL string `json:"web_url"`
	V3URL  string `json:"v3_api_url"`
	V4URL  string `json:"v4_api_url"`
}

// HostsOf works out the APIs of the GitHub whose pages are at an address, given
// as a host name or as any URL on it.
func HostsOf(address string) (Hosts, error) {
	address = strings.TrimSpace(address)
	full := address
	if !strings.Contains(full, "://") {
		full = "https://" + full
	}
	web, err := parseRoot(strings.ToLower(full))
	if err != nil || strings.ContainsAny(web.Host, `;,'"*`) {
		return Hosts{}, fmt.Errorf("%q is not a host name or URL", address)
	}
	host := web.Host
	if host == "www.github.com" {
		host = "github.com"
	}
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return Hosts{WebURL: "https://" + host, V3URL: "https://api." + host, V4URL: "https://api." + host + "/graphql"}, nil
	}
	root := (&url.URL{Scheme: web.Scheme, Host: host}).String()
	return Hosts{WebURL: root, V3URL: root + "/api/v3", V4URL: root + "/api/graphql"}, nil
}

func parseRoot(address string) (*url.URL, error) {
	root, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || root.Host == "" || (root.Scheme != "http" && root.Scheme != "https") {
		return nil, fmt.Errorf("%q is not an http or https URL", address)
	}
	return root, nil
}
