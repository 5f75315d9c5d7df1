//! Connections on which every wait ends at the deadline of the call.
//!
//! The client's own time-outs apply to each read, so a handshake or a cluster's retries add them up,
//! and the cluster's first `PING` to a node has none.

use std::cell::Cell;
use std::io;
use std::time::Duration;

use redis::cluster::{ClusterClient, Connect};
use redis::io::tcp::TcpSettings;
use redis::{
    Client, Cmd, Connection, ConnectionInfo, ConnectionLike, IntoConnectionInfo, RedisConnectionInfo, RedisError,
    RedisResult, Value, cmd,
};

use crate::store::durable::Deadline;

pub(super) const LOGIN_REFUSED: &str = "the login was refused";

thread_local! {
    // The cluster client opens connections by itself, and can pass nothing of ours to them.
    static DEADLINE: Cell<Option<Deadline>> = const { Cell::new(None) };
}

/// Sets the deadline of all that this thread sends from now on.
pub(super) fn limit_to(deadline: Deadline) {
    DEADLINE.set(Some(deadline));
}

fn time_left() -> RedisResult<Duration> {
    left_until(DEADLINE.get())
}

fn left_until(deadline: Option<Deadline>) -> RedisResult<Duration> {
    deadline.and_then(Deadline::left).ok_or_else(|| io::Error::from(io::ErrorKind::TimedOut).into())
}

pub(super) type Link = Box<dyn ConnectionLike + Send>;

pub(super) enum Servers {
    One(Box<ConnectionInfo>),
    Cluster(Box<ClusterClient>),
}

impl Servers {
    pub fn connect(&self) -> RedisResult<Link> {
        Ok(match self {
            Self::One(server) => Box::new(Timed::connect((**server).clone(), None)?),
            Self::Cluster(cluster) => Box::new(cluster.get_generic_connection::<Timed>()?),
        })
    }
}

struct Timed(Connection);

impl Timed {
    fn within(&mut self, time: Duration) -> RedisResult<&mut Connection> {
        self.0.set_read_timeout(Some(time))?;
        self.0.set_write_timeout(Some(time))?;
        Ok(&mut self.0)
    }
}

impl Connect for Timed {
    fn connect<T: IntoConnectionInfo>(server: T, timeout: Option<Duration>) -> RedisResult<Self> {
        let time = time_left()?.min(timeout.unwrap_or(Duration::MAX));
        let deadline = Some(Deadline::after(time));
        let server = server.into_connection_info()?;
        let login = server.redis_settings().clone();
        let silent = server
            .set_redis_settings(RedisConnectionInfo::default().set_skip_set_lib_name())
            .set_tcp_settings(TcpSettings::default().set_nodelay(true));
        let mut timed = Self(Client::open(silent)?.get_connection_with_timeout(time)?);
        let mut send = |command: &Cmd| command.exec(timed.within(left_until(deadline)?)?);
        match login.password() {
            Some(password) => send(cmd("AUTH").arg(login.username()).arg(password)).map_err(without_password)?,
            None => send(&cmd("PING"))?,
        }
        if login.db() != 0 {
            send(cmd("SELECT").arg(login.db()))?;
        }
        Ok(timed)
    }

    fn send_packed_command(&mut self, command: &[u8]) -> RedisResult<()> {
        self.within(time_left()?)?.send_packed_command(command)
    }

    fn recv_response(&mut self) -> RedisResult<Value> {
        self.within(time_left()?)?.recv_response()
    }

    fn set_write_timeout(&self, time: Option<Duration>) -> RedisResult<()> {
        self.0.set_write_timeout(time)
    }

    fn set_read_timeout(&self, time: Option<Duration>) -> RedisResult<()> {
        self.0.set_read_timeout(time)
    }
}

impl ConnectionLike for Timed {
    fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
        self.within(time_left()?)?.req_packed_command(command)
    }

    fn req_packed_commands(&mut self, commands: &[u8], offset: usize, count: usize) -> RedisResult<Vec<Value>> {
        self.within(time_left()?)?.req_packed_commands(commands, offset, count)
    }

    fn get_db(&self) -> i64 {
        self.0.get_db()
    }

    fn check_connection(&mut self) -> bool {
        cmd("PING").exec(self).is_ok()
    }

    fn is_open(&self) -> bool {
        self.0.is_open()
    }
}

/// A server or proxy that does not know `AUTH` quotes its arguments back.
fn without_password(cause: RedisError) -> RedisError {
    if cause.is_io_error() { cause } else { (redis::ErrorKind::AuthenticationFailed, LOGIN_REFUSED).into() }
}
