// Package cli does the work of check, validate, replay and init: the commands
// that let a team try a contract on a checkout before installing the App.
package cli
