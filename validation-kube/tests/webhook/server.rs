use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::json;
use validation_kube::webhook::{MAX_REVIEW_BYTES, Server, Webhook};
use validation_kube::{Kind, Scheme};

use crate::api::{Queue, queue, review, webhook};
use crate::running::{Running, bind, eventually, issue_certificate};

const PATIENCE: Duration = Duration::from_secs(60);

type Connection = StreamOwned<ClientConnection, TcpStream>;

fn start(timeout: Duration) -> Running {
    Running::start(timeout, async || webhook())
}

fn connect(server: &Running) -> Connection {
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
fn begin_post(server: &Running, framing: &str) -> Connection {
    let mut connection = connect(server);
    let head = "POST /validate?timeout=10s HTTP/1.1\r\nhost: a\r\nconnection: close";
    write!(connection, "{head}\r\n{framing}\r\n\r\n").unwrap();
    connection
}

/// All that arrives before the server closes the connection.
fn answer(mut connection: impl Read) -> String {
    let mut answer = Vec::new();
    if let Err(error) = connection.read_to_end(&mut answer) {
        assert_ne!(error.kind(), io::ErrorKind::WouldBlock, "the server kept the connection open");
    }
    String::from_utf8(answer).unwrap()
}

fn post(server: &Running, body: &str) -> String {
    let mut connection = begin_post(server, &format!("content-length: {}", body.len()));
    connection.write_all(body.as_bytes()).unwrap();
    answer(connection)
}

fn get(server: &Running, path: &str) -> io::Result<String> {
    let mut connection = connect(server);
    write!(connection, "GET {path} HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n")?;
    Ok(answer(connection))
}

fn create(fields: serde_json::Value) -> String {
    review(&queue(fields), None).to_string()
}

#[test]
fn it_serves_reviews_health_and_metrics_and_survives_a_panic() {
    let server = start(PATIENCE);
    assert!(get(&server, "/healthz").unwrap().starts_with("HTTP/1.1 200"));
    let denial = post(&server, &create(json!({"shards": 13})));
    assert!(
        denial.starts_with("HTTP/1.1 200") && denial.contains(r#""allowed":false"#),
        "{denial}"
    );
    assert!(post(&server, &create(json!({}))).contains(r#""allowed":true"#));
    assert!(get(&server, "/metrics").unwrap().contains("declarative_validation_panic_total{"));
}

#[test]
fn a_malformed_body_gets_a_400() {
    let answer = post(&start(PATIENCE), "{}");
    assert!(
        answer.starts_with("HTTP/1.1 400") && answer.contains("apiVersion: Required"),
        "{answer}"
    );
}

#[test]
fn an_oversized_body_gets_a_413() {
    let (server, length) = (start(PATIENCE), MAX_REVIEW_BYTES + 1);
    let declared = begin_post(&server, &format!("content-length: {length}"));
    assert!(answer(declared).starts_with("HTTP/1.1 413"), "before any of it is sent");

    let mut chunked = begin_post(&server, "transfer-encoding: chunked");
    write!(chunked, "{length:x}\r\n{}", " ".repeat(length)).unwrap();
    assert!(answer(chunked).starts_with("HTTP/1.1 413"));
}

#[test]
fn slow_clients_time_out() {
    let server = start(Duration::from_secs(2));
    let no_handshake = connect(&server).sock;
    let mut half_a_head = connect(&server);
    half_a_head.write_all(b"POST /validate HT").unwrap();
    let no_body = begin_post(&server, "content-length: 10");
    assert_eq!([answer(no_handshake), answer(half_a_head)], ["", ""]);
    assert!(answer(no_body).starts_with("HTTP/1.1 408"));
}

/// Returns once the server is answering on this connection, which stays open.
fn hold_open(server: &Running, path: &str) -> Connection {
    let mut connection = connect(server);
    write!(connection, "GET {path} HTTP/1.1\r\nhost: a\r\n\r\n").unwrap();
    connection.read_exact(&mut [0]).unwrap();
    connection
}

#[test]
fn connections_past_the_limit_are_closed_until_there_is_room() {
    let server = Running::start_with(|server| server.max_connections(2), async || webhook());
    let [first, _second] = [(); 2].map(|()| hold_open(&server, "/healthz"));
    assert!(get(&server, "/healthz").is_err());
    drop(first);
    let counted = |metrics: String| metrics.contains("admission_connections_refused_total");
    eventually(|| get(&server, "/metrics").is_ok_and(counted));
}

#[test]
fn a_client_that_stops_reading_loses_its_connection() {
    // More than the sockets' buffers hold.
    const LENGTH: usize = 64 << 20;
    let configure = |server: Server| {
        let server = server.max_connections(1).client_timeout(Duration::from_secs(2));
        server.metrics(|| " ".repeat(LENGTH))
    };
    let server = Running::start_with(configure, async || webhook());
    let stalled = hold_open(&server, "/metrics");
    eventually(|| get(&server, "/healthz").is_ok());
    assert!(answer(stalled).len() < LENGTH);
}

#[test]
fn large_reviews_wait_for_room_and_small_ones_do_not() {
    let (arrived, arrivals) = mpsc::channel();
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let held = Kind::custom_resource::<Queue>().hand_written(move |queue, _, _, _| {
        if queue.metadata.name.as_deref() == Some("large") {
            arrived.send(()).unwrap();
            _ = released.lock().unwrap().recv();
        }
    });
    let scheme = Scheme::builder().register(held).build().unwrap();
    let server = Running::start(PATIENCE, async || Webhook::new(scheme));
    // Without a declared length, a large review takes the room of the largest.
    let large = create(json!({})).replace("jobs", "large") + &" ".repeat(1 << 20);
    let send_large = || {
        let mut connection = begin_post(&server, "transfer-encoding: chunked");
        write!(connection, "{:x}\r\n{large}\r\n0\r\n\r\n", large.len()).unwrap();
        answer(connection)
    };
    thread::scope(|scope| {
        let clients = [(); 3].map(|()| scope.spawn(send_large));
        (0..2).for_each(|_| arrivals.recv_timeout(PATIENCE).unwrap());
        let small = post(&server, &create(json!({})));
        let third_is_waiting = arrivals.recv_timeout(Duration::from_millis(500)).is_err();
        drop(release);
        assert!(third_is_waiting && small.contains(r#""allowed":true"#));
        assert!(clients.into_iter().all(|it| it.join().unwrap().contains(r#""allowed":true"#)));
    });
}

#[test]
fn a_new_certificate_is_picked_up_and_a_broken_one_is_not() {
    let mut server = start(PATIENCE);
    std::fs::write(server.folder.path().join("tls.key"), "half written").unwrap();
    thread::sleep(Duration::from_millis(1500));
    assert!(get(&server, "/healthz").is_ok());
    server.certificate = issue_certificate(server.folder.path());
    eventually(|| get(&server, "/healthz").is_ok());
}

#[tokio::test]
async fn unusable_files_are_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let error = async || bind(folder.path()).await.err().unwrap().to_string();
    assert!(error().await.contains("No such file"));

    let of_another_key = issue_certificate(folder.path());
    issue_certificate(folder.path());
    std::fs::write(folder.path().join("tls.crt"), of_another_key.pem()).unwrap();
    assert!(error().await.contains("KeyMismatch"), "{}", error().await);
}

#[test]
fn shutdown_finishes_the_request_under_way() {
    let (mut server, body) = (start(PATIENCE), create(json!({})));
    let framing = format!("content-length: {}\r\nexpect: 100-continue", body.len());
    let mut connection = begin_post(&server, &framing);
    connection.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    server.begin_shutdown();
    eventually(|| TcpStream::connect(server.address).is_err());
    connection.write_all(body.as_bytes()).unwrap();
    assert!(answer(connection).contains(r#""allowed":true"#));
    server.finish();
}
