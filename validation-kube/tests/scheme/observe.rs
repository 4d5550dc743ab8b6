//! Captures the counters and the log of the current thread.

use std::io::{Read, Seek};
use std::sync::Arc;

use metrics_exporter_prometheus::PrometheusBuilder;

pub struct Observed {
    pub metrics: String,
    pub log: String,
}

impl Observed {
    /// The sum of the series whose name and labels contain `pattern`.
    pub fn count(&self, pattern: &str) -> u64 {
        let series = self.metrics.lines().filter(|line| !line.starts_with('#'));
        let matching = series.filter(|line| line.contains(pattern));
        matching.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
    }
}

pub fn observe<T>(run: impl FnOnce() -> T) -> (T, Observed) {
    // With only one subscriber alive, tracing lets a thread that has none silence a call site.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry());
    let recorder = PrometheusBuilder::new().build_recorder();
    let mut file = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt().with_writer(file.clone()).finish();
    let result = tracing::subscriber::with_default(subscriber, || {
        metrics::with_local_recorder(&recorder, run)
    });
    let mut log = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut log)).unwrap();
    (result, Observed { metrics: recorder.handle().render(), log })
}
