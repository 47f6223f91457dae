//! The `ringback` command.

mod client;
mod command;
mod listen;
mod serve;
mod terminal;

pub use command::main;
