pub mod analysis;
pub mod cli;
pub mod formats;
pub mod network;
pub mod sim;
mod text;
pub mod scene;
#[cfg(feature = "viewer")]
pub mod figure;
#[cfg(feature = "viewer")]
pub mod render;
#[cfg(feature = "viewer")]
pub mod video;
