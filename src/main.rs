fn main() -> std::process::ExitCode {
    nidaviz::cli::main()
}
