package vitals

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"net/netip"
)

// SealAddress encrypts a client's address, so that the operator can read it from a port that is open to all.
func SealAddress(handoverKey []byte, client netip.Addr) []byte {
	box, err := addressCipher(handoverKey)
	if err != nil {
		return nil
	}
	address := client.As16()
	return box.Seal(nil, nil, address[:], nil)
}

// OpenAddress gives the zero address unless sealed is from SealAddress with the same key.
func OpenAddress(handoverKey, sealed []byte) netip.Addr {
	box, err := addressCipher(handoverKey)
	if err != nil {
		return netip.Addr{}
	}
	plain, _ := box.Open(nil, nil, sealed, nil)
	address, _ := netip.AddrFromSlice(plain)
	return address.Unmap()
}

func addressCipher(handoverKey []byte) (cipher.AEAD, error) {
	key, err := hkdf.Key(sha256.New, handoverKey, nil, "memcached client address", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
