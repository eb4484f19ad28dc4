/// Must come before an HTTP client is built. Calling it again does nothing.
pub fn prepare_tls() {
    #[expect(
        deprecated,
        reason = "its successor adds post-quantum key exchange, and a large C library to build"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
