//! The `ringback` command.

mod backup;
mod client;
mod command;
mod listen;
mod serve;
mod terminal;

pub use command::main;
