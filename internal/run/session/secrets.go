package session

import (
	"fmt"

	"github.com/bitexact/bitexact/internal/usertext"
)

// Secrets returns what nothing that the run writes may hold.
func (c *Config) Secrets() usertext.Secrets { return usertext.SecretsOf(c.Compiler) }

// expandSecrets fills in what a replay line leaves to the environment.
func (c *Config) expandSecrets() (err error) {
	secrets := c.Secrets()
	c.Compiler, err = secrets.Expand(c.Compiler)
	if err != nil {
		return fmt.Errorf("--compiler: %w", err)
	}
	c.BuildOptions, err = secrets.Expand(c.BuildOptions)
	if err != nil {
		return fmt.Errorf("--build-options: %w", err)
	}
	return nil
}
