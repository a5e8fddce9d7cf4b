use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::runs::RunsArgs;
use super::{AnswerArgs, FigureArgs, PathArgs, percentage};
use crate::analysis::{EventName, EventNames, Group, Participation};
use crate::figure::explain::{Layer, subnetwork};
use crate::formats::findings::Findings;
use crate::scene::Scene;

#[derive(clap::Args)]
pub struct Args {
    /// A network, or a recording of several trials
    source: PathBuf,
    #[command(flatten)]
    runs: RunsArgs,
    /// The runs to add up: all, or some of label=X, label!=X, right, wrong, answered and silent, with commas between
    #[arg(long, default_value = "all")]
    group: Group,
    /// A second group, to compare in the same picture
    #[arg(long, value_name = "GROUP")]
    against: Option<Group>,
    /// The events to trace in each run [default: all-in-window, or with no task all-outputs]
    #[arg(long, value_name = "EVENTS")]
    event: Option<EventNames>,
    #[command(flatten)]
    path: PathArgs,
    /// Save the first group's subnetwork as a network
    #[arg(long, value_name = "OUT.json")]
    network: Option<PathBuf>,
    /// The percentage of the synapses to save, those that take part most first
    #[arg(long, value_name = "PERCENT", default_value = "100", value_parser = percentage, requires = "network")]
    top: f64,
    #[command(flatten)]
    answer: AnswerArgs,
    #[command(flatten)]
    figure: FigureArgs,
}

pub fn execute(args: &Args) -> anyhow::Result<()> {
    let runs = args.runs.open_one(&args.source, &args.answer.outputs(&[&args.figure.figure, &args.network]))?;
    let (survey, network, began) = (runs.survey()?, runs.network(), Instant::now());
    let events = args.event.clone().unwrap_or_else(|| EventName::deciding(network).into());
    let layer = |group: &Group| {
        Participation::new(&survey, group, &events, args.path.scope())
            .map(|participation| Layer { group: group.clone(), participation })
    };
    let layers = [&args.group].into_iter().chain(&args.against).map(layer).collect::<Result<Vec<_>, _>>()?;
    let (first, seconds) = (&layers[0].participation, began.elapsed().as_secs_f64());
    runs.save_part(&first.top(network, args.top), args.network.as_deref())?;
    let title = args.path.scope().describe(&events.describe(network));
    args.figure.save([860.0, 560.0], |page| subnetwork(page, &Scene::new(runs.run.clone()), &title, &layers).0)?;
    let groups: Vec<_> = layers.iter().map(|layer| (&layer.group, &layer.participation)).collect();
    let report = json!({ "runs": first.runs, "traced": first.traced, "trace_seconds": seconds });
    args.answer.give(
        &Vec::from_iter(layers.iter().map(Layer::sentence)),
        &Findings::of_participation(network, &groups),
        None,
        &report,
    )
}
