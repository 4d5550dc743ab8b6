use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::json;
use validation_kube::webhook::{MAX_REVIEW_BYTES, Server, Webhook};

use crate::api::{queue, review, webhook};
use crate::client::{Connection, PATIENCE, answer, begin_post, connect, get, post};
use crate::running::{Running, bind, eventually, issue_certificate};
use crate::versions;

fn start(timeout: Duration) -> Running {
    Running::start(timeout, async || webhook())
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
fn a_body_with_more_values_than_a_cluster_can_store_gets_a_413() {
    let (server, objects) = (start(PATIENCE), "{},".repeat(1 << 21));
    assert!(post(&server, &format!("[{objects}0]")).starts_with("HTTP/1.1 413"));
    let as_text = create(json!({"unknown": format!("\"{objects}")}));
    assert!(post(&server, &as_text).contains(r#""allowed":true"#));
}

#[test]
fn it_serves_conversions() {
    let server = Running::start(PATIENCE, async || Webhook::new(versions::scheme()));
    let body = versions::review(&[versions::pool("v1", "a", 3)], "v1alpha1").to_string();
    let mut connection = connect(&server);
    let head = "POST /convert HTTP/1.1\r\nhost: a\r\nconnection: close\r\ncontent-length";
    write!(connection, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
    assert!(answer(connection).contains(r#""size":3"#));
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
