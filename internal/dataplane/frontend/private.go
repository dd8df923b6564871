package frontend

import "crypto/tls"

// ClientTLS is for another port that must ask for a client's certificate as this one does. It is nil if clients can do without one.
func (f *Frontend) ClientTLS() *tls.Config {
	if f.tls == nil || f.config.ClientCAFile == "" || f.config.AllowPlaintext {
		return nil
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config, _ := f.tls.Get()
		return config, nil
	}}
}
