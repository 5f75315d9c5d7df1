//! Redis when it is down, hung, killed, or loses a reply.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::thread;

use beiwang::{Address, ErrorKind, Memory, Message, Status, Target};
use redis::cmd;

use super::server::{Cluster, Server, eventually, is_installed, words};
use super::{assert_degrades, at, chat, known, open, open_impatient};

fn assert_recovers(memory: &Memory, address: Address) {
    eventually("the store answers again", || memory.facts(address, &at(61)).is_ok());
    let turn = memory.prepare(address, &[Message::user("我的预算是多少")], &at(61)).unwrap();
    assert_eq!(turn.status(), Status::Continued);
    assert!(turn.injected().unwrap().contains("5000元"));
}

#[test]
fn an_application_starts_before_its_server_and_outlives_it() {
    let Some(mut server) = Server::start() else { return };
    server.kill();
    let memory = open_impatient(&server.url());
    assert_degrades(&memory, "a".into(), ErrorKind::StoreUnavailable);

    // The second restart leaves a dead connection in the pool, which must cost no turn.
    let history = [Message::user("我的预算是5000元"), Message::assistant("好的"), Message::user("我的预算是多少")];
    for _ in 0..2 {
        server.restart();
        let turn = memory.prepare("a", &history, &at(61)).unwrap();
        assert_eq!(turn.status(), Status::Rebuilt);
        assert!(turn.injected().unwrap().contains("5000元"));
        server.kill();
    }
}

#[test]
fn a_hung_server_degrades_and_its_late_replies_reach_nobody() {
    let Some(server) = Server::start() else { return };
    let memory = open_impatient(&server.url());
    memory.observe("a", "我的预算是1000元", &at(0)).unwrap();
    memory.observe("b", "我的预算是5000元", &at(0)).unwrap();
    server.signal("STOP");
    assert_degrades(&memory, "a".into(), ErrorKind::StoreUnavailable);
    server.signal("CONT");
    assert_recovers(&memory, "b".into());
}

#[test]
fn a_full_server_degrades_and_keeps_what_it_has() {
    let Some(server) = Server::start() else { return };
    let memory = open_impatient(&server.url());
    for session in ["a", "b"] {
        memory.observe(session, "我的预算是5000元", &at(0)).unwrap();
    }
    server.run::<()>(cmd("CONFIG").arg(words("SET maxmemory 1")));
    assert_eq!(memory.prepare("a", &[Message::user("用英文回答")], &at(1)).unwrap().status(), Status::Degraded);
    assert_eq!(memory.remember("a", "我的预算是1元", &at(1)).unwrap_err().kind(), ErrorKind::StoreUnavailable);
    // The server lets a write through that starts by deleting.
    assert_eq!(memory.forget("b", Target::All, &at(1)).unwrap(), 1);
    assert_eq!(known(&memory, "b", &at(1)), "不生成代码");
    server.run::<()>(cmd("CONFIG").arg(words("SET maxmemory 0")));
    assert_recovers(&memory, "a".into());
}

#[test]
fn a_hung_node_degrades_only_its_own_users() {
    let Some(cluster) = Cluster::start() else { return };
    let memory = open_impatient(&cluster.url());
    memory.observe("a", "我的预算是5000元", &at(0)).unwrap();
    let node = cluster.0.iter().find(|node| !node.records().is_empty()).unwrap();
    let elsewhere = (0..).map(|number: u32| number.to_string()).find(|session| {
        let before = node.records().len();
        memory.observe(session.as_str(), "我的预算是5000元", &at(0)).unwrap();
        node.records().len() == before
    });
    node.signal("STOP");
    assert_degrades(&memory, "a".into(), ErrorKind::StoreUnavailable);
    assert_recovers(&memory, elsewhere.unwrap().as_str().into());
    node.signal("CONT");
    assert_recovers(&memory, "a".into());
}

#[test]
fn a_server_killed_mid_run_loses_no_write_that_returned() {
    if !is_installed() {
        return;
    }
    let mut server = Server::with(|_| words("--appendonly yes --appendfsync always"));
    let memory = open_impatient(&server.url());
    let (saved, failed, is_over) = (AtomicU32::new(0), AtomicU32::new(0), AtomicBool::new(false));
    // Each message is sent until it is saved, under one id, since a write that failed may have been made.
    let write = |user: &str| {
        let mut count = 0;
        while !is_over.load(SeqCst) {
            let mut options = at(0);
            options.id = Some(count.to_string());
            eventually("the message is saved", || {
                let turn = memory.observe(chat(user, "a"), "我对花生过敏", &options);
                let is_saved = turn.is_ok_and(|turn| turn.status() != Status::Degraded);
                if is_saved { &saved } else { &failed }.fetch_add(1, SeqCst);
                is_saved
            });
            count += 1;
        }
        assert_eq!(memory.facts(chat(user, "a"), &at(0)).unwrap()[0].count(), count);
    };
    let grows = |counter: &AtomicU32, by| {
        let start = counter.load(SeqCst);
        eventually("the writers go on", || counter.load(SeqCst) >= start + by);
    };
    thread::scope(|scope| {
        for user in ["u1", "u2", "u3"] {
            scope.spawn(|| write(user));
        }
        let faults = scope.spawn(|| {
            for _ in 0..3 {
                grows(&saved, 50);
                server.kill();
                grows(&failed, 3);
                server.restart();
            }
            grows(&saved, 50);
        });
        let outcome = faults.join();
        is_over.store(true, SeqCst);
        outcome.unwrap();
    });
}

/// Stands between the client and the server. It passes on the first write, runs `meanwhile`, and hangs up.
fn lose_a_reply(server: &Server, meanwhile: impl Fn() + Send + 'static) -> (String, Arc<AtomicBool>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, port) = (format!("redis://{}", listener.local_addr().unwrap()), server.port);
    let is_lost = Arc::new(AtomicBool::new(false));
    let result = (url, is_lost.clone());
    thread::spawn(move || {
        for client in listener.incoming().take(2) {
            let (mut client, mut server) = (client.unwrap(), TcpStream::connect(("127.0.0.1", port)).unwrap());
            let (mut requests, mut upstream) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            thread::spawn(move || std::io::copy(&mut requests, &mut upstream));
            let mut reply = [0; 4096];
            while let Ok(length @ 1..) = server.read(&mut reply) {
                // Only a write is answered with a number.
                if reply.starts_with(b":1\r\n") && !is_lost.swap(true, SeqCst) {
                    meanwhile();
                    client.shutdown(Shutdown::Both).unwrap();
                    break;
                }
                client.write_all(&reply[..length]).unwrap();
            }
        }
    });
    result
}

#[test]
fn a_write_whose_reply_was_lost_is_made_once() {
    let Some(server) = Server::start() else { return };
    let other = open(&server.url());
    let (url, is_lost) = lose_a_reply(&server, move || {
        for _ in 0..20 {
            other.observe("a", "用英文回答", &at(0)).unwrap();
        }
    });
    let memory = open(&url);
    memory.remember("a", "我对花生过敏", &at(0)).unwrap();
    assert!(is_lost.load(SeqCst));
    assert_eq!(memory.facts("a", &at(1)).unwrap()[0].count(), 1);
    assert!(known(&memory, "a", &at(1)).contains("英文"));
    let receipts: String = server.run(cmd("HGET").arg(server.records()).arg("receipts"));
    assert_eq!(receipts.split(' ').count(), 2, "one for each writer");
}
