use std::path::PathBuf;

use serde_json::json;

use super::runs::RunsArgs;
use super::{AnswerArgs, FigureArgs, percentage};
use crate::analysis::Statistics;
use crate::figure::explain::activity;
use crate::formats::findings::Findings;
use crate::network::Element;

#[derive(clap::Args)]
pub struct Args {
    /// A network, or a recording
    source: PathBuf,
    #[command(flatten)]
    runs: RunsArgs,
    /// The class whose most active substructure to find [default: a detector's own, else all together]
    #[arg(long)]
    class: Option<String>,
    /// The stretches of time to divide a run into
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=1000))]
    stretches: u32,
    /// The percentage of the synapses that make the substructure
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = percentage)]
    top: f64,
    /// Save the substructure as a network
    #[arg(long, value_name = "OUT.json")]
    network: Option<PathBuf>,
    #[command(flatten)]
    answer: AnswerArgs,
    #[command(flatten)]
    figure: FigureArgs,
}

pub fn execute(args: &Args) -> anyhow::Result<()> {
    let runs = args.runs.open_one(&args.source, &args.answer.outputs(&[&args.figure.figure, &args.network]))?;
    let (network, statistics) = (runs.network(), Statistics::new(&runs.survey()?, args.stretches)?);
    let hotspot =
        statistics.hotspot(network, args.class.as_deref().or(statistics.detected_class(network)), args.top)?;
    runs.save_part(&hotspot.part, args.network.as_deref())?;
    args.figure.save([900.0, 420.0], |page| activity(page, network, &statistics, &hotspot))?;
    let shown = Findings::of_classes(network, &statistics, hotspot.part.synapse_list().map(Element::Synapse));
    let whole = args.answer.table.as_ref().map(|_| Findings::of_statistics(network, &statistics));
    let report = json!({
        "synapses": shown.rows.len(),
        "events": hotspot.events,
        "events_in_other_classes": hotspot.elsewhere.map(|(events, _)| events),
        "unspecific": hotspot.is_unspecific(),
    });
    args.answer.give(&hotspot.sentences(), &shown, whole.as_ref(), &report)
}
