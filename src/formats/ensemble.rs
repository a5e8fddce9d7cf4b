//! The `nida-ensemble` JSON file.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Problem;
use super::json::{Format, Whole, write_by_rows};
use super::nida::NidaFile;
use crate::task::{Ensemble, Member};

pub(super) const FORMAT: Format = Format { name: "nida-ensemble", version: 1 };

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an ensemble object")]
struct EnsembleFile {
    format: String,
    version: Whole,
    name: Option<String>,
    members: Vec<MemberEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a member object")]
struct MemberEntry {
    weight: Option<f64>,
    network: NidaFile,
}

pub(super) fn parse(text: &str, default_name: &str) -> Result<Ensemble, Problem> {
    let file: EnsembleFile = FORMAT.parse(text)?;
    let member = |(number, MemberEntry { weight, network }): (usize, MemberEntry)| {
        let network = network.into_draft().and_then(|mut draft| {
            if draft.name.is_empty() {
                draft.name = format!("member {number}");
            }
            Ok(draft.build()?)
        });
        let network = network.map_err(|problem| Problem::at(format_args!("members[{number}]"), problem))?;
        Ok(Member { network: Arc::new(network), weight: weight.unwrap_or(1.0) })
    };
    let members = file.members.into_iter().enumerate().map(member).collect::<Result<_, Problem>>()?;
    Ensemble::new(file.name.unwrap_or_else(|| default_name.to_owned()), members).map_err(Problem::new)
}

/// With a line for each member.
pub fn write(out: &mut dyn Write, ensemble: &Ensemble) -> io::Result<()> {
    let entry =
        |member: &Member| Ok(MemberEntry { weight: Some(member.weight), network: NidaFile::of(&member.network)? });
    let members = ensemble.members().iter().map(entry).collect::<io::Result<_>>()?;
    let name = Some(ensemble.name.clone());
    write_by_rows(out, &EnsembleFile { format: FORMAT.name.into(), version: Whole(FORMAT.version), name, members })
}
