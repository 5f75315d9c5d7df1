//! The committed header is the one that cbindgen writes.

use std::path::Path;

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let header = root.join("../../include/beiwang.h");
    if std::env::var_os("BEIWANG_WRITE_HEADER").is_some() {
        bindings.write_to_file(&header);
    }
    let mut current = Vec::new();
    bindings.write(&mut current);
    assert!(std::fs::read(header).unwrap() == current, "include/beiwang.h is stale: run `scripts/test accept`");
}
