pub mod analysis;
pub mod cli;
pub mod formats;
pub mod network;
pub mod sim;
mod text;
