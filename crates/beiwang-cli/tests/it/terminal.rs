//! What differs on a terminal.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use unicode_width::UnicodeWidthStr;

use crate::shell::{Shell, example, holds, lacks};

const COLUMNS: u16 = 60;

/// What `command` draws on a terminal that `attach` gives it.
fn drawn(mut command: Command, attach: impl FnOnce(&mut Command, File) -> &mut Command) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let device = File::options().write(true).open(ptsname(&screen, []).unwrap().to_str().unwrap()).unwrap();
    tcsetwinsize(&device, Winsize { ws_row: 24, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let mut child = attach(&mut command, device).spawn().unwrap();
    drop(command);
    let mut bytes = Vec::new();
    // Linux reports the closing of the other end as an error.
    File::from(screen).read_to_end(&mut bytes).ok();
    assert!(child.wait().unwrap().success());
    String::from_utf8(bytes).unwrap()
}

#[test]
fn spans_are_coloured() {
    let shell = Shell::new();
    holds(&drawn(shell.command(&["explain", "预算5000元"]), Command::stdout), &["\u{1b}[36m5000元\u{1b}[0m"]);
}

#[test]
fn no_color_is_obeyed_and_lines_fit_the_width() {
    let shell = Shell::new();
    let mut command = shell.command(&["replay", "--verbose", &example("tutoring.jsonl")]);
    command.env("NO_COLOR", "1");
    let text = drawn(command, Command::stdout);
    lacks(&text, &["\u{1b}"]);
    assert_eq!(text.lines().map(str::width).max(), Some(COLUMNS.into()), "{text}");
}

#[test]
fn progress_is_drawn_only_on_a_terminal() {
    let shell = Shell::new();
    let arguments = ["replay", &example("tutoring.jsonl"), "--html", "review.html"];
    holds(&drawn(shell.command(&arguments), Command::stderr), &["KiB", "left"]);
    assert_eq!(shell.run(&arguments).stderr, "");
}
