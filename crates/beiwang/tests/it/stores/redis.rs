//! What is particular to Redis while it is up: its keys, logins and TLS.

use std::collections::BTreeMap;
use std::process::Command;

use beiwang::{Address, ErrorKind, Memory, Message, Settings, Status, Target};
use redis::cmd;
use tempfile::TempDir;

use super::server::{Cluster, Server, eventually, is_installed, words};
use super::{
    DAY, FILLER, assert_damage_is_contained, assert_degrades, at, bury, chat, known, open, open_impatient, settings,
};

#[test]
fn the_server_expires_sessions_and_keeps_profiles() {
    let Some(server) = Server::start() else { return };
    let seconds_left = || server.run::<i64>(cmd("TTL").arg(server.records()));
    let memory = open(&server.url());
    let mut without_notes = settings(&server.url());
    without_notes.notes = Some(false);
    for (memory, address, lifetime) in [
        (&memory, "a".into(), 900),
        (&Memory::new(without_notes).unwrap(), chat("u", "a"), 30 * 86_400),
        (&memory, chat("u", "a"), 365 * 86_400),
    ] {
        server.run::<()>(&cmd("FLUSHALL"));
        memory.observe(address, "我的预算是5000元", &at(0)).unwrap();
        assert!((lifetime - 50..=lifetime + 1).contains(&seconds_left()), "{} for {lifetime}", seconds_left());
    }
    memory.observe(chat("u", "a"), "我对花生过敏", &at(1)).unwrap();
    assert_eq!(seconds_left(), -1);
    memory.forget(Address::new().user("u"), Target::Instructions, &at(400 * DAY)).unwrap();
    assert_eq!(seconds_left(), -1, "a fact outlives its sentence");
    memory.forget_user(Address::new().user("u"), &at(400 * DAY)).unwrap();
    assert!(seconds_left() > 86_400, "the marker outlives the session, but not for ever");

    server.run::<()>(&cmd("FLUSHALL"));
    let mut brief = settings(&server.url());
    (brief.idle_seconds, brief.store_timeout) = (1, 1.0);
    Memory::new(brief).unwrap().observe("a", "我的预算是5000元", &at(0)).unwrap();
    eventually("every key has expired", || server.run::<u32>(&cmd("DBSIZE")) == 0);
}

#[test]
fn words_whose_time_is_up_leave_the_server_though_their_user_never_returns() {
    let Some(server) = Server::start() else { return };
    let memory = open(&server.url());
    memory.observe("anonymous", "我的预算是5000元", &at(0)).unwrap();
    let listed = || server.run::<Vec<String>>(cmd("ZRANGE").arg("beiwang:due").arg(0).arg(-1));
    assert_eq!(listed(), [""; 0], "a record that expires whole needs no sweep");
    for line in ["我对花生过敏", "用西班牙文回答", "跟房东吵了一架"] {
        memory.observe(chat("u", "a"), line, &at(0)).unwrap();
    }
    let [id] = &listed()[..] else { panic!("one record is listed") };
    let stored = || {
        let fields = server.run::<Vec<Vec<u8>>>(cmd("HGETALL").arg(format!("beiwang:record:{id}")));
        String::from_utf8_lossy(&fields.concat()).into_owned()
    };
    for (clock, gone, left) in [(31 * DAY, "西班牙", "房东"), (371 * DAY, "房东", "花生")] {
        assert!(stored().contains(gone) && listed().contains(id), "{gone}");
        server.run::<()>(cmd("ZADD").arg("beiwang:due").arg(0).arg(id).arg(0).arg("long-gone"));
        eventually("the sweep has come", || {
            memory.observe("other", "你好", &at(clock)).unwrap();
            !stored().contains(gone)
        });
        assert!(stored().contains(left) && !listed().contains(&"long-gone".to_owned()), "{left}");
    }
    assert_eq!(known(&memory, chat("u", "b"), &at(371 * DAY)), "用户对花生过敏");
}

#[test]
fn no_identifier_and_no_forgotten_word_is_stored() {
    let Some(server) = Server::start() else { return };
    let memory = open(&server.url());
    let stored = || {
        let fields = server.run::<Vec<Vec<u8>>>(cmd("HGETALL").arg(server.records()));
        String::from_utf8_lossy(&fields.concat()).into_owned()
    };
    let message = Message::user("我对花生过敏，我的手机号是13812345678。因为花生跟房东吵了一架");
    memory.prepare(chat("u", "a"), &[message], &at(0)).unwrap();
    bury(&memory, "u", &at(0));
    memory.prepare(chat("u", "b"), &[Message::user("我能吃花生酱吗")], &at(1)).unwrap();
    assert!(stored().contains("花生") && !stored().contains("12345678"));
    memory.forget(chat("u", "a"), Target::Matching("花生"), &at(2)).unwrap();
    assert!(!stored().contains("花生") && stored().contains(FILLER));
    memory.forget_user(Address::new().user("u"), &at(3)).unwrap();
    let mut fields: Vec<String> = server.run(cmd("HKEYS").arg(server.records()));
    fields.sort();
    assert_eq!(fields, ["owner", "receipts", "stamp", "state"]);
}

