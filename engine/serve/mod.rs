//! `folkways serve`: the protocol with one message to a line. Nothing that a client sends ends it.

use std::io::{self, BufRead, Read, Write};

use crate::protocol::{ErrorCode, Failure, Server, rpc};

/// In bytes.
const LONGEST_REQUEST: u64 = 1 << 20;

/// Returns when the input ends.
pub fn serve(mut input: impl BufRead, output: impl Write) -> io::Result<()> {
    let mut output = io::BufWriter::new(output);
    let (mut server, mut line) = (<Server>::default(), Vec::new());
    while input.by_ref().take(LONGEST_REQUEST + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() as u64 > LONGEST_REQUEST && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            let message = format!("a line may have {LONGEST_REQUEST} bytes");
            writeln!(output, "{}", rpc::reject(Failure::new(ErrorCode::NotARequest, message)))?;
        } else {
            rpc::respond(&mut server, &line, &mut output)?;
        }
        output.flush()?;
        line.clear();
    }
    Ok(())
}
