//! `audit` against a stand-in for an API server, which gives answers that are hard to provoke.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::process::Command;

use serde_json::{Value, json};

use crate::{OPERATOR, database};

/// Answers each request by its first line. Asked to `CONNECT`, it plays what is behind the proxy.
fn serve(answer: fn(&str) -> (u16, Value)) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let mut lines = BufReader::new(socket.try_clone().unwrap()).lines().map(Result::unwrap);
            let mut head = || lines.by_ref().take_while(|it| !it.is_empty()).collect::<String>();
            let mut request = head();
            if request.starts_with("CONNECT") {
                write!(socket, "HTTP/1.1 200 OK\r\n\r\n").unwrap();
                request = head();
            }
            let (code, body) = answer(&request);
            write!(socket, "HTTP/1.1 {code} -\r\nconnection: close\r\n\r\n{body}").unwrap();
        }
    });
    address
}

fn page(objects: &[Value], token: &str) -> (u16, Value) {
    (200, json!({"metadata": {"continue": token}, "items": objects}))
}

fn failure(code: u16, token: &str) -> (u16, Value) {
    (code, json!({"status": "Failure", "code": code, "metadata": {"continue": token}}))
}

/// The first line that `audit` prints, on standard output or else on standard error.
fn audit(server: SocketAddr, environment: &[(&str, &str)]) -> String {
    let kubeconfig = tempfile::NamedTempFile::new().unwrap();
    let config = json!({
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": format!("http://{server}")}}],
    });
    std::fs::write(&kubeconfig, config.to_string()).unwrap();
    let mut command = Command::new(OPERATOR);
    command.arg("audit").env_clear().env("KUBECONFIG", kubeconfig.path());
    let output = command.envs(environment.iter().copied()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    stdout.lines().next().or(stderr.lines().last()).unwrap().to_owned()
}

#[test]
fn a_proxy_is_used_unless_the_server_is_exempt() {
    let server = serve(|_| page(&[], ""));
    let proxy = format!("http://{}", serve(|_| page(&[database("a", 1)], "")));
    let through_proxy = audit(server, &[("HTTPS_PROXY", &proxy), ("NO_PROXY", "other.test")]);
    assert!(through_proxy.contains("0 of 1 object"), "{through_proxy}");
    let direct = audit(server, &[("HTTPS_PROXY", &proxy), ("NO_PROXY", "127.0.0.0/8")]);
    assert!(direct.contains("0 of 0 objects"), "{direct}");
}

#[test]
fn another_version_is_read_if_the_stored_one_is_not_served() {
    let server =
        serve(|it| if it.contains("/v1beta1/") { page(&[], "") } else { failure(404, "") });
    assert!(audit(server, &[]).starts_with("example.com/v1beta1 Database: 0 of 0"));
    assert!(audit(serve(|_| failure(404, "")), &[]).ends_with("is its CRD installed?"));
}

#[test]
fn an_expired_listing_goes_on_with_the_new_token() {
    let server = serve(|request| match request {
        _ if request.contains("continue=stale") => failure(410, "fresh"),
        _ if request.contains("continue=fresh") => page(&[database("b", 12)], ""),
        _ => page(&[database("a", 12)], "stale"),
    });
    assert_eq!(audit(server, &[]), "example.com/v1 Database: 2 of 2 objects would be refused");

    let stuck =
        serve(|it| if it.contains("continue=") { failure(410, "a") } else { page(&[], "a") });
    assert!(audit(stuck, &[]).ends_with("raise --page-size"));
}
