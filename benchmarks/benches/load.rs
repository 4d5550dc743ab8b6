//! The webhook over TLS on loopback. Each client keeps one connection and sends updates in turn.
//!
//! The clients share the machine with the server, so the figures are a lower bound on its speed.

#[path = "interfaces/gateway.rs"]
mod gateway;

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, future, thread};

use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use validation_kube::webhook::{PATH, Server, Webhook};

const ROUND: Duration = Duration::from_secs(2);
/// How many routes the object has, and how many clients send it.
const LOADS: [(usize, usize); 6] = [(3, 1), (3, 8), (3, 64), (50, 8), (5000, 1), (5000, 8)];

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Outcome {
    let runtime = tokio::runtime::Runtime::new()?;
    let target = runtime.block_on(start())?;
    println!("| Review | Clients | Requests a second | p50 | p90 | p99 | Slowest |");
    println!("|---|---|---|---|---|---|---|");
    for (routes, clients) in LOADS {
        let review = gateway::review(gateway::edit(routes));
        let start = Instant::now();
        let latencies = target.load(&review, clients)?;
        let rate = latencies.len() as f64 / start.elapsed().as_secs_f64();
        let [p50, p90, p99, slowest] =
            [50, 90, 99, 100].map(|percent| latencies[(latencies.len() - 1) * percent / 100]);
        println!(
            "| {:.1} kB | {clients} | {rate:.0} | {p50:.1?} | {p90:.1?} | {p99:.1?} | {slowest:.1?} |",
            review.len() as f64 / 1e3
        );
    }
    Ok(())
}

/// A running server, and what a client needs to trust it.
struct Target {
    address: SocketAddr,
    tls: Arc<ClientConfig>,
    _certificate_folder: tempfile::TempDir,
}

async fn start() -> Outcome<Target> {
    let folder = tempfile::tempdir()?;
    let (certificate, key) = (folder.path().join("tls.crt"), folder.path().join("tls.key"));
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()])?;
    fs::write(&certificate, issued.cert.pem())?;
    fs::write(&key, issued.signing_key.serialize_pem())?;
    let server = Server::bind(([127, 0, 0, 1], 0).into(), certificate, key).await?;
    let address = server.address();
    tokio::spawn(server.run(Webhook::new(gateway::scheme()), future::pending()));

    let mut roots = RootCertStore::empty();
    roots.add(issued.cert.der().clone())?;
    #[allow(deprecated, reason = "loopback needs no post-quantum key exchange")]
    let tls = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    Ok(Target { address, tls: tls.into(), _certificate_folder: folder })
}

impl Target {
    /// The latency of every request of one round, sorted.
    fn load(&self, review: &str, clients: usize) -> Outcome<Vec<Duration>> {
        let length = review.len();
        let request =
            format!("POST {PATH} HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n{review}");
        let deadline = Instant::now() + ROUND;
        let by_client: Outcome<Vec<_>> = thread::scope(|scope| {
            let spawn = |_| scope.spawn(|| self.repeat(&request, deadline));
            let clients: Vec<_> = (0..clients).map(spawn).collect();
            clients.into_iter().map(|client| client.join().expect("a client panicked")).collect()
        });
        let mut latencies = by_client?.concat();
        latencies.sort();
        Ok(latencies)
    }

    fn repeat(&self, request: &str, deadline: Instant) -> Outcome<Vec<Duration>> {
        let socket = TcpStream::connect(self.address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(10 * ROUND))?;
        let tls = ClientConnection::new(self.tls.clone(), self.address.ip().into())?;
        let mut connection = BufReader::new(StreamOwned::new(tls, socket));
        // This completes the handshake, which the API server too pays only once.
        connection.get_mut().flush()?;
        let mut latencies = Vec::new();
        while Instant::now() < deadline {
            let start = Instant::now();
            connection.get_mut().write_all(request.as_bytes())?;
            let answer = read_body(&mut connection)?;
            latencies.push(start.elapsed());
            assert!(answer.contains(r#""allowed":true"#), "{answer}");
        }
        Ok(latencies)
    }
}

fn read_body(response: &mut impl BufRead) -> Outcome<String> {
    let mut length = 0;
    for header in response.lines() {
        match header?.as_str() {
            "" => break,
            header => {
                length = header.strip_prefix("content-length: ").map_or(Ok(length), str::parse)?
            }
        }
    }
    Ok(std::io::read_to_string(response.take(length))?)
}
