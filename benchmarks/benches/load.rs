//! The webhook over TLS on loopback. Each client keeps one connection and sends updates in turn.
//!
//! The clients share the machine with the server, so the figures are a lower bound on its speed.
//! The server is a process of its own, whose memory is read from Linux's `/proc`.

#[path = "interfaces/gateway.rs"]
#[expect(dead_code, reason = "its scheme has only one kind")]
mod gateway;

use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use k8s_openapi::api::core::v1::Container;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};
use validation_kube::webhook::{PATH, Server, Webhook};
use validation_kube::{GroupVersionKind, Kind, Scheme};
use validation_runtime::Validate;

/// Makes this program the server, and names the folder of its certificate.
const SERVE_FROM: &str = "LOAD_SERVE_FROM";

const ROUND: Duration = Duration::from_secs(2);
/// How many routes the object has, and how many clients send it.
const LOADS: [(usize, usize); 6] = [(3, 1), (3, 8), (3, 64), (50, 8), (5000, 1), (5000, 8)];

/// This many reviews of this size arrive at once, and must fit in this much memory.
const BURST: usize = 512;
const BURST_REVIEW_BYTES: usize = 250_000;
const BURST_LIMIT_MIB: usize = 512;
const BURST_KINDS: usize = 8;

type Connection = BufReader<StreamOwned<ClientConnection, TcpStream>>;
type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Outcome {
    match env::var_os(SERVE_FROM) {
        Some(folder) => tokio::runtime::Runtime::new()?.block_on(serve(folder.as_ref())),
        None => speed().and_then(|()| memory()),
    }
}

fn speed() -> Outcome {
    let target = Target::start()?;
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

fn memory() -> Outcome {
    println!("\n| {BURST} reviews of 250 kB at once | Kinds | Judged | Time | Peak memory |");
    println!("|---|---|---|---|---|");
    let named = json!({"name": "a"});
    for (container, kinds) in [(&named, 1), (&named, BURST_KINDS), (&json!({}), 1)] {
        let target = Target::start()?;
        // A server that has been busy has many threads, and the allocator keeps memory for each.
        target.load(&workload(0, &named, 5_000), 64)?;
        let review = |kind| workload(kind, container, BURST_REVIEW_BYTES);
        let reviews: Vec<_> = (0..kinds).map(review).collect();
        let start = Instant::now();
        let judged = target.burst(&reviews)?;
        let (took, peak) = (start.elapsed(), target.peak_mib()?);
        println!(
            "| A list of `{container}` containers | {kinds} | {judged} | {took:.1?} | {peak} MiB |"
        );
        assert!(peak < BURST_LIMIT_MIB, "it took more than {BURST_LIMIT_MIB} MiB");
    }
    Ok(())
}

/// It grows a hundredfold when it is parsed.
#[derive(serde::Deserialize, Validate)]
struct Workload {
    containers: Vec<Container>,
}

fn workload_name(kind: usize) -> GroupVersionKind {
    GroupVersionKind::gvk("example.com", "v1", &format!("Workload{kind}"))
}

fn scheme() -> Outcome<Scheme> {
    let kinds = (0..BURST_KINDS).map(|kind| Kind::named::<Workload>(workload_name(kind)));
    let builder = kinds.fold(Scheme::builder(), |builder, kind| builder.register(kind));
    Ok(builder.register(Kind::custom_resource::<gateway::Gateway>()).build()?)
}

fn workload(kind: usize, container: &Value, bytes: usize) -> String {
    let containers = vec![container; bytes / format!("{container},").len()];
    let (kind, object) = (workload_name(kind), json!({"containers": containers}));
    let request = json!({"uid": "1", "kind": kind, "operation": "CREATE", "object": object});
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request})
        .to_string()
}

/// Prints its address, and serves until its standard input is closed.
async fn serve(folder: &Path) -> Outcome {
    let (certificate, key) = (folder.join("tls.crt"), folder.join("tls.key"));
    let server = Server::bind(([127, 0, 0, 1], 0).into(), certificate, key).await?;
    println!("{}", server.address());
    let input = tokio::task::spawn_blocking(|| std::io::stdin().lines().count());
    Ok(server.run(Webhook::new(scheme()?), async { _ = input.await }).await?)
}

