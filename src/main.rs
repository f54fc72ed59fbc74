//! The `rewrite` command.

fn main() -> std::process::ExitCode {
    rewrite::main()
}