#[test]
fn a_damaged_or_newer_record_is_reported_and_kept() {
    let Some(server) = Server::start() else { return };
    let memory = open_impatient(&server.url());
    memory.observe("a", "我的预算是5000元", &at(0)).unwrap();
    let key = server.records().remove(0);
    let sound: BTreeMap<String, String> = server.run(cmd("HGETALL").arg(&key));
    let newer = sound["state"].replacen(r#""format":2"#, r#""format":3"#, 1);
    for (damage, cause) in [
        (cmd("HSET").arg(&key).arg("state").arg(newer), "format 3"),
        (cmd("HSET").arg(&key).arg("state").arg("{\"预算"), "left as it is"),
        (cmd("HSET").arg(&key).arg("state").arg(b"\xff"), "not text"),
        (cmd("HSET").arg(&key).arg("owner").arg("b"), "another address"),
        (cmd("HSET").arg(&key).arg("r0").arg("{\"预算"), "cell r0"),
        (cmd("HDEL").arg(&key).arg("stamp"), "stamp is missing"),
        (cmd("SET").arg(&key).arg("text"), "not a hash"),
    ] {
        server.run::<()>(cmd("HSET").arg(&key).arg(&sound));
        server.run::<()>(damage);
        let before: Vec<u8> = server.run(cmd("DUMP").arg(&key));
        assert_degrades(&memory, "a".into(), ErrorKind::CorruptState);
        let error = memory.facts("a", &at(1)).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("预算"), "{error}");
        assert_eq!(server.run::<Vec<u8>>(cmd("DUMP").arg(&key)), before);
    }
}

#[test]
fn a_damaged_record_spares_the_queue_and_its_user_can_be_forgotten() {
    let Some(server) = Server::start() else { return };
    assert_damage_is_contained(&server.url(), || {
        server.run::<()>(cmd("HSET").arg(server.records()).arg("state").arg("{\"花生"));
    });
}

const LOGIN: &str = "beiwang:p%40ss%2Fw,%23rd";

fn add_documented_user(server: &Server) {
    let page = include_str!("../../../../../docs/stores.md");
    let rights = page.lines().find_map(|line| line.strip_prefix("ACL SETUSER beiwang on >PASSWORD ")).unwrap();
    server.run::<()>(cmd("ACL").arg(words("SETUSER beiwang on >p@ss/w,#rd")).arg(words(rights)));
}

#[test]
fn a_user_with_the_documented_rights_logs_in_to_a_numbered_database() {
    let Some(server) = Server::start() else { return };
    add_documented_user(&server);
    let mut settings = settings(&format!("redis://{LOGIN}@127.0.0.1:{}/3", server.port));
    settings.sensitive = beiwang::Sensitive::Hold;
    let memory = Memory::new(settings).unwrap();
    memory.observe(chat("u", "a"), "我对花生过敏", &at(0)).unwrap();
    assert_eq!(memory.pending(Address::new(), &at(1)).unwrap().len(), 1);
    memory.observe(chat("u", "a"), "我的预算是5000元", &at(1)).unwrap();
    assert_eq!(memory.forget(chat("u", "a"), Target::Matching("预算"), &at(1)).unwrap(), 1);
    memory.forget_user(Address::new().user("u"), &at(2)).unwrap();

    let keyspace: String = server.run(cmd("INFO").arg("keyspace"));
    assert!(keyspace.contains("db3:") && !keyspace.contains("db0:"), "{keyspace}");
    assert_eq!(server.run::<Vec<redis::Value>>(cmd("ACL").arg("LOG")), []);
}

#[test]
fn a_refused_password_is_in_no_error_and_no_event() {
    if !is_installed() {
        return;
    }
    // The second server does not know AUTH, and so quotes its arguments back.
    for options in [words("--requirepass other"), words("--rename-command AUTH LOGIN")] {
        let server = Server::with(|_| options.clone());
        for scheme in ["redis", "redis+cluster"] {
            let memory = open(&format!("{scheme}://:hunter2@127.0.0.1:{}", server.port));
            let error = memory.facts("a", &at(0)).unwrap_err();
            let turn = memory.prepare("a", &[Message::user("你好")], &at(0)).unwrap();
            assert_eq!(turn.status(), Status::Degraded);
            assert!(error.to_string().contains("login was refused"), "{error}");
            assert!(!format!("{error:?} {turn:?} {memory:?} {:?}", memory.settings()).contains("hunter2"));
        }
    }
}

