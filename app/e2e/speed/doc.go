// Package speed holds the benchmarks of the built server against the sandbox
// GitHub. It has no code of its own; docs/performance.md has the figures.
package speed