/// A running server, and what a client needs to trust it.
struct Target {
    process: Child,
    address: SocketAddr,
    tls: Arc<ClientConfig>,
    _certificate_folder: tempfile::TempDir,
}

impl Drop for Target {
    fn drop(&mut self) {
        // Waiting closes its standard input.
        _ = self.process.wait();
    }
}

impl Target {
    fn start() -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()])?;
        fs::write(folder.path().join("tls.crt"), issued.cert.pem())?;
        fs::write(folder.path().join("tls.key"), issued.signing_key.serialize_pem())?;
        let mut command = Command::new(env::current_exe()?);
        command.env(SERVE_FROM, folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn()?;
        let mut output = BufReader::new(process.stdout.take().ok_or("no output")?).lines();
        let address = output.next().ok_or("the server did not start")??.parse()?;

        let mut roots = RootCertStore::empty();
        roots.add(issued.cert.der().clone())?;
        #[allow(deprecated, reason = "loopback needs no post-quantum key exchange")]
        let tls = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        Ok(Self { process, address, tls: tls.into(), _certificate_folder: folder })
    }

    /// The most memory that the server has held since it started.
    fn peak_mib(&self) -> Outcome<usize> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<usize>()? >> 10)
    }

    /// The latency of every request of one round, sorted.
    fn load(&self, review: &str, clients: usize) -> Outcome<Vec<Duration>> {
        let (request, deadline) = (request(review), Instant::now() + ROUND);
        let by_client = in_parallel(clients, |_| {
            let (mut connection, mut latencies) = (self.connect()?, Vec::new());
            while Instant::now() < deadline {
                latencies.push(ask(&mut connection, &request)?.ok_or("the server is overloaded")?);
            }
            Ok(latencies)
        });
        let mut latencies = by_client?.concat();
        latencies.sort();
        Ok(latencies)
    }

    /// How many were judged, and not turned away after their wait.
    fn burst(&self, reviews: &[String]) -> Outcome<usize> {
        let requests: Vec<_> = reviews.iter().map(|review| request(review)).collect();
        let all_connected = Barrier::new(BURST);
        let send = |client: usize| {
            let connection = self.connect();
            all_connected.wait();
            ask(&mut connection?, &requests[client % requests.len()])
        };
        Ok(in_parallel(BURST, send)?.iter().flatten().count())
    }

    fn connect(&self) -> Outcome<Connection> {
        let socket = TcpStream::connect(self.address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(Duration::from_secs(60)))?;
        let tls = ClientConnection::new(self.tls.clone(), self.address.ip().into())?;
        let mut connection = BufReader::new(StreamOwned::new(tls, socket));
        // This completes the handshake, which the API server too pays only once.
        connection.get_mut().flush()?;
        Ok(connection)
    }
}

fn in_parallel<T: Send>(
    clients: usize,
    client: impl Fn(usize) -> Outcome<T> + Sync,
) -> Outcome<Vec<T>> {
    thread::scope(|scope| {
        let client = &client;
        let clients: Vec<_> = (0..clients).map(|n| scope.spawn(move || client(n))).collect();
        clients.into_iter().map(|client| client.join().expect("a client panicked")).collect()
    })
}

fn request(review: &str) -> String {
    let length = review.len();
    format!("POST {PATH} HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n{review}")
}

/// How long the answer took, unless the review was turned away.
fn ask(connection: &mut Connection, request: &str) -> Outcome<Option<Duration>> {
    let start = Instant::now();
    connection.get_mut().write_all(request.as_bytes())?;
    let answer = read_body(connection)?;
    let is_allowed = answer.contains(r#""allowed":true"#);
    assert!(is_allowed || answer.starts_with("too many"), "{answer}");
    Ok(is_allowed.then(|| start.elapsed()))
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
