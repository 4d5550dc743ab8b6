//! HTTP over TLS by hand, so that a test decides what is sent and when.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::running::Running;

pub const PATIENCE: Duration = Duration::from_secs(60);

pub type Connection = StreamOwned<ClientConnection, TcpStream>;

pub fn connect(server: &Running) -> Connection {
    let mut roots = RootCertStore::empty();
    roots.add(server.certificate.der().clone()).unwrap();
    #[allow(deprecated, reason = "a test on loopback needs no post-quantum key exchange")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_root_certificates(roots).with_no_client_auth();
    let tls = ClientConnection::new(Arc::new(config), server.address.ip().into()).unwrap();
    let socket = TcpStream::connect(server.address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    StreamOwned::new(tls, socket)
}

/// Sends the head of a review, with this header for its length.
pub fn begin_post(server: &Running, framing: &str) -> Connection {
    let mut connection = connect(server);
    let head = "POST /validate?timeout=10s HTTP/1.1\r\nhost: a\r\nconnection: close";
    write!(connection, "{head}\r\n{framing}\r\n\r\n").unwrap();
    connection
}

/// All that arrives before the server closes the connection.
pub fn answer(mut connection: impl Read) -> String {
    let mut answer = Vec::new();
    if let Err(error) = connection.read_to_end(&mut answer) {
        assert_ne!(error.kind(), io::ErrorKind::WouldBlock, "the server kept the connection open");
    }
    String::from_utf8(answer).unwrap()
}

/// Sends a whole review, and leaves its answer unread.
pub fn send(server: &Running, body: &str) -> Connection {
    let mut connection = begin_post(server, &format!("content-length: {}", body.len()));
    connection.write_all(body.as_bytes()).unwrap();
    connection
}

pub fn post(server: &Running, body: &str) -> String {
    answer(send(server, body))
}

pub fn get(server: &Running, path: &str) -> io::Result<String> {
    let mut connection = connect(server);
    write!(connection, "GET {path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n")?;
    Ok(answer(connection))
}
