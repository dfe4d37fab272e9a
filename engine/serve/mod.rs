//! The protocol as text: inside another program, or as `folkways serve`, with one message to a line.

use std::io::{self, BufRead, Read, Write};

use crate::protocol::{self, rpc};

/// Answers the JSON-RPC requests of `folkways serve` in this process, for a binding to another
/// language. It has one run at a time.
///
/// ```
/// let mut server = folkways::Server::default();
/// let reply = server.respond(br#"{"jsonrpc": "2.0", "id": 1, "method": "version"}"#);
/// assert!(reply.contains(r#""protocol":1"#));
/// ```
#[derive(Default)]
pub struct Server(protocol::Server);

impl Server {
    /// Carries out a request or a batch of them. The response is one line, without its line break.
    /// It is empty if no request has an `id`.
    pub fn respond(&mut self, message: &[u8]) -> String {
        if let Err(failure) = rpc::check_length(message) {
            return rpc::reject(failure);
        }
        let mut response = Vec::new();
        // Writing to memory cannot fail.
        _ = rpc::respond(&mut self.0, message, &mut response);
        String::from_utf8_lossy(response.trim_ascii_end()).into_owned()
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Server").field(&self.0.held).finish()
    }
}

/// Returns when the input ends. Nothing that a client sends ends it sooner.
pub fn serve(mut input: impl BufRead, output: impl Write) -> io::Result<()> {
    let mut output = io::BufWriter::new(output);
    let (mut server, mut line) = (<protocol::Server>::default(), Vec::new());
    // Enough to show that a line is too long.
    let most = rpc::LONGEST_LOAD as u64 + 2;
    while input.by_ref().take(most).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let message = line.strip_suffix(b"\n").unwrap_or(&line);
        match rpc::check_length(message) {
            Ok(()) => rpc::respond(&mut server, message, &mut output)?,
            Err(failure) => writeln!(output, "{}", rpc::reject(failure))?,
        }
        output.flush()?;
        line.clear();
        line.shrink_to(rpc::LONGEST_REQUEST);
    }
    Ok(())
}
