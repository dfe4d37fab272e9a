//! The `folkways` command.

// A city runs about a quarter faster with it. A host chooses its own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    folkways::command_line()
}
