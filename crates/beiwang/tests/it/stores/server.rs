//! Real `redis-server` processes on free loopback ports.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use redis::{Cmd, FromRedisValue, RedisResult, cmd};
use tempfile::TempDir;

use super::PATIENCE;

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Whether the tests that need a server can run. With `BEIWANG_REQUIRE_REDIS` set they must.
pub fn is_installed() -> bool {
    let found = Command::new("redis-server").arg("--version").output().is_ok();
    if !found {
        assert!(std::env::var_os("BEIWANG_REQUIRE_REDIS").is_none(), "redis-server is required and is not on PATH");
        // Written past the harness, which hides what a passing test prints.
        let test = std::thread::current();
        let notice = format!("SKIPPED {}: no redis-server on PATH\n", test.name().unwrap_or_default());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct Server {
    pub port: u16,
    /// For TLS, or for the cluster's bus.
    pub second_port: u16,
    options: Vec<String>,
    directory: TempDir,
    process: Child,
}

impl Server {
    pub fn start() -> Option<Self> {
        is_installed().then(|| Self::with(|_| Vec::new()))
    }

    /// `options` is given a second free port.
    pub fn with(options: impl Fn(u16) -> Vec<String>) -> Self {
        // Something else may take a port before the server binds it.
        let started = (0..5).find_map(|_| {
            let (port, second_port, directory) = (free_port(), free_port(), TempDir::new().unwrap());
            let options = options(second_port);
            let process = spawn(port, directory.path(), &options);
            let mut server = Self { port, second_port, options, directory, process };
            server.comes_up().then_some(server)
        });
        started.expect("redis-server does not start")
    }

    fn comes_up(&mut self) -> bool {
        let log = self.directory.path().join("log");
        let is_ready = || std::fs::read_to_string(&log).is_ok_and(|log| log.contains("Ready to accept connections"));
        eventually("the server starts or exits", || is_ready() || self.process.try_wait().unwrap().is_some());
        is_ready()
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn try_run<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        let mut connection = redis::Client::open(self.url())?.get_connection_with_timeout(PATIENCE)?;
        connection.set_read_timeout(Some(PATIENCE))?;
        command.query(&mut connection)
    }

    pub fn run<T: FromRedisValue>(&self, command: &Cmd) -> T {
        self.try_run(command).unwrap()
    }

    /// The keys of records, without the queues.
    pub fn records(&self) -> Vec<String> {
        self.run(cmd("KEYS").arg("beiwang:record:*"))
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    pub fn restart(&mut self) {
        eventually("the server gets its port back", || {
            std::fs::remove_file(self.directory.path().join("log")).unwrap();
            self.process = spawn(self.port, self.directory.path(), &self.options);
            self.comes_up()
        });
    }

    /// `STOP` leaves the port open with nobody answering, until `CONT`.
    pub fn signal(&self, name: &str) {
        let status = Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.process.id())).status();
        assert!(status.unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn spawn(port: u16, directory: &Path, options: &[String]) -> Child {
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", "", "--logfile", "log"]);
    command.args(options).current_dir(directory).stdout(Stdio::null()).spawn().unwrap()
}

pub fn words(line: &str) -> Vec<String> {
    line.split(' ').map(str::to_owned).collect()
}

pub struct Cluster(pub [Server; 3]);

impl Cluster {
    pub fn start() -> Option<Self> {
        if !is_installed() {
            return None;
        }
        // A node that a test stops, or that a busy machine starves, is not to be voted out.
        let options = |bus| words(&format!("--cluster-enabled yes --cluster-port {bus} --cluster-node-timeout 600000"));
        let nodes = [(); 3].map(|()| Server::with(options));
        for (epoch, (node, slots)) in nodes.iter().zip([(0, 5460), (5461, 10922), (10923, 16383)]).enumerate() {
            node.run::<()>(cmd("CLUSTER").arg("ADDSLOTSRANGE").arg(slots));
            node.run::<()>(cmd("CLUSTER").arg("SET-CONFIG-EPOCH").arg(epoch + 1));
        }
        for (one, other) in [(0, 1), (0, 2), (1, 2)].map(|(one, other)| (&nodes[one], &nodes[other])) {
            one.run::<()>(cmd("CLUSTER").arg("MEET").arg("127.0.0.1").arg(other.port).arg(other.second_port));
        }
        let is_ready = |node: &Server| node.run::<String>(cmd("CLUSTER").arg("INFO")).contains("cluster_state:ok");
        eventually("the cluster forms", || nodes.iter().all(is_ready));
        Some(Self(nodes))
    }

    pub fn url(&self) -> String {
        format!("redis+cluster://{}", self.0.each_ref().map(|node| format!("127.0.0.1:{}", node.port)).join(","))
    }
}
