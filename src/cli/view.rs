#[derive(clap::Args)]
pub struct Args {}
pub fn execute(_: Args) -> anyhow::Result<()> { Ok(()) }
pub fn example() -> anyhow::Result<()> { Ok(()) }
