use glam::UVec2;

use super::look::LookArgs;
use super::source::{SourceArgs, open};
use super::{open_gpu, render, tell};
use crate::app;
use crate::examples::EXAMPLES;
use crate::formats::OpenRequest;
use crate::scene::{Command, Scene};
use crate::video::{Output, Plan};

const EXAMPLE_VIDEO: &str = "nidaviz-example.mp4";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    look: LookArgs,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let mut scene = Scene::new(open(&OpenRequest { allow_idle: true, ..args.source.request() }, &[])?.run);
    args.look.apply(&mut scene)?;
    anyhow::ensure!(app::has_display(), "there is no display to open a window on; `nidaviz render` draws without one");
    play(scene)
}

/// Opens the built-in example, or films it if there is no display.
pub fn example() -> anyhow::Result<()> {
    let scene = Scene::new((EXAMPLES[0].run)()?);
    if app::has_display() {
        return play(scene);
    }
    tell("There is no display, so the example is rendered as a video.");
    let plan = Plan::new(UVec2::new(1280, 720), 60.0, scene.playback().speed, 0.0, scene.video_span())?;
    render::export(&open_gpu()?, &scene, &plan, Output::Mp4, &std::path::absolute(EXAMPLE_VIDEO)?)
}

fn play(mut scene: Scene) -> anyhow::Result<()> {
    scene.apply(Command::Play)?;
    app::show(&open_gpu()?, scene)
}
