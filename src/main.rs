//! The `piecewalk` program.

fn main() -> std::process::ExitCode {
    piecewalk::cli::main(std::env::args_os()).into()
}
