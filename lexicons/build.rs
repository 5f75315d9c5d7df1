//! Copies the packs without their comments, which a browser would otherwise download. Lines keep their numbers.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for entry in fs::read_dir(".")? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == "toml") {
            let text = fs::read_to_string(&path)?;
            let lines: Vec<&str> = text.lines().map(|line| if line.starts_with("# ") { "" } else { line }).collect();
            fs::write(out.join(&path), lines.join("\n"))?;
        }
    }
    Ok(())
}
