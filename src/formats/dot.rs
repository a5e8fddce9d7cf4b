//! A causality path as a Graphviz graph.

use std::io::{self, Write};

use crate::analysis::{FireName, Path};
use crate::network::Network;
use crate::sim::Fire;

/// Fires are nodes named `ID@TICK`, pulses are plain-text nodes, and each edge is one arrival.
pub fn write(out: &mut dyn Write, network: &Network, path: &Path) -> io::Result<()> {
    let name = |fire| FireName::of(fire, network);
    writeln!(out, "digraph causality {{\n  rankdir=LR;")?;
    writeln!(out, "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n  edge [fontname=Helvetica];")?;
    for fire in path.fires().fires() {
        let border = if path.chosen().contains(&fire) { 3 } else { 1 };
        let (label, fill) = (label(network, fire), fill(network, fire));
        writeln!(out, "  \"{}\" [label=\"{label}\", fillcolor=\"{fill}\", penwidth={border}];", name(fire))?;
    }
    for (number, (pulse, effect)) in path.pulses().into_iter().enumerate() {
        writeln!(out, "  pulse{number} [label=\"pulse\\ntick {}\", shape=plaintext, style=\"\"];", pulse.tick)?;
        writeln!(out, "  pulse{number} -> \"{}\" {};", name(effect), arrival(pulse.value))?;
    }
    for link in path.links() {
        let style = arrival(network.synapse(link.synapse).weight);
        writeln!(out, "  \"{}\" -> \"{}\" {style};", name(link.cause), name(link.effect))?;
    }
    writeln!(out, "}}")
}

fn label(network: &Network, fire: Fire) -> String {
    // Graphviz reads both backslash escapes and HTML entities in a quoted label.
    let text = network.neuron(fire.neuron).label().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("{}\\ntick {}", text.replace(char::is_control, " "), fire.shown_tick(network))
}

fn fill(network: &Network, fire: Fire) -> &'static str {
    match network.role(fire.neuron) {
        role if role.output => "#ffc2bd",
        role if role.input => "#ffe9a3",
        _ => "#bdeee6",
    }
}

fn arrival(weight: f64) -> String {
    let (colour, head) = if weight < 0.0 { ("#d9661f", "tee") } else { ("#2f6fd6", "normal") };
    format!("[label=\"{weight}\", color=\"{colour}\", arrowhead={head}]")
}
