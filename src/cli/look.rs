use crate::analysis::{Causes, Direction, FireName};
use crate::scene::{Command, CommandError, PaletteName, SCALES, Scene, TraceRequest, Visibility};

/// The arguments that set up a scene, for the window and for video alike.
#[derive(clap::Args)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// The trial to show
    #[arg(long, value_name = "N", default_value_t = 0)]
    trial: usize,
    /// The state in which elements start [default: ghost, or full if nothing fires]
    #[arg(long, value_enum)]
    visibility: Option<Visibility>,
    /// Keep elements in their starting state, and not visible upon activity
    #[arg(long)]
    no_reveal: bool,
    /// Hide the charge points
    #[arg(long)]
    no_charges: bool,
    /// Hide the names of neurons
    #[arg(long)]
    no_labels: bool,
    /// Hide the legend
    #[arg(long)]
    no_legend: bool,
    #[arg(long, value_enum, default_value_t)]
    palette: PaletteName,
    /// The size of the glyphs against the network's space
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = scale)]
    scale: f32,
    /// Isolate the causality path of this fire
    #[arg(long, value_name = "ID@TICK")]
    fire: Option<FireName>,
    /// Which way to follow that path
    #[arg(long, value_enum, default_value_t, requires = "fire")]
    direction: Direction,
    /// The causes that are bold; all others are faint
    #[arg(long, value_enum, default_value_t = Causes::Trigger, requires = "fire")]
    causes: Causes,
}

impl LookArgs {
    pub fn apply(&self, scene: &mut Scene) -> Result<(), CommandError> {
        let commands = [
            Command::Trial(self.trial),
            Command::VisibleUponActivity(!self.no_reveal),
            Command::ChargePoints(!self.no_charges),
            Command::Labels(!self.no_labels),
            Command::Legend(!self.no_legend),
            Command::Palette(self.palette),
            Command::Scale(self.scale),
        ];
        let request = |fire| TraceRequest { direction: self.direction, causes: self.causes, ..TraceRequest::new(fire) };
        let optional = [self.visibility.map(Command::Visibility), self.fire.map(request).map(Command::Trace)];
        commands.into_iter().chain(optional.into_iter().flatten()).try_for_each(|command| scene.apply(command))
    }
}

fn scale(text: &str) -> Result<f32, String> {
    let scale = text.parse().ok().filter(|scale| SCALES.contains(scale));
    scale.ok_or_else(|| format!("expected a number from {} to {}", SCALES.start(), SCALES.end()))
}
