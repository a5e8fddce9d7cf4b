//! All integration tests, in one binary so that the graphics stack is linked once.

#![allow(clippy::unwrap_used)]

mod bad_input;
mod causality;
mod commands;
mod conformance;
mod danna;
mod data;
mod drawing;
mod evolution;
mod examples;
mod grid;
mod lanes;
#[cfg(feature = "viewer")]
mod filters;
#[cfg(feature = "viewer")]
mod habits;
#[cfg(feature = "viewer")]
mod harness;
mod levels;
#[cfg(feature = "viewer")]
mod panels;
#[cfg(feature = "viewer")]
mod photographer;
#[cfg(feature = "viewer")]
mod picture;
mod plain;
mod recordings;
mod scene;
mod scripts;
mod simulation;
mod stimuli;
mod subnetworks;
mod support;
mod tennlab;
#[cfg(feature = "viewer")]
mod video;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
