package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"filippo.io/age"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const keyWait = 10 * time.Second

// vault seals the text of P0 records. Its key file is in age's own format, so the age tool reads both.
type vault struct {
	path       string
	identities []age.Identity
	opened     sync.Map // The text of each ciphertext that has been met, since opening one takes a tenth of a millisecond.
}

func (v *vault) load() error {
	text, err := durable.ReadText(v.path)
	if err == nil {
		v.identities, err = age.ParseIdentities(bytes.NewReader(text))
	}
	return err
}

// loadOrCreate reads the file every time, so that nothing is sealed to a key that is no longer on disk.
func (v *vault) loadOrCreate() error {
	ctx, cancel := context.WithTimeout(context.Background(), keyWait)
	defer cancel()
	unlock, err := durable.Lock(ctx, v.path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if err := v.load(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	v.identities = []age.Identity{identity}
	return durable.Write(v.path, []byte("# The key to Ganglion's P0 memories. They cannot be read without it.\n"+identity.String()+"\n"))
}

// recipient makes no new key while records need a lost one: restoring that would then lock the new records.
func (s *Store) recipient() (age.Recipient, error) {
	if _, err := os.Stat(s.vault.path); errors.Is(err, fs.ErrNotExist) {
		for ref := range s.Refs() {
			if Label(ref.Label).Privacy() == api.P0 {
				return nil, sdk.Fail(sdk.Storage, lang.T("the key %s is missing, and P0 memories need it", "找不到密钥 %s，而已有的 P0 记忆需要它", s.vault.path),
					lang.T("Restore it from a backup. If it is lost, put a new one there with age-keygen.", "请从备份恢复。如果已经丢失，可用 age-keygen 在原处生成一个新的。"))
			}
		}
	}
	if err := s.vault.loadOrCreate(); err != nil {
		return nil, s.vault.unusable(err)
	}
	identity, ok := s.vault.identities[0].(*age.X25519Identity)
	if !ok {
		return nil, s.vault.unusable(errors.New("its first key is not X25519"))
	}
	return identity.Recipient(), nil
}

func (v *vault) unusable(cause error) error {
	return sdk.Fail(sdk.Storage, lang.T("the key %s cannot be used: %v", "无法使用密钥 %s：%v", v.path, cause), lang.T("Check its permissions, or restore it from a backup.", "请检查它的权限，或从备份恢复。"))
}

// seal leaves its error for Commit to give.
func (b *Batch) seal(text string) []byte {
	recipient, err := b.recipient()
	if err != nil {
		b.fail(err)
		return nil
	}
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, recipient)
	if err != nil {
		b.fail(err)
		return nil
	}
	_, err = io.WriteString(writer, text)
	b.fail(errors.Join(err, writer.Close()))
	b.store.vault.opened.Store(sealed.String(), text)
	return sealed.Bytes()
}

// open tries the keys in hand, and then the file, which the user may have just restored.
func (v *vault) open(sealed []byte) (text string, ok bool) {
	if text, ok = v.tryOpen(sealed); !ok && v.load() == nil {
		return v.tryOpen(sealed)
	}
	return text, ok
}

// tryOpen may run concurrently with itself.
func (v *vault) tryOpen(sealed []byte) (text string, ok bool) {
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
