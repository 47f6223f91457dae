//! The `ringback` binary.

// Under load, the system's allocator takes a fifth of the service's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ringback::main()
}
