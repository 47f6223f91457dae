//! Writing other people's text to a terminal, or to a pipe that may have closed.

use std::io::{self, ErrorKind, Write};

/// Whether a terminal would treat the character as a command, or reorder the text around it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// The text as one line, with escapes in place of anything that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_active(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes a line to standard error, and ignores a closed pipe.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}
