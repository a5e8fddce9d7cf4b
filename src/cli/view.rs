use glam::UVec2;

use super::look::LookArgs;
use super::source::SourceArgs;
use super::{open_gpu, render, tell};
use crate::app;
use crate::examples::EXAMPLES;
use crate::scene::{Command, Origin, Scene, Stage};
use crate::video::{Footage, Output, Plan};

const EXAMPLE_VIDEO: &str = "nidaviz-example.mp4";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    look: LookArgs,
}

pub fn execute(args: Args) -> anyhow::Result<()> {
    let stage = args.look.stage(&args.source, true, &[])?;
    anyhow::ensure!(app::has_display(), "there is no display to open a window on; `nidaviz render` draws without one");
    app::show(&open_gpu()?, stage)
}

/// Opens the built-in example, or films it if there is no display.
pub fn example() -> anyhow::Result<()> {
    let mut stage = Stage::from(Scene::open(Origin::example(EXAMPLES[0].name))?);
    if app::has_display() {
        stage.apply(Command::Play)?;
        return app::show(&open_gpu()?, stage);
    }
    tell("There is no display, so the example is rendered as a video.");
    let speed = stage.scene().playback().speed;
    let plan = Plan::video(UVec2::new(1280, 720), 60.0, stage.scene().video_span(), Some(speed))?;
    stage.apply(stage.frame(plan.size.as_vec2(), false))?;
    let footage = Footage::Steady { stage, speed, orbit: 0.0, from: 0.0, first: 0.0 };
    render::export(&open_gpu()?, &footage, &plan, Output::Mp4, &std::path::absolute(EXAMPLE_VIDEO)?)
}
