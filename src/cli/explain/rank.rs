use std::path::PathBuf;

use serde_json::json;

use super::AnswerArgs;
use super::runs::RunsArgs;
use crate::analysis::Importance;
use crate::formats::findings::Findings;
use crate::text::counted;

#[derive(clap::Args)]
pub struct Args {
    /// A network with a task
    source: PathBuf,
    #[command(flatten)]
    runs: RunsArgs,
    #[command(flatten)]
    answer: AnswerArgs,
}

pub fn execute(args: &Args) -> anyhow::Result<()> {
    let runs = args.runs.open_one(&args.source, &args.answer.outputs(&[]))?;
    let survey = runs.survey()?;
    let importance = Importance::new(&survey)?;
    let sentence = format!(
        "The whole network gets {:.2}% of {} right.",
        100.0 * importance.accuracy,
        counted(survey.len() as u64, "sample")
    );
    let report = json!({ "accuracy": importance.accuracy, "samples": survey.len() });
    args.answer.give(&[sentence], &Findings::of_importance(runs.network(), &importance), None, &report)
}
