use std::future::{Ready, ready};
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::time::Duration;

use axum_server::Handle;
use axum_server::accept::Accept;
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutWriter;

/// Lets a bounded number of connections in, and ends those whose client stops reading.
#[derive(Clone)]
pub(super) struct ConnectionLimit {
    pub server: Handle<SocketAddr>,
    pub max_connections: usize,
    pub write_timeout: Duration,
}

type Connection = Pin<Box<TimeoutWriter<TcpStream>>>;

impl ConnectionLimit {
    fn admit(&self, socket: TcpStream) -> io::Result<Connection> {
        // The count includes this one.
        if self.server.connection_count() > self.max_connections {
            metrics::counter!("admission_connections_refused_total").increment(1);
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        socket.set_nodelay(true)?;
        let mut connection = TimeoutWriter::new(socket);
        connection.set_timeout(Some(self.write_timeout));
        Ok(Box::pin(connection))
    }
}

impl<S> Accept<TcpStream, S> for ConnectionLimit {
    type Stream = Connection;
    type Service = S;
    type Future = Ready<io::Result<(Connection, S)>>;

    fn accept(&self, socket: TcpStream, service: S) -> Self::Future {
        ready(self.admit(socket).map(|connection| (connection, service)))
    }
}