#[test]
fn a_wrong_url_is_an_error_at_once_that_hides_its_password() {
    for (url, cause) in [
        ("redis://:hunter2/x@127.0.0.1", "percent-encode"),
        ("redis://:hunter2#x@127.0.0.1", "percent-encode"),
        ("redis://:hunter2@127.0.0.1:port", "not a URL"),
        ("redis://:hunter2@127.0.0.1/zero", "database number"),
        ("redis://:hunter2@127.0.0.1:1,127.0.0.1:2", "redis+cluster://"),
        ("redis+cluster://:hunter2@127.0.0.1/2", "no numbered databases"),
        ("redis://127.0.0.1?password=hunter2", "takes only"),
        ("rediss://:hunter2@127.0.0.1?ssl_ca_certs=missing.pem", "cannot read ssl_ca_certs"),
        ("redis:hunter2@127.0.0.1", "not a URL"),
        ("postgres://app:hunter2@127.0.0.1", "sqlite:PATH"),
    ] {
        let error = Memory::new(settings(url)).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidSettings && error.to_string().contains(cause), "{url}: {error}");
        assert!(!format!("{error:?} {:?}", settings(url)).contains("hunter2"), "{url}");
    }
    for line in
        ["store = redis://:hunter2@127.0.0.1", "store = \"redis://:hunter2@127.0.0.1", "stor = \"redis://:hunter2@h\""]
    {
        assert!(!format!("{:?}", Settings::from_toml(line).unwrap_err()).contains("hunter2"), "{line}");
    }
}

#[test]
fn tls_checks_the_server_and_presents_a_client_certificate() {
    if !is_installed() {
        return;
    }
    let directory = TempDir::new().unwrap();
    let issue = |name: &str, options: &str| {
        let request = format!("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}");
        let arguments = words(&format!("{request} -keyout {name}.key -out {name}.pem{options}"));
        assert!(Command::new("openssl").args(arguments).current_dir(&directory).output().unwrap().status.success());
        ["pem", "key"].map(|kind| format!("{}/{name}.{kind}", directory.path().display()))
    };
    let ([ca, _], [stranger, _]) = (issue("ca", ""), issue("stranger", ""));
    let leaf = " -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let [certificate, key] = issue("node", leaf);
    let server = Server::with(|port| {
        words(&format!("--tls-port {port} --tls-ca-cert-file {ca} --tls-cert-file {certificate} --tls-key-file {key}"))
    });
    let trusting = |ca: &str| {
        let query = format!("ssl_ca_certs={ca}&ssl_certfile={certificate}&ssl_keyfile={key}");
        open(&format!("rediss://127.0.0.1:{}?{query}", server.second_port))
    };
    trusting(&ca).observe("a", "我的预算是5000元", &at(0)).unwrap();
    assert_eq!(known(&open(&server.url()), "a", &at(1)), "用户的预算是5000元");
    let error = trusting(&stranger).facts("a", &at(1)).unwrap_err();
    assert!(error.to_string().contains("certificate"), "{error}");
}

#[test]
fn a_cluster_spreads_users_and_follows_a_slot_that_moves() {
    let Some(cluster) = Cluster::start() else { return };
    cluster.0.iter().for_each(add_documented_user);
    let memory = open(&format!("redis+cluster://{LOGIN}@127.0.0.1:{}", cluster.0[0].port));
    let sessions: Vec<String> = (1000..1030).map(|number| number.to_string()).collect();
    for session in &sessions {
        memory.observe(session.as_str(), &format!("我的预算是{session}元"), &at(0)).unwrap();
    }
    assert!(cluster.0.iter().all(|node| !node.records().is_empty()));
    let one_node = open(&cluster.0[0].url());
    let error = sessions.iter().find_map(|session| one_node.facts(session.as_str(), &at(0)).err()).unwrap();
    assert!(error.to_string().contains("redis+cluster://"), "{error}");

    let [from, to, _] = &cluster.0;
    let id = |node: &Server| node.run::<String>(cmd("CLUSTER").arg("MYID"));
    let slot: u16 = from.run(cmd("CLUSTER").arg("KEYSLOT").arg(&from.records()[0]));
    let set_slot =
        |node: &Server, state, other| node.run::<()>(cmd("CLUSTER").arg("SETSLOT").arg(slot).arg(state).arg(id(other)));
    set_slot(to, "IMPORTING", from);
    set_slot(from, "MIGRATING", to);
    let keys: Vec<String> = from.run(cmd("CLUSTER").arg("GETKEYSINSLOT").arg(slot).arg(100));
    from.run::<()>(cmd("MIGRATE").arg("127.0.0.1").arg(to.port).arg("").arg(0).arg(60_000).arg("KEYS").arg(keys));
    let converse = |turn: u32| {
        for session in &sessions {
            let said = memory.observe(session.as_str(), &format!("第{turn}个问题"), &at(1)).unwrap();
            assert_eq!((said.number(), said.facts()[0].text()), (turn, &*format!("用户的预算是{session}元")));
        }
    };
    converse(2);
    [to, from].into_iter().for_each(|node| set_slot(node, "NODE", to));
    converse(3);
}
