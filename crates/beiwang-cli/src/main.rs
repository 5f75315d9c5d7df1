use std::process::ExitCode;

fn main() -> ExitCode {
    beiwang_cli::run(std::env::args_os()).into()
}
