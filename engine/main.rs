//! The `folkways` command.

fn main() -> std::process::ExitCode {
    folkways::command_line()
}
