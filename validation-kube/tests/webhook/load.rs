//! A kind whose rule does not return until the test lets it.

use std::io::Write;
use std::net::Shutdown;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::json;
use validation_kube::Kind;
use validation_kube::webhook::Webhook;

use crate::api::{Queue, queue, review};
use crate::client::{Connection, PATIENCE, answer, begin_post, get, post, send};
use crate::running::{Running, eventually};
use crate::versions;

const ALLOWED: &str = r#""allowed":true"#;
/// How many light reviews of one kind run at once.
const TURNS: usize = 32;

struct Jammed {
    server: Running,
    started: Arc<AtomicUsize>,
    /// Dropping it lets the rule return.
    hold: Option<mpsc::Sender<()>>,
}

impl Jammed {
    fn start(timeout: Duration) -> Self {
        let (started, (hold, held)) = (Arc::new(AtomicUsize::new(0)), mpsc::channel());
        let (count, held) = (started.clone(), Mutex::new(held));
        let slow = Kind::custom_resource::<Queue>().hand_written(move |queue, _, _, _| {
            if queue.metadata.name.as_deref() == Some("slow") {
                count.fetch_add(1, Ordering::SeqCst);
                _ = held.lock().unwrap().recv();
            }
        });
        let scheme = versions::builder().register(slow).build().unwrap();
        let server = Running::start(timeout, async || Webhook::new(scheme));
        Self { server, started, hold: Some(hold) }
    }

    /// Sends reviews that get stuck, and waits until `running` of them are.
    fn jam(&self, objects: usize, sent: usize, running: usize) -> Vec<Connection> {
        let body = of_queue(objects).replace("jobs", "slow");
        let connections = (0..sent).map(|_| send(&self.server, &body)).collect();
        eventually(|| self.started() >= running);
        connections
    }

    fn started(&self) -> usize {
        self.started.load(Ordering::SeqCst)
    }
}

/// A review that this many objects in an unknown field make heavy.
fn of_queue(objects: usize) -> String {
    review(&queue(json!({"unknown": vec![json!({}); objects]})), None).to_string()
}

fn of_another_kind(objects: usize) -> String {
    let mut review = review(&versions::pool("v1", "a", 1), None);
    let request = &mut review["request"];
    request["kind"] = json!({"group": versions::GROUP, "version": "v1", "kind": "Pool"});
    request["resource"] = json!({"group": versions::GROUP, "version": "v1", "resource": "pools"});
    request["unknown"] = json!(vec![json!({}); objects]);
    review.to_string()
}

#[test]
fn a_stuck_kind_holds_up_no_other_and_abandoned_reviews_never_run() {
    let mut jammed = Jammed::start(PATIENCE);
    let running = jammed.jam(0, TURNS, TURNS);
    let waiting = jammed.jam(0, 256, TURNS);
    assert!(post(&jammed.server, &of_another_kind(0)).contains(ALLOWED));

    for connection in running.into_iter().chain(waiting) {
        connection.sock.shutdown(Shutdown::Write).unwrap();
        assert_eq!(answer(connection), "");
    }
    jammed.hold = None;
    assert!(post(&jammed.server, &of_queue(0)).contains(ALLOWED));
    assert_eq!(jammed.started(), TURNS);
}

#[test]
fn heavy_reviews_wait_for_memory_and_hold_up_no_light_one_or_other_kind() {
    let mut jammed = Jammed::start(PATIENCE);
    let clients = jammed.jam(20_000, 8, 2);
    assert!(post(&jammed.server, &of_queue(0)).contains(ALLOWED));
    assert!(post(&jammed.server, &of_another_kind(20_000)).contains(ALLOWED));
    assert_eq!(jammed.started(), 2);
    jammed.hold = None;
    assert!(clients.into_iter().all(|client| answer(client).contains(ALLOWED)));
}

#[test]
fn a_kind_whose_queue_is_full_is_turned_away() {
    let jammed = Jammed::start(PATIENCE);
    let body = of_queue(0).replace("jobs", "slow") + &" ".repeat(30 << 20);
    let send_chunked = || {
        let mut connection = begin_post(&jammed.server, "transfer-encoding: chunked");
        write!(connection, "{:x}\r\n{body}\r\n0\r\n\r\n", body.len()).unwrap();
        connection
    };
    let (answers, answered) = mpsc::channel();
    for connection in [(); 5].map(|()| send_chunked()) {
        let answers = answers.clone();
        std::thread::spawn(move || answers.send(answer(connection)));
    }
    let refusal = answered.recv().unwrap();
    assert!(
        refusal.starts_with("HTTP/1.1 503") && refusal.contains("reviews of Queue"),
        "{refusal}"
    );
    assert!(post(&jammed.server, &(of_another_kind(0) + &" ".repeat(1 << 20))).contains(ALLOWED));
}

#[test]
fn health_fails_while_a_kind_gets_no_turn() {
    let mut jammed = Jammed::start(Duration::from_secs(2));
    let _clients = jammed.jam(0, TURNS, TURNS);
    let says = |server: &Running, text| get(server, "/healthz").is_ok_and(|it| it.contains(text));
    eventually(|| says(&jammed.server, "stuck: reviews of Queue"));
    assert!(says(&jammed.server, "HTTP/1.1 503"));
    jammed.hold = None;
    eventually(|| says(&jammed.server, "HTTP/1.1 200"));
}

#[test]
fn a_stuck_rule_does_not_keep_the_runtime_from_stopping() {
    let mut jammed = Jammed::start(PATIENCE);
    drop(jammed.jam(0, 1, 1));
    jammed.server.begin_shutdown();
    let stopping = std::thread::spawn(move || jammed.server.finish());
    eventually(|| stopping.is_finished());
    assert!(stopping.join().is_ok() && jammed.hold.is_some());
}
