//! The `ringback` command, for tests that are run without `RINGBACK_BIN`.

fn main() -> std::process::ExitCode {
    ringback::main()
}
