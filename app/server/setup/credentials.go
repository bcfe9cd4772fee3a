package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/approval-gate/approval-gate/app/github"
)

// Credentials are all a server needs to act as the App that setup created.
type Credentials struct {
	github.Registration
	github.Hosts

	// Home is the server's address as the App knows it, to which GitHub sends people back.
	Home string `json:"home,omitempty"`
}

// Load reads saved credentials. Where there are none, the error is fs.ErrNotExist.
func Load(file string) (Credentials, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return Credentials{}, fmt.Errorf("read the App's credentials: %w", err)
	}
	var credentials Credentials
	if err := json.Unmarshal(data, &credentials); err != nil {
		return Credentials{}, fmt.Errorf("the App's credentials in %s are damaged: %w", file, err)
	}
	if credentials.AppID == 0 || credentials.PrivateKey == "" {
		return Credentials{}, fmt.Errorf("the App's credentials in %s lack app_id or private_key", file)
	}
	return credentials, nil
}

// save writes the file whole or not at all, readable by this user alone.
func (c Credentials) save(file string) error {
	draft, err := createBeside(file)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	encoder := json.NewEncoder(draft)
	encoder.SetIndent("", "  ")
	if err := errors.Join(encoder.Encode(c), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

// checkWritable finds out before GitHub hands over secrets that it shows only once.
func checkWritable(file string) error {
	probe, err := createBeside(file)
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// createBeside creates a temporary file, with mode 0600, in the directory of another.
func createBeside(file string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*")
}
