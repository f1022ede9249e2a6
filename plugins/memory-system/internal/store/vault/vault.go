// Package vault seals and opens the texts of P0 memories. Its key file is in age's own format, so the age tool reads both.
package vault

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"filippo.io/age"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const keyWait = 10 * time.Second

// Vault is the key file, and the texts that have been opened with it. It is for one goroutine at a time.
type Vault struct {
	path       string
	identities []age.Identity
	opened     sync.Map // The text of each ciphertext that has been met, since opening one takes a tenth of a millisecond.
}

// New touches no file.
func New(path string) *Vault { return &Vault{path: path} }

// Path is the key file's.
func (v *Vault) Path() string { return v.path }

// KeyIsMissing reports whether there is no key file.
func (v *Vault) KeyIsMissing() bool {
	_, err := os.Stat(v.path)
	return errors.Is(err, fs.ErrNotExist)
}

func (v *Vault) load() error {
	text, err := durable.ReadText(v.path)
	if err != nil {
		return err
	}
	v.identities, err = age.ParseIdentities(bytes.NewReader(text))
	return err
}

func (v *Vault) loadOrCreate() error {
	ctx, cancel := context.WithTimeout(context.Background(), keyWait)
	defer cancel()
	return durable.WithLock(ctx, v.path+".lock", func() error {
		if err := v.load(); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		identity, err := age.GenerateX25519Identity()
		if err != nil {
			return err
		}
		v.identities = []age.Identity{identity}
		const heading = "# The key to Ganglion's P0 memories. They cannot be read without it.\n"
		return durable.Write(v.path, []byte(heading+identity.String()+"\n"))
	})
}

// Sealer seals texts to the key that was on disk when it was made.
type Sealer struct {
	vault     *Vault
	recipient age.Recipient
}

// Sealer makes a key if there is none. It reads the file every time, so that nothing is sealed to a key that is no longer on disk.
func (v *Vault) Sealer() (*Sealer, error) {
	if err := v.loadOrCreate(); err != nil {
		return nil, v.unusable(err)
	}
	identity, ok := v.identities[0].(*age.X25519Identity)
	if !ok {
		return nil, v.unusable(errors.New("its first key is not X25519"))
	}
	return &Sealer{vault: v, recipient: identity.Recipient()}, nil
}

func (v *Vault) unusable(cause error) error {
	return sdk.Fail(sdk.Storage,
		lang.T("the key %s cannot be used: %v", "无法使用密钥 %s：%v", v.path, cause),
		lang.T("Check its permissions, or restore it from a backup.", "请检查它的权限，或从备份恢复。"))
}

// Seal encrypts a text.
func (s *Sealer) Seal(text string) ([]byte, error) {
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, s.recipient)
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	s.vault.opened.Store(sealed.String(), text)
	return sealed.Bytes(), nil
}

// Open tries the keys in hand, and then the file, which the user may have just restored.
func (v *Vault) Open(sealed []byte) (text string, ok bool) {
	text, ok = v.tryOpen(sealed)
	if !ok && v.load() == nil {
		return v.tryOpen(sealed)
	}
	return text, ok
}

// tryOpen may run concurrently with itself.
func (v *Vault) tryOpen(sealed []byte) (text string, ok bool) {
	if known, ok := v.opened.Load(string(sealed)); ok {
		return known.(string), true
	}
	reader, err := age.Decrypt(bytes.NewReader(sealed), v.identities...)
	if err != nil {
		return "", false
	}
	plain, err := io.ReadAll(reader)
	if err == nil {
		v.opened.Store(string(sealed), string(plain))
	}
	return string(plain), err == nil
}

// OpenAhead opens many texts on two cores, so that Open finds them in memory.
func (v *Vault) OpenAhead(all [][]byte) {
	const worthIt = 64
	if len(all) < worthIt || v.load() != nil {
		return
	}
	var opening sync.WaitGroup
	for half := range slices.Chunk(all, (len(all)+1)/2) {
		opening.Go(func() {
			for _, sealed := range half {
				v.tryOpen(sealed)
			}
		})
	}
	opening.Wait()
}

// Drop takes an opened text out of memory.
func (v *Vault) Drop(sealed []byte) { v.opened.Delete(string(sealed)) }
